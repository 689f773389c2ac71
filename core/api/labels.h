/* Labels, and the selectors that match them. */
#ifndef SCHEDSIM_CORE_API_LABELS_H
#define SCHEDSIM_CORE_API_LABELS_H

#include "core/api/catalog.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

struct label {
    symbol key;
    symbol value;
};

/* Sorted by key symbol. */
struct labels {
    SLICE_OF(struct label);
};

enum selector_operator {
    SELECT_IN,
    SELECT_NOT_IN,
    SELECT_EXISTS,
    SELECT_DOES_NOT_EXIST,
    SELECT_GREATER_THAN, /* node selectors only */
    SELECT_LESS_THAN,
};

struct requirement {
    symbol key;
    enum selector_operator test;
    struct symbols values;
};

/* All requirements must hold, so the empty selector matches everything. */
struct selector {
    SLICE_OF(struct requirement);
};

/* A term with neither part matches no node. */
struct node_term {
    struct selector labels;
    struct selector fields; /* metadata.name, with SELECT_IN or SELECT_NOT_IN */
};

/* Any term may hold. No terms means that nothing is required. */
struct node_terms {
    SLICE_OF(struct node_term);
};

#pragma GCC diagnostic pop

/* Sorts `items` in place and interns them. The keys must differ. */
struct labels labels_intern(struct catalog *catalog, struct label *items, size_t count);
/* The labels with `key` set, or removed if `value` is SYMBOL_ABSENT. */
struct labels labels_with(struct catalog *catalog, struct labels labels, symbol key, symbol value);

/* The value, or SYMBOL_ABSENT. */
static inline symbol labels_get(struct labels labels, symbol key)
{
    FOR_EACH (label, labels) {
        if (label->key == key)
            return label->value;
    }
    return SYMBOL_ABSENT;
}

/* Whether `labels` has every one of `wanted`. */
bool labels_include(struct labels labels, struct labels wanted);

/* What a null LabelSelector means. Compare with SLICES_EQUAL. */
struct selector selector_of_nothing(void);
/* `base` with one more requirement for each label. */
struct selector selector_with_labels(struct catalog *catalog, struct selector base,
                                     struct labels labels);
/* The requirements of both. */
struct selector selector_with_all(struct catalog *catalog, struct selector a, struct selector b);
/* For any test but Gt and Lt. `value` is SYMBOL_ABSENT without the label. */
bool set_requirement_holds(const struct requirement *requirement, symbol value);
/* As Gt and Lt read it. */
bool label_value_as_integer(const char *text, long long *integer);
bool selector_matches(struct selector selector, struct labels labels);

/* With SYMBOL_ABSENT for the name, every requirement on fields holds. */
bool node_term_matches(const struct catalog *catalog, const struct node_term *term,
                       symbol node_name, struct labels labels);
bool node_terms_match(const struct catalog *catalog, struct node_terms terms, symbol node_name,
                      struct labels labels);

#endif
