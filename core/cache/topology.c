#include "core/cache/topology.h"

struct domain {
    symbol value;
    uint32_t number;
    uint32_t nodes;
};

static uint32_t join_domain(struct topology *topology, symbol value)
{
    struct domain *domain = map_get(&topology->by_value, value);

    if (!domain) {
        if (!topology->free_numbers.count) {
            vector_push(&topology->free_numbers, (uint32_t)topology->domains.count);
            vector_push(&topology->domains, NULL);
        }
        domain = NEW(struct domain);
        *domain = (struct domain){value, vector_pop(&topology->free_numbers), 0};
        topology->domains.items[domain->number] = domain;
        map_put(&topology->by_value, value, domain);
    }
    domain->nodes++;
    return domain->number;
}

static void leave_domain(struct topology *topology, uint32_t number)
{
    struct domain *domain = topology->domains.items[number];

    if (!domain || --domain->nodes)
        return;
    topology->domains.items[number] = NULL;
    vector_push(&topology->free_numbers, number);
    free(map_remove(&topology->by_value, domain->value));
}

static symbol value_on(const struct node *node, symbol key)
{
    if (!node)
        return SYMBOL_ABSENT;
    return key == KEY_OF_EACH_NODE ? node->name : labels_get(node->labels, key);
}

static void set_node(struct topology *topology, node_slot slot, const struct node *node)
{
    symbol value = value_on(node, topology->key);
    uint32_t old = topology_domain_of(topology, slot);

    vector_extend(&topology->domain_of, (size_t)slot + 1);
    topology->domain_of.items[slot] =
        value == SYMBOL_ABSENT ? NO_DOMAIN : join_domain(topology, value);
    leave_domain(topology, old);
}

const struct topology *topologies_get(struct topologies *topologies, const struct cache *cache,
                                      symbol key)
{
    FOR_EACH (known, *topologies) {
        if ((*known)->key == key)
            return *known;
    }

    struct topology *topology = NEW(struct topology);

    topology->key = key;
    vector_push(&topology->domains, NULL);
    for (node_slot slot = 0; slot < cache->nodes.count; slot++)
        set_node(topology, slot, cache->nodes.items[slot].node);
    vector_push(topologies, topology);
    return topology;
}

void topologies_set_node(struct topologies *topologies, node_slot slot, const struct node *node)
{
    FOR_EACH (topology, *topologies)
        set_node(*topology, slot, node);
}

void topologies_free(struct topologies *topologies)
{
    FOR_EACH (each, *topologies) {
        struct topology *topology = *each;

        vector_free(&topology->domain_of);
        vector_free(&topology->domains);
        vector_free(&topology->free_numbers);
        map_free_with(&topology->by_value, free);
        free(topology);
    }
    vector_free(topologies);
}

uint32_t topology_domain_named(const struct topology *topology, symbol value)
{
    const struct domain *domain = map_get(&topology->by_value, value);

    return domain ? domain->number : NO_DOMAIN;
}
