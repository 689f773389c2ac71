/* The nodes whose pods a spread constraint or an affinity term counts, and their domains. */
#ifndef SCHEDSIM_CORE_CACHE_NODE_SCOPE_H
#define SCHEDSIM_CORE_CACHE_NODE_SCOPE_H

#include "core/cache/tally.h"
#include "core/cache/topology.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* What a node must meet. Rules are compared as bytes, so their lists must be interned. */
struct scope_rule {
    symbol topology_key;
    bool needs_topology_key; /* otherwise nodes without it are in scope, under NO_DOMAIN */
    bool honors_taints;
    uint16_t unused;
    struct symbols needed_keys;
    struct labels node_selector;
    struct node_terms node_terms;
    struct tolerations tolerations;
};

#pragma GCC diagnostic pop

struct node_scope {
    struct scope_rule rule;
    const struct topology *topology;
    VECTOR(bool) includes; /* by slot */
    struct tally nodes;    /* by domain; so `occupied` is the number of domains */
};

/* A zeroed set is empty. As with topologies, its owner passes on node changes. */
struct node_scopes {
    struct topologies topologies;
    struct map by_rule;
};

/* Walks every node if the rule is new. The scope lasts until `node_scopes_clear`. */
const struct node_scope *node_scopes_get(struct node_scopes *scopes, const struct cache *cache,
                                         const struct scope_rule *rule);
void node_scopes_update(struct node_scopes *scopes, const struct cache *cache, node_slot slot);
void node_scopes_clear(struct node_scopes *scopes);
void node_scopes_free(struct node_scopes *scopes);

static inline bool node_scope_includes(const struct node_scope *scope, node_slot slot)
{
    return slot < scope->includes.count && scope->includes.items[slot];
}

bool node_has_keys(const struct node *node, struct symbols keys);

#endif
