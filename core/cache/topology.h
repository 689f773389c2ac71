/*
 * Topology domains: for a label key, a small number for each of its values, and each node's number.
 * A set of topologies does not listen to the cache: its owner passes on node changes, because it
 * must first take back what it has counted under the old numbers.
 */
#ifndef SCHEDSIM_CORE_CACHE_TOPOLOGY_H
#define SCHEDSIM_CORE_CACHE_TOPOLOGY_H

#include "core/cache/cache.h"

/* The domain of a node without the label, and of a slot without a node. */
enum { NO_DOMAIN = 0 };

/* A key under which every node is its own domain, whatever its labels. */
#define KEY_OF_EACH_NODE SYMBOL_ABSENT

struct topology {
    symbol key;
    VECTOR(uint32_t) domain_of;      /* by slot; covers every slot that has had a node */
    VECTOR(struct domain *) domains; /* by number; NULL for NO_DOMAIN and for a free number */
    VECTOR(uint32_t) free_numbers;
    struct map by_value;
};

/* A zeroed set is empty. It keeps each key that it was ever asked for. */
struct topologies {
    VECTOR_OF(struct topology *);
};

const struct topology *topologies_get(struct topologies *topologies, const struct cache *cache,
                                      symbol key);
/* `node` is NULL if the slot has lost its node. */
void topologies_set_node(struct topologies *topologies, node_slot slot, const struct node *node);
void topologies_free(struct topologies *topologies);

/* NO_DOMAIN if no node has the value. */
uint32_t topology_domain_named(const struct topology *topology, symbol value);

/* For any slot, even one that has never had a node. */
static inline uint32_t topology_domain_of(const struct topology *topology, node_slot slot)
{
    return slot < topology->domain_of.count ? topology->domain_of.items[slot] : NO_DOMAIN;
}

#endif
