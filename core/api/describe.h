/* Amounts, rules and names as a user would write them, for answers. Each function appends. */
#ifndef SCHEDSIM_CORE_API_DESCRIBE_H
#define SCHEDSIM_CORE_API_DESCRIBE_H

#include "core/api/shape.h"
#include "core/base/text.h"

/* `one` for a count of 1, and otherwise `many`. */
static inline const char *plural(int64_t count, const char *one, const char *many)
{
    return count == 1 ? one : many;
}

/* `1 node`, `3 nodes`. */
void describe_count(struct text *text, int64_t count, const char *noun);
/* What goes before the item at `index` in a list of `count`: nothing, a comma or `and`. */
void describe_separator(struct text *text, size_t index, size_t count);

/* `CPU`, `memory`, `nvidia.com/gpu`. */
const char *resource_noun(const struct catalog *catalog, symbol resource);
/* As a manifest has it: `1500m`, `2`, `512Mi`. Odd numbers of bytes are rounded down. */
void describe_quantity(struct text *text, const struct catalog *catalog, symbol resource,
                       int64_t amount);
/* With its noun: `300m CPU`, `2 CPUs`, `1Gi memory`. */
void describe_amount(struct text *text, const struct catalog *catalog, symbol resource,
                     int64_t amount);

/* `namespace/name`, or the name alone for a kind without namespaces. */
void describe_object(struct text *text, const struct catalog *catalog, const void *object);
/* `key=value:NoSchedule`. */
void describe_taint(struct text *text, const struct catalog *catalog, const struct taint *taint);
const char *taint_effect_name(enum taint_effect effect);
/* As kubectl's --selector takes it: `app=web,tier in (a,b)`. */
void describe_selector(struct text *text, const struct catalog *catalog, struct selector selector);
/* Selectors, with `or` between them. */
void describe_node_terms(struct text *text, const struct catalog *catalog, struct node_terms terms);

#endif
