/* Label selectors and node selectors. */
#include "sim/manifests/readers.h"

enum { HEAVIEST_TERM = 100 };

/* In the order of enum selector_operator. */
#define LABEL_OPERATORS NAMES("In", "NotIn", "Exists", "DoesNotExist")
#define NODE_OPERATORS NAMES("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")

static bool check_value_count(const struct value *item, const struct requirement *requirement,
                              struct error *error)
{
    const char *name = NODE_OPERATORS[requirement->test];
    size_t count = requirement->values.count;

    switch (requirement->test) {
    case SELECT_IN:
    case SELECT_NOT_IN:
        return count || error_at(error, value_origin(item), "the operator %s needs values", name);
    case SELECT_EXISTS:
    case SELECT_DOES_NOT_EXIST:
        return !count ||
               error_at(error, value_origin(item), "the operator %s takes no values", name);
    default:
        return count == 1 ||
               error_at(error, value_origin(item), "the operator %s takes one value", name);
    }
}

static bool read_requirement(struct decoder *decoder, const struct value *item,
                             const void *operators, void *out, struct error *error)
{
    struct requirement *requirement = out;
    int test = 0;

    if (!manifest_require_symbol(decoder, item, "key", &requirement->key, error) ||
        !value_require(item, "operator", error) ||
        !value_read_choice(value_get(item, "operator"), operators, &test, error) ||
        !manifest_read_symbols(decoder, value_get(item, "values"), &requirement->values, error))
        return false;
    requirement->test = (enum selector_operator)test;
    return check_value_count(item, requirement, error);
}

bool manifest_read_selector(struct decoder *decoder, const struct value *value,
                            struct selector *selector, struct error *error)
{
    struct labels labels = {0};

    if (!value) {
        *selector = selector_of_nothing();
        return true;
    }
    /* Were a key dropped here, the selector would match every pod. */
    if (!value_check_keys(value, NAMES("matchLabels", "matchExpressions"), error) ||
        !manifest_read_labels(decoder, value_get(value, "matchLabels"), &labels, error) ||
        !MANIFEST_READ_SLICE(decoder, value_get(value, "matchExpressions"), selector,
                             read_requirement, LABEL_OPERATORS, error))
        return false;
    *selector = selector_with_labels(decoder->catalog, *selector, labels);
    return true;
}

static bool read_node_term(struct decoder *decoder, const struct value *item, const void *context,
                           void *out, struct error *error)
{
    struct node_term *term = out;
    const struct value *fields = value_get(item, "matchFields");

    (void)context;
    if (!manifest_expect_fields(decoder, item, NAMES("matchExpressions", "matchFields"), error) ||
        !MANIFEST_READ_SLICE(decoder, value_get(item, "matchExpressions"), &term->labels,
                             read_requirement, NODE_OPERATORS, error) ||
        !MANIFEST_READ_SLICE(decoder, fields, &term->fields, read_requirement, NAMES("In", "NotIn"),
                             error))
        return false;
    FOR_EACH (requirement, term->fields) {
        if (requirement->key != SYMBOL_METADATA_NAME || requirement->values.count != 1)
            return error_at(error, value_origin(fields),
                            "matchFields takes the key metadata.name, with one value");
    }
    return true;
}

bool manifest_read_node_terms(struct decoder *decoder, const struct value *node_selector,
                              struct node_terms *terms, struct error *error)
{
    if (!value_expect(node_selector, VALUE_MAP, error) ||
        !MANIFEST_READ_SLICE(decoder, value_get(node_selector, "nodeSelectorTerms"), terms,
                             read_node_term, NULL, error))
        return false;
    return !node_selector || terms->count ||
           error_at(error, value_origin(node_selector),
                    "a node selector needs at least one item in nodeSelectorTerms");
}

bool manifest_read_weight(const struct value *term, int64_t *weight, struct error *error)
{
    return value_require(term, "weight", error) &&
           value_read_integer(value_get(term, "weight"), 1, HEAVIEST_TERM, weight, error);
}

static bool read_preferred_term(struct decoder *decoder, const struct value *item,
                                const void *context, void *out, struct error *error)
{
    struct preferred_node_term *preferred = out;

    return manifest_expect_fields(decoder, item, NAMES("weight", "preference"), error) &&
           manifest_read_weight(item, &preferred->weight, error) &&
           read_node_term(decoder, value_get(item, "preference"), context, &preferred->term, error);
}

bool manifest_read_node_affinity(struct decoder *decoder, const struct value *value,
                                 struct node_affinity *affinity, struct error *error)
{
    return manifest_expect_fields(decoder, value, NAMES(REQUIRED_KEY, PREFERRED_KEY), error) &&
           manifest_read_node_terms(decoder, value_get(value, REQUIRED_KEY), &affinity->required,
                                    error) &&
           MANIFEST_READ_SLICE(decoder, value_get(value, PREFERRED_KEY), &affinity->preferred,
                               read_preferred_term, NULL, error);
}
