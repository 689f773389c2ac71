#include "tests/support/json_schema.h"

#include <regex.h>
#include <string.h>

#include "sim/formats/document.h"
#include "sim/values/scalar.h"
#include "tests/support/test.h"

#define DEFINITIONS "#/definitions/"

/* One keyword of `schema`, applied to `value`. */
struct check {
    const struct validator *validator;
    const struct value *schema;
    const struct value *keyword;
    const struct value *value;
    struct error *error;
};

static bool meets(const struct validator *validator, const struct value *schema,
                  const struct value *value, struct error *error);

static bool require(const struct check *check, const struct value *schema,
                    const struct value *value)
{
    return !schema || meets(check->validator, schema, value, check->error);
}

/* Asks without visits or an error. */
static bool would_meet(const struct check *check, const struct value *schema)
{
    return meets(&(struct validator){check->validator->root}, schema, check->value,
                 &(struct error){0});
}

static bool check_reference(const struct check *check)
{
    const char *target = check->keyword->text;
    const struct value *definition = NULL;

    if (strstr(target, DEFINITIONS) == target)
        definition = value_get(value_get(check->validator->root, "definitions"),
                               target + strlen(DEFINITIONS));
    ck_assert_msg(definition, "the schema has no %s", target);
    return require(check, definition, check->value);
}

static bool has_type(const struct value *value, const char *type)
{
    static const char *const names[] = {
        [VALUE_NULL] = "null",     [VALUE_BOOLEAN] = "boolean", [VALUE_NUMBER] = "number",
        [VALUE_STRING] = "string", [VALUE_LIST] = "array",      [VALUE_MAP] = "object",
    };

    if (strcmp(type, "integer") == 0)
        return value->type == VALUE_NUMBER && !strchr(value->text, '.');
    return strcmp(type, names[value->type]) == 0;
}

static bool check_type(const struct check *check)
{
    FOR_EACH (type, value_items(check->keyword)) {
        if (has_type(check->value, type->text))
            return true;
    }
    return has_type(check->value, value_text(check->keyword, ""));
}

static bool is_same_scalar(const struct value *a, const struct value *b)
{
    if (a->type != b->type)
        return false;
    return a->type == VALUE_BOOLEAN ? scalar_is_true(a->text) == scalar_is_true(b->text)
                                    : strcmp(a->text, b->text) == 0;
}

static bool check_const(const struct check *check)
{
    return is_same_scalar(check->keyword, check->value);
}

static bool check_enum(const struct check *check)
{
    FOR_EACH (choice, *check->keyword) {
        if (is_same_scalar(choice, check->value))
            return true;
    }
    return false;
}

static bool check_minimum(const struct check *check)
{
    return strtod(check->value->text, NULL) >= strtod(check->keyword->text, NULL);
}

static bool check_maximum(const struct check *check)
{
    return strtod(check->value->text, NULL) <= strtod(check->keyword->text, NULL);
}

static bool check_pattern(const struct check *check)
{
    regex_t pattern;

    ck_assert_int_eq(regcomp(&pattern, check->keyword->text, REG_EXTENDED | REG_NOSUB), 0);

    bool matches = regexec(&pattern, check->value->text, 0, NULL, 0) == 0;

    regfree(&pattern);
    return matches;
}

static bool check_required(const struct check *check)
{
    FOR_EACH (key, *check->keyword) {
        if (!value_member(check->value, key->text))
            return false;
    }
    return true;
}

static bool check_properties(const struct check *check)
{
    FOR_EACH (member, *check->value) {
        if (!require(check, value_get(check->keyword, member->key), member))
            return false;
    }
    return true;
}

static bool check_other_properties(const struct check *check)
{
    FOR_EACH (member, *check->value) {
        if (!value_get(value_get(check->schema, "properties"), member->key) &&
            !require(check, check->keyword, member))
            return false;
    }
    return true;
}

static bool check_items(const struct check *check)
{
    FOR_EACH (item, *check->value) {
        if (!require(check, check->keyword, item))
            return false;
    }
    return true;
}

static bool check_all_of(const struct check *check)
{
    FOR_EACH (part, *check->keyword) {
        if (!require(check, part, check->value))
            return false;
    }
    return true;
}

static bool check_any_of(const struct check *check)
{
    FOR_EACH (part, *check->keyword) {
        if (would_meet(check, part))
            return true;
    }
    return false;
}

static bool check_if(const struct check *check)
{
    const char *branch = would_meet(check, check->keyword) ? "then" : "else";

    return require(check, value_get(check->schema, branch), check->value);
}

enum { ANY_TYPE = -1 };

static const struct keyword {
    const char *name;
    int applies_to; /* an enum value_type, or ANY_TYPE */
    bool (*holds)(const struct check *check);
} keywords[] = {
    {"$ref", ANY_TYPE, check_reference},
    {"type", ANY_TYPE, check_type},
    {"const", ANY_TYPE, check_const},
    {"enum", ANY_TYPE, check_enum},
    {"allOf", ANY_TYPE, check_all_of},
    {"anyOf", ANY_TYPE, check_any_of},
    {"if", ANY_TYPE, check_if},
    {"minimum", VALUE_NUMBER, check_minimum},
    {"maximum", VALUE_NUMBER, check_maximum},
    {"pattern", VALUE_STRING, check_pattern},
    {"items", VALUE_LIST, check_items},
    {"required", VALUE_MAP, check_required},
    {"properties", VALUE_MAP, check_properties},
    {"additionalProperties", VALUE_MAP, check_other_properties},
};

static bool keyword_holds(const struct check *check)
{
    const char *name = check->keyword->key;

    for (const struct keyword *known = keywords; known < keywords + COUNT_OF(keywords); known++) {
        if (strcmp(known->name, name) == 0)
            return (known->applies_to != ANY_TYPE && known->applies_to != check->value->type) ||
                   known->holds(check);
    }
    if (!names_include(NAMES("$schema", "title", "description", "definitions", "then", "else"),
                       name))
        ck_abort_msg("the keyword %s is not implemented", name);
    return true;
}

static bool meets(const struct validator *validator, const struct value *schema,
                  const struct value *value, struct error *error)
{
    if (schema->type == VALUE_BOOLEAN)
        return scalar_is_true(schema->text) ||
               error_at(error, value_origin(value), "the schema has no key %s here", value->key);
    if (validator->visit)
        validator->visit(validator->context, schema, value);
    FOR_EACH (keyword, *schema) {
        if (!keyword_holds(&(struct check){validator, schema, keyword, value, error}))
            return error_at(error, value_origin(value), "fails `%s` at line %d of the schema",
                            keyword->key, (int)keyword->line);
    }
    return true;
}

bool validator_accepts(const struct validator *validator, const struct value *value,
                       struct error *error)
{
    return meets(validator, validator->root, value, error);
}

const struct value *load_document(struct arena *arena, const char *path)
{
    struct error error = {0};
    const struct value *document =
        document_only(document_load(arena, path, (struct origin){0}, NULL, &error), &error);

    ck_assert_msg(document, "%s", error.message);
    return document;
}
