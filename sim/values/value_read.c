/* Typed reads of values, and their errors. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/api/resources.h"
#include "sim/values/scalar.h"

enum { MOST_BYTES_QUOTED = 80, LONGEST_NUMBER = 64 };

#define QUANTITY_FORM "a quantity such as 250m, 2 or 1.5Gi"

static bool is_absent(const struct value *value)
{
    return !value || value->type == VALUE_NULL;
}

static const char *type_name(enum value_type type)
{
    static const char *const names[] = {
        [VALUE_NULL] = "null",       [VALUE_BOOLEAN] = "true or false", [VALUE_NUMBER] = "a number",
        [VALUE_STRING] = "a string", [VALUE_LIST] = "a list",           [VALUE_MAP] = "a map",
    };

    return names[type];
}

bool value_refuse(const struct value *value, struct error *error, const char *wanted, ...)
{
    const char *subject = value->key ? value->key : "this value";
    char form[ERROR_MESSAGE_BYTES];
    va_list arguments;

    va_start(arguments, wanted);
    vsnprintf(form, sizeof form, wanted, arguments);
    va_end(arguments);
    if (!value_text(value, NULL))
        return error_at(error, value_origin(value), "%s must be %s, not %s", subject, form,
                        type_name(value->type));
    return error_at(error, value_origin(value), "%s must be %s, not \"%.*s\"", subject, form,
                    MOST_BYTES_QUOTED, value->text);
}

bool value_expect(const struct value *value, enum value_type type, struct error *error)
{
    return is_absent(value) || value->type == type ||
           value_refuse(value, error, "%s", type_name(type));
}

bool value_read_string(const struct value *value, const char **out, struct error *error)
{
    if (is_absent(value))
        return true;
    if (!value_is_scalar(value))
        return value_expect(value, VALUE_STRING, error);
    *out = value->text;
    return true;
}

bool value_read_bool(const struct value *value, bool *out, struct error *error)
{
    if (is_absent(value))
        return true;
    if (!value_is_scalar(value) || scalar_type(value->text) != VALUE_BOOLEAN)
        return value_expect(value, VALUE_BOOLEAN, error);
    *out = scalar_is_true(value->text);
    return true;
}

bool value_read_integer(const struct value *value, int64_t least, int64_t most, int64_t *out,
                        struct error *error)
{
    int64_t integer = 0;

    if (is_absent(value))
        return true;
    if (!scalar_to_integer(value, &integer) || integer < least || integer > most) {
        if (most == INT64_MAX)
            return value_refuse(value, error, "a whole number, at least %" PRId64, least);
        return value_refuse(value, error, "a whole number from %" PRId64 " to %" PRId64, least,
                            most);
    }
    *out = integer;
    return true;
}

bool value_read_real(const struct value *value, double least, double most, double *out,
                     struct error *error)
{
    double real = 0;

    if (is_absent(value))
        return true;
    if (!scalar_to_real(value, &real) || real < least || real > most)
        return value_refuse(value, error, "a number from %g to %g", least, most);
    *out = real;
    return true;
}

/* The text of a scalar, with YAML's 0x10, 010 and 1_000 in plain decimal digits. */
static const char *decimal_text(const struct value *value, char buffer[LONGEST_NUMBER])
{
    int64_t integer = 0;
    double real = 0;

    if (value->type != VALUE_NUMBER)
        return value_text(value, "");
    if (scalar_to_integer(value, &integer))
        snprintf(buffer, LONGEST_NUMBER, "%" PRId64, integer);
    else if (strchr(value->text, '_') && scalar_to_real(value, &real))
        snprintf(buffer, LONGEST_NUMBER, "%.15g", real);
    else
        return value->text;
    return buffer;
}

static bool explain(enum parse_result result, const struct value *value, const char *form,
                    const char *range, struct error *error)
{
    return result == PARSE_OK ||
           value_refuse(value, error, "%s", result == PARSE_MALFORMED ? form : range);
}

bool value_read_duration(const struct value *value, int64_t *out_ns, struct error *error)
{
    char buffer[LONGEST_NUMBER];

    return is_absent(value) ||
           explain(duration_parse(decimal_text(value, buffer), out_ns), value,
                   "a duration such as 250ms, 1m30s or 2d", "a duration from 0 to 50 years", error);
}

/* The API server takes any size, and elastic volumes have nominal ones of 8Ei. */
static bool accept_quantity(enum parse_result result, const struct value *value, int64_t largest,
                            int64_t *out, struct error *error)
{
    if (result != PARSE_OUT_OF_RANGE || *value->text == '-')
        return explain(result, value, QUANTITY_FORM, "a quantity of 0 or more", error);
    *out = largest;
    return true;
}

bool value_read_quantity(const struct value *value, bool milli, int64_t *out, struct error *error)
{
    char buffer[LONGEST_NUMBER];

    return is_absent(value) ||
           accept_quantity(quantity_parse(decimal_text(value, buffer), milli, out), value,
                           LARGEST_AMOUNT, out, error);
}

bool value_read_exact_quantity(const struct value *value, int64_t *out_thousandths,
                               struct error *error)
{
    char buffer[LONGEST_NUMBER];

    return is_absent(value) ||
           accept_quantity(quantity_parse_exact(decimal_text(value, buffer), out_thousandths),
                           value, LARGEST_AMOUNT * THOUSANDTHS, out_thousandths, error);
}

bool value_read_time(const struct value *value, int64_t *out_ns, struct error *error)
{
    return is_absent(value) || explain(timestamp_parse(value_text(value, ""), out_ns), value,
                                       "a time such as 2025-01-31T12:00:00Z",
                                       "a time from the year 1970 to 2200", error);
}

static void list_names(const char *const *names, struct text *text)
{
    for (size_t i = 0; names[i]; i++)
        text_printf(text, "%s%s", i ? ", " : "", names[i]);
}

bool value_read_choice(const struct value *value, const char *const *names, int *out,
                       struct error *error)
{
    struct text choices = {0};

    if (is_absent(value))
        return true;
    for (int i = 0; value_is_scalar(value) && names[i]; i++) {
        if (strcmp(names[i], value->text) == 0) {
            *out = i;
            return true;
        }
    }
    list_names(names, &choices);
    value_refuse(value, error, "%s%s", names[0] && names[1] ? "one of " : "",
                 text_string(&choices));
    text_free(&choices);
    return false;
}

static bool refuse_key(const struct value *map, const struct value *member, const char *const *keys,
                       struct error *error)
{
    const char *nearest = names_nearest(keys, member->key);
    struct text advice = {0};

    if (map->key)
        text_printf(&advice, " in %s", map->key);
    if (nearest) {
        text_printf(&advice, "; did you mean \"%s\"?", nearest);
    } else if (keys[0]) {
        text_append(&advice, "; the keys are ");
        list_names(keys, &advice);
    }
    error_at(error, value_origin(member), "unknown key \"%.*s\"%s", MOST_BYTES_QUOTED, member->key,
             text_string(&advice));
    text_free(&advice);
    return false;
}

bool value_check_keys(const struct value *map, const char *const *keys, struct error *error)
{
    if (!value_expect(map, VALUE_MAP, error))
        return false;
    FOR_EACH (member, value_items(map)) {
        if (!names_include(keys, member->key))
            return refuse_key(map, member, keys, error);
    }
    return true;
}

const struct value *value_require(const struct value *map, const char *key, struct error *error)
{
    const struct value *member = value_get(map, key);

    if (member || !value_expect(map, VALUE_MAP, error))
        return member;
    if (map && map->key)
        error_at(error, value_origin(map), "%s needs the key \"%s\"", map->key, key);
    else
        error_at(error, value_origin(map), "the key \"%s\" is missing", key);
    return NULL;
}
