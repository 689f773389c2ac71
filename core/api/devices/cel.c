#include "core/api/devices/cel.h"

#include <ctype.h>
#include <regex.h>

#include "core/api/devices/semver.h"

enum {
    STRINGS = 1 << CEL_STRING,
    VERSIONS = 1 << CEL_VERSION,
    ORDERED = 1 << CEL_BOOL | 1 << CEL_INT | STRINGS,
    COMPARABLE = 1 << CEL_QUANTITY | VERSIONS,
};

const struct cel_function cel_functions[CEL_FUNCTION_COUNT] = {
    [CEL_NOT] = {"!", false, 1, 1 << CEL_BOOL, CEL_BOOL},
    [CEL_LESS] = {"<", false, 2, ORDERED, CEL_BOOL},
    [CEL_LESS_OR_EQUAL] = {"<=", false, 2, ORDERED, CEL_BOOL},
    [CEL_GREATER] = {">", false, 2, ORDERED, CEL_BOOL},
    [CEL_GREATER_OR_EQUAL] = {">=", false, 2, ORDERED, CEL_BOOL},
    [CEL_COMPARE_TO] = {"compareTo", true, 2, COMPARABLE, CEL_INT},
    [CEL_IS_LESS_THAN] = {"isLessThan", true, 2, COMPARABLE, CEL_BOOL},
    [CEL_IS_GREATER_THAN] = {"isGreaterThan", true, 2, COMPARABLE, CEL_BOOL},
    [CEL_LOWER_ASCII] = {"lowerAscii", true, 1, STRINGS, CEL_STRING},
    [CEL_UPPER_ASCII] = {"upperAscii", true, 1, STRINGS, CEL_STRING},
    [CEL_STARTS_WITH] = {"startsWith", true, 2, STRINGS, CEL_BOOL},
    [CEL_ENDS_WITH] = {"endsWith", true, 2, STRINGS, CEL_BOOL},
    [CEL_CONTAINS] = {"contains", true, 2, STRINGS, CEL_BOOL},
    [CEL_MATCHES] = {"matches", true, 2, STRINGS, CEL_BOOL},
    [CEL_SEMVER] = {"semver", false, 1, STRINGS, CEL_VERSION},
    [CEL_MAJOR] = {"major", true, 1, VERSIONS, CEL_INT},
    [CEL_MINOR] = {"minor", true, 1, VERSIONS, CEL_INT},
    [CEL_PATCH] = {"patch", true, 1, VERSIONS, CEL_INT},
};

const char *cel_type_name(enum cel_type type)
{
    static const char *const names[CEL_ERROR + 1] = {
        [CEL_BOOL] = "bool",
        [CEL_INT] = "int",
        [CEL_STRING] = "string",
        [CEL_VERSION] = "kubernetes.Semver",
        [CEL_QUANTITY] = "kubernetes.Quantity",
        [CEL_DEVICE] = "kubernetes.DRADevice",
        [CEL_ANY] = "dyn",
    };

    return names[type] ? names[type] : "map";
}

struct cel_value {
    enum cel_type type;
    int64_t number;
    const char *text;   /* of a string or a version; a map's domain; an error's cause */
    const char *detail; /* follows an error's cause */
};

struct evaluation {
    const struct catalog *catalog;
    const struct cel_node *nodes;
    const struct device *device;
    struct cel_value *variables;
    struct arena strings;
};

static struct cel_value evaluate(struct evaluation *evaluation, size_t index);

static struct cel_value boolean(bool holds)
{
    return (struct cel_value){CEL_BOOL, holds, ""};
}

static struct cel_value failure(const char *cause, const char *detail)
{
    return (struct cel_value){CEL_ERROR, 0, cause, detail};
}

static struct cel_value no_overload(void)
{
    return failure("no such overload", "");
}

static int compare(struct cel_value a, struct cel_value b)
{
    if (a.type == CEL_VERSION)
        return semver_compare(a.text, b.text);

    int order = strcmp(a.text, b.text);

    return order ? COMPARE(order, 0) : COMPARE(a.number, b.number);
}

static struct cel_value equal(struct cel_value a, struct cel_value b)
{
    if (a.type == b.type)
        return boolean(compare(a, b) == 0);
    return COMPARABLE & 1U << a.type ? no_overload() : boolean(false);
}

static struct cel_value in_case(struct evaluation *evaluation, const char *text, int (*to)(int))
{
    char *copy = arena_copy_string(&evaluation->strings, text, strlen(text));

    for (char *letter = copy; *letter; letter++)
        *letter = (char)to((unsigned char)*letter);
    return (struct cel_value){CEL_STRING, 0, copy};
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static struct cel_value matches(const char *text, const char *pattern, int flags)
{
    regex_t compiled;

    if (regcomp(&compiled, pattern, flags) != 0)
        return failure("error parsing regexp: ", pattern);

    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;

    regfree(&compiled);
    return boolean(found);
}

static struct cel_value call(struct evaluation *evaluation, const struct cel_node *node,
                             struct cel_value a, struct cel_value b)
{
    const struct cel_function *function = &cel_functions[node->op];

    if (!(function->accepted & 1U << a.type) || (function->arity == 2 && a.type != b.type))
        return no_overload();
    switch (node->op) {
    case CEL_NOT:
        return boolean(!a.number);
    case CEL_LESS:
    case CEL_IS_LESS_THAN:
        return boolean(compare(a, b) < 0);
    case CEL_LESS_OR_EQUAL:
        return boolean(compare(a, b) <= 0);
    case CEL_GREATER:
    case CEL_IS_GREATER_THAN:
        return boolean(compare(a, b) > 0);
    case CEL_GREATER_OR_EQUAL:
        return boolean(compare(a, b) >= 0);
    case CEL_COMPARE_TO:
        return (struct cel_value){CEL_INT, compare(a, b), ""};
    case CEL_LOWER_ASCII:
        return in_case(evaluation, a.text, tolower);
    case CEL_UPPER_ASCII:
        return in_case(evaluation, a.text, toupper);
    case CEL_STARTS_WITH:
        return boolean(strncmp(a.text, b.text, strlen(b.text)) == 0);
    case CEL_ENDS_WITH:
        return boolean(ends_with(a.text, b.text));
    case CEL_CONTAINS:
        return boolean(strstr(a.text, b.text));
    case CEL_MATCHES:
        return matches(a.text, b.text, (int)node->number);
    case CEL_SEMVER:
        return semver_is_valid(a.text) ? (struct cel_value){CEL_VERSION, 0, a.text}
                                       : failure("not a semantic version: ", a.text);
    default:
        return (struct cel_value){CEL_INT, semver_number(a.text, node->op - CEL_MAJOR), ""};
    }
}

static bool is_outer(struct cel_value map)
{
    return map.type == CEL_ATTRIBUTE_DOMAINS || map.type == CEL_CAPACITY_DOMAINS;
}

/* The entry under `key`; in a map of domains, any entry of that domain. NULL if there is none. */
static const struct device_attribute *find(const struct evaluation *evaluation,
                                           struct cel_value map, const char *key)
{
    const struct device *device = evaluation->device;
    bool of_attributes = map.type == CEL_ATTRIBUTE_DOMAINS || map.type == CEL_ATTRIBUTES;
    const struct device_attributes *entries =
        of_attributes ? &device->attributes : &device->capacities;
    const char *domain = is_outer(map) ? key : map.text;

    FOR_EACH (entry, *entries) {
        if ((is_outer(map) || strcmp(symbol_text(evaluation->catalog, entry->name.id), key) == 0) &&
            strcmp(symbol_text(evaluation->catalog, entry->name.domain), domain) == 0)
            return entry;
    }
    return NULL;
}

/* A domain that the device does not have is an empty map, for all but the operator `in`. */
static struct cel_value look_up(const struct evaluation *evaluation, enum cel_op op,
                                struct cel_value map, struct cel_value key)
{
    if (map.type < CEL_ATTRIBUTE_DOMAINS || key.type != CEL_STRING)
        return op == CEL_INDEX ? failure("no such key: ", key.text) : no_overload();
    if (op == CEL_INDEX && is_outer(map))
        return (struct cel_value){
            map.type == CEL_ATTRIBUTE_DOMAINS ? CEL_ATTRIBUTES : CEL_CAPACITIES, 0, key.text};

    const struct device_attribute *entry = find(evaluation, map, key.text);

    if (op != CEL_INDEX)
        return boolean(entry || (op == CEL_HAS && is_outer(map)));
    if (!entry)
        return failure("no such key: ", key.text);
    return (struct cel_value){(enum cel_type)entry->type, entry->number,
                              symbol_text(evaluation->catalog, entry->text)};
}

static struct cel_value in_list(struct evaluation *evaluation, struct cel_value wanted, size_t link)
{
    bool found = false;

    for (; link; link = evaluation->nodes[link].operands[1]) {
        struct cel_value item = evaluate(evaluation, evaluation->nodes[link].operands[0]);

        if (item.type == CEL_ERROR)
            return item;
        found |= item.type == wanted.type && compare(item, wanted) == 0;
    }
    return boolean(found);
}

static struct cel_value as_boolean(struct cel_value value)
{
    return value.type == CEL_BOOL || value.type == CEL_ERROR ? value : no_overload();
}

/* Either operand can decide, also when the other is an error. */
static struct cel_value combine(struct evaluation *evaluation, const struct cel_node *node)
{
    bool decisive = node->op == CEL_OR;
    struct cel_value result = boolean(!decisive);

    for (size_t i = 0; i < 2; i++) {
        struct cel_value operand = as_boolean(evaluate(evaluation, node->operands[i]));

        if (operand.type == CEL_BOOL && operand.number == decisive)
            return operand;
        if (result.type != CEL_ERROR)
            result = operand;
    }
    return result;
}

/* For the nodes to which an operand's error is their own. */
static struct cel_value evaluate_strict(struct evaluation *evaluation, const struct cel_node *node)
{
    struct cel_value a = evaluate(evaluation, node->operands[0]);

    if (a.type == CEL_ERROR)
        return a;
    if (node->op == CEL_IN_LIST)
        return in_list(evaluation, a, node->operands[1]);
    if (node->op == CEL_CONDITIONAL)
        return a.type == CEL_BOOL ? evaluate(evaluation, node->operands[a.number ? 1 : 2])
                                  : no_overload();

    struct cel_value b = node->operands[1] ? evaluate(evaluation, node->operands[1]) : a;

    if (b.type == CEL_ERROR)
        return b;
    if (node->op < CEL_FUNCTION_COUNT)
        return call(evaluation, node, a, b);
    return node->op == CEL_EQUAL ? equal(a, b) : look_up(evaluation, node->op, a, b);
}

static struct cel_value evaluate(struct evaluation *evaluation, size_t index)
{
    const struct catalog *catalog = evaluation->catalog;
    const struct cel_node *node = &evaluation->nodes[index];

    switch (node->op) {
    case CEL_CONSTANT:
        if (node->type == CEL_STRING)
            return (struct cel_value){CEL_STRING, 0, symbol_text(catalog, (symbol)node->number)};
        return (struct cel_value){node->type, node->number, ""};
    case CEL_DRIVER:
        return (struct cel_value){CEL_STRING, 0, symbol_text(catalog, evaluation->device->driver)};
    case CEL_VARIABLE:
        return evaluation->variables[node->number];
    case CEL_BIND:
        evaluation->variables[node->number] = evaluate(evaluation, node->operands[0]);
        return evaluate(evaluation, node->operands[1]);
    case CEL_AND:
    case CEL_OR:
        return combine(evaluation, node);
    case CEL_UNSUPPORTED:
        return failure(symbol_text(catalog, (symbol)node->number), "");
    default:
        return evaluate_strict(evaluation, node);
    }
}

enum cel_outcome cel_evaluate(const struct catalog *catalog, const struct cel_selector *selector,
                              const struct device *device, struct text *error)
{
    struct cel_value variables[CEL_MOST_BINDINGS];
    struct evaluation evaluation = {catalog, selector->nodes.items, device, variables};
    struct cel_value result = evaluate(&evaluation, selector->root);

    if (error && result.type == CEL_ERROR)
        text_printf(error, "%s%s", result.text, result.detail);
    else if (error && result.type != CEL_BOOL)
        text_printf(error, "CEL result of type %s could not be converted to bool",
                    cel_type_name(result.type));
    arena_free(&evaluation.strings);
    if (result.type != CEL_BOOL)
        return CEL_ERRS;
    return result.number ? CEL_HOLDS : CEL_FAILS;
}
