/*
 * A weighted sum of tallies over any topologies, to be read node by node. Small tallies of one
 * topology and weight share a column, so a thousand terms need not cost a thousand reads a node.
 * A zeroed sum is empty. It lasts until one of its tallies changes.
 */
#ifndef SCHEDSIM_CORE_PLUGINS_INTER_POD_AFFINITY_DOMAIN_SUM_H
#define SCHEDSIM_CORE_PLUGINS_INTER_POD_AFFINITY_DOMAIN_SUM_H

#include "core/cache/tally.h"
#include "core/cache/topology.h"

struct domain_column {
    const uint32_t *domain_of; /* by slot */
    struct tally_view view;    /* by domain */
    int32_t weight;
    bool shared;
};

struct domain_sum {
    struct domain_column *items;
    size_t count;
    VECTOR(struct domain_column) storage; /* `items`, and spare columns that keep their memory */
};

static inline void domain_sum_clear(struct domain_sum *sum)
{
    sum->count = 0;
}

/* An empty tally adds no column. */
void domain_sum_add(struct domain_sum *sum, const struct topology *topology, struct tally *tally,
                    int32_t weight);
/* Gives the tally a column of its own, even if it is empty. */
struct domain_column *domain_sum_append(struct domain_sum *sum, const struct topology *topology,
                                        struct tally *tally);
void domain_sum_free(struct domain_sum *sum);

static inline int32_t domain_column_at(const struct domain_column *column, node_slot slot)
{
    return column->view.counts[column->domain_of[slot]];
}

#endif
