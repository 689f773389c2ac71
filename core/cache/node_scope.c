#include "core/cache/node_scope.h"

#include <string.h>

#include "core/base/hash.h"

bool node_has_keys(const struct node *node, struct symbols keys)
{
    FOR_EACH (key, keys) {
        if (labels_get(node->labels, *key) == SYMBOL_ABSENT)
            return false;
    }
    return true;
}

static bool meets_rule(const struct catalog *catalog, const struct scope_rule *rule,
                       const struct node *node)
{
    return node_has_keys(node, rule->needed_keys) &&
           labels_include(node->labels, rule->node_selector) &&
           node_terms_match(catalog, rule->node_terms, node->name, node->labels) &&
           !(rule->honors_taints &&
             taints_untolerated(node->taints, EFFECTS_BLOCKING, rule->tolerations));
}

static void admit(struct node_scope *scope, const struct cache *cache, node_slot slot)
{
    const struct node *node = cache->nodes.items[slot].node;
    uint32_t domain = topology_domain_of(scope->topology, slot);
    bool included = node && (domain != NO_DOMAIN || !scope->rule.needs_topology_key) &&
                    meets_rule(cache->catalog, &scope->rule, node);

    vector_extend(&scope->includes, cache->nodes.count);
    scope->includes.items[slot] = included;
    if (included)
        tally_add(&scope->nodes, domain, 1);
}

static bool has_rule(const void *scope, const void *rule)
{
    return memcmp(&((const struct node_scope *)scope)->rule, rule, sizeof(struct scope_rule)) == 0;
}

const struct node_scope *node_scopes_get(struct node_scopes *scopes, const struct cache *cache,
                                         const struct scope_rule *rule)
{
    uint64_t hash = hash_bytes(rule, sizeof *rule);
    struct node_scope *scope = map_find(&scopes->by_rule, hash, has_rule, rule);

    if (scope)
        return scope;
    scope = NEW(struct node_scope);
    scope->rule = *rule;
    scope->topology = topologies_get(&scopes->topologies, cache, rule->topology_key);
    for (node_slot slot = 0; slot < cache->nodes.count; slot++)
        admit(scope, cache, slot);
    map_insert(&scopes->by_rule, hash, scope);
    return scope;
}

void node_scopes_update(struct node_scopes *scopes, const struct cache *cache, node_slot slot)
{
    struct node_scope *scope;

    MAP_FOR_EACH (scope, &scopes->by_rule) {
        if (node_scope_includes(scope, slot))
            tally_add(&scope->nodes, topology_domain_of(scope->topology, slot), -1);
    }
    topologies_set_node(&scopes->topologies, slot, cache->nodes.items[slot].node);
    MAP_FOR_EACH (scope, &scopes->by_rule)
        admit(scope, cache, slot);
}

static void free_scope(void *value)
{
    struct node_scope *scope = value;

    vector_free(&scope->includes);
    tally_free(&scope->nodes);
    free(scope);
}

void node_scopes_clear(struct node_scopes *scopes)
{
    map_free_with(&scopes->by_rule, free_scope);
}

void node_scopes_free(struct node_scopes *scopes)
{
    node_scopes_clear(scopes);
    topologies_free(&scopes->topologies);
}
