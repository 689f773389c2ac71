#include "core/api/labels.h"

#include <errno.h>

static int by_key(const void *a, const void *b)
{
    return COMPARE(((const struct label *)a)->key, ((const struct label *)b)->key);
}

struct labels labels_intern(struct catalog *catalog, struct label *items, size_t count)
{
    struct labels labels;

    if (count > 1)
        qsort(items, count, sizeof *items, by_key);
    slice_intern(catalog, &labels, items, count);
    return labels;
}

struct labels labels_with(struct catalog *catalog, struct labels labels, symbol key, symbol value)
{
    VECTOR(struct label) edited = {0};

    FOR_EACH (label, labels) {
        if (label->key != key)
            vector_push(&edited, *label);
    }
    if (value != SYMBOL_ABSENT)
        vector_push(&edited, (struct label){key, value});
    labels = labels_intern(catalog, edited.items, edited.count);
    vector_free(&edited);
    return labels;
}

bool labels_include(struct labels labels, struct labels wanted)
{
    FOR_EACH (label, wanted) {
        if (labels_get(labels, label->key) != label->value)
            return false;
    }
    return true;
}

struct selector selector_of_nothing(void)
{
    static const struct requirement in_no_values = {.test = SELECT_IN};

    return (struct selector){&in_no_values, 1};
}

struct selector selector_with_labels(struct catalog *catalog, struct selector base,
                                     struct labels labels)
{
    VECTOR(struct requirement) all = {0};

    FOR_EACH (requirement, base)
        vector_push(&all, *requirement);
    FOR_EACH (label, labels) {
        struct requirement equals = {.key = label->key, .test = SELECT_IN};

        slice_intern(catalog, &equals.values, &label->value, 1);
        vector_push(&all, equals);
    }
    slice_intern(catalog, &base, all.items, all.count);
    vector_free(&all);
    return base;
}

struct selector selector_with_all(struct catalog *catalog, struct selector a, struct selector b)
{
    VECTOR(struct requirement) all = {0};

    FOR_EACH (requirement, a)
        vector_push(&all, *requirement);
    FOR_EACH (requirement, b)
        vector_push(&all, *requirement);
    slice_intern(catalog, &a, all.items, all.count);
    vector_free(&all);
    return a;
}

bool set_requirement_holds(const struct requirement *requirement, symbol value)
{
    switch (requirement->test) {
    case SELECT_IN:
        return symbols_contain(requirement->values, value);
    case SELECT_NOT_IN:
        return !symbols_contain(requirement->values, value);
    case SELECT_EXISTS:
        return value != SYMBOL_ABSENT;
    case SELECT_DOES_NOT_EXIST:
        return value == SYMBOL_ABSENT;
    default:
        return false;
    }
}

bool selector_matches(struct selector selector, struct labels labels)
{
    FOR_EACH (requirement, selector) {
        if (!set_requirement_holds(requirement, labels_get(labels, requirement->key)))
            return false;
    }
    return true;
}

bool label_value_as_integer(const char *text, long long *integer)
{
    char *end;

    errno = 0;
    *integer = strtoll(text, &end, 10);
    return end != text && !*end && !errno;
}

static bool node_requirement_holds(const struct catalog *catalog,
                                   const struct requirement *requirement, symbol value)
{
    long long actual;
    long long bound;

    if (requirement->test != SELECT_GREATER_THAN && requirement->test != SELECT_LESS_THAN)
        return set_requirement_holds(requirement, value);
    if (value == SYMBOL_ABSENT || requirement->values.count != 1 ||
        !label_value_as_integer(symbol_text(catalog, value), &actual) ||
        !label_value_as_integer(symbol_text(catalog, requirement->values.items[0]), &bound))
        return false;
    return requirement->test == SELECT_GREATER_THAN ? actual > bound : actual < bound;
}

bool node_term_matches(const struct catalog *catalog, const struct node_term *term,
                       symbol node_name, struct labels labels)
{
    FOR_EACH (requirement, term->labels) {
        if (!node_requirement_holds(catalog, requirement, labels_get(labels, requirement->key)))
            return false;
    }
    FOR_EACH (requirement, term->fields) {
        if (node_name != SYMBOL_ABSENT && !set_requirement_holds(requirement, node_name))
            return false;
    }
    return term->labels.count || term->fields.count;
}

bool node_terms_match(const struct catalog *catalog, struct node_terms terms, symbol node_name,
                      struct labels labels)
{
    FOR_EACH (term, terms) {
        if (node_term_matches(catalog, term, node_name, labels))
            return true;
    }
    return !terms.count;
}
