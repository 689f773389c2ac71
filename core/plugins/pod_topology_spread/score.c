/* The fewer matching pods a node's domains hold, the higher it scores. */
#include <math.h>
#include <string.h>

#include "core/plugins/pod_topology_spread/spread.h"

/* The raw score of a node that lacks a topology key; it stays negative whatever is added. */
#define IGNORED (-INFINITY)

struct scored_nodes {
    const node_slot *slots;
    size_t count;
    size_t ignored;
    double *raw;
};

static const struct topology *topology_of(struct spread *spread, symbol key)
{
    return pod_counts_scope(&spread->counts, &(struct scope_rule){.topology_key = key})->topology;
}

static void ignore_nodes_without(const struct topology *topology, struct scored_nodes *nodes)
{
    for (size_t i = 0; i < nodes->count; i++) {
        if (topology->domain_of.items[nodes->slots[i]] == NO_DOMAIN && nodes->raw[i] >= 0) {
            nodes->raw[i] = IGNORED;
            nodes->ignored++;
        }
    }
}

static double weight_of(size_t domains)
{
    return log((double)(domains + 2));
}

/* Upstream takes a missing label for an empty one, so those two make one domain. */
static size_t count_domains(struct spread *spread, const struct topology *topology,
                            const struct scored_nodes *nodes, uint32_t unnamed)
{
    const uint32_t *domain_of = topology->domain_of.items;
    size_t domains = 0;

    vector_reserve(&spread->domain_seen, topology->domains.count);

    bool *seen = memset(spread->domain_seen.items, 0, topology->domains.count * sizeof(bool));

    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t domain = domain_of[nodes->slots[i]];

        if (!seen[domain] && nodes->raw[i] >= 0) {
            seen[domain] = true;
            domains++;
        }
    }
    return domains - (unnamed != NO_DOMAIN && seen[unnamed] && seen[NO_DOMAIN]);
}

static void add_domain_scores(struct spread *spread, struct pod_counter *counter, double base,
                              const struct scored_nodes *nodes)
{
    const struct topology *topology = counter->query.scope->topology;
    const uint32_t *domain_of = topology->domain_of.items;
    uint32_t unnamed = topology_domain_named(topology, SYMBOL_EMPTY);
    double weight = weight_of(count_domains(spread, topology, nodes, unnamed));

    tally_view_show(&spread->view, &counter->pods, topology->domains.count);

    const int32_t *pods = spread->view.counts;

    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t domain = domain_of[nodes->slots[i]];

        if (domain != NO_DOMAIN)
            nodes->raw[i] +=
                (pods[domain] + (domain == unnamed ? pods[NO_DOMAIN] : 0)) * weight + base;
    }
}

/* For the hostname key upstream counts a node's own pods, even if nodes share a hostname. */
static void add_node_scores(struct spread *spread, struct pod_counter *counter, double base,
                            const struct scored_nodes *nodes)
{
    const struct topology *each_node = counter->query.scope->topology;
    const uint32_t *number_of = each_node->domain_of.items;
    const uint32_t *hostname_of = topology_of(spread, SYMBOL_HOSTNAME)->domain_of.items;
    double weight = weight_of(nodes->count - nodes->ignored);

    tally_view_show(&spread->view, &counter->pods, each_node->domains.count);

    const int32_t *pods = spread->view.counts;

    for (size_t i = 0; i < nodes->count; i++) {
        node_slot slot = nodes->slots[i];

        if (hostname_of[slot] != NO_DOMAIN)
            nodes->raw[i] += pods[number_of[slot]] * weight + base;
    }
}

/* Halves go up. It is exact for raw scores, which are 0 or above one half, and far below 2^52. */
static double rounded(double raw)
{
    return (double)(int64_t)(raw + 0.5);
}

static void normalize(const struct scored_nodes *nodes, int32_t *scores)
{
    const double *raw = nodes->raw;
    double lowest = INFINITY;
    double highest = 0;

    for (size_t i = 0; i < nodes->count; i++) {
        if (raw[i] >= 0 && raw[i] < lowest)
            lowest = raw[i];
        if (raw[i] > highest)
            highest = raw[i];
    }
    lowest = rounded(MIN(lowest, highest));
    highest = rounded(highest);
    for (size_t i = 0; i < nodes->count; i++) {
        if (raw[i] < 0)
            scores[i] = 0;
        else if (highest == 0)
            scores[i] = MAX_NODE_SCORE;
        else
            scores[i] = (int32_t)(MAX_NODE_SCORE * (highest + lowest - rounded(raw[i])) / highest);
    }
}

enum scoring spread_score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    struct spread *spread = self;
    const struct pod_shape *shape = pod->shape;
    struct scored_nodes nodes = {.slots = slots, .count = count};
    struct symbols keys = {0};

    spread_constraints_of(spread, shape, false, &spread->constraints);
    if (!spread->constraints.count)
        return SCORES_SKIPPED;
    pod_counts_trim(&spread->counts);
    vector_reserve(&spread->raw_scores, count);
    nodes.raw = memset(spread->raw_scores.items, 0, count * sizeof(double));
    /* The system's defaults still spread over hosts where nodes have no zone. */
    if (shape->spread.count || !spread->handle->args->spread.system_defaults)
        keys = spread_topology_keys(spread, &spread->constraints);
    FOR_EACH (key, keys)
        ignore_nodes_without(topology_of(spread, *key), &nodes);
    FOR_EACH (constraint, spread->constraints) {
        double base = constraint->max_skew - 1;

        if (constraint->topology_key == SYMBOL_HOSTNAME)
            add_node_scores(spread, spread_count_by_node(spread, shape, constraint), base, &nodes);
        else
            add_domain_scores(spread, spread_count_by_domain(spread, shape, constraint, keys), base,
                              &nodes);
    }
    normalize(&nodes, scores);
    return SCORES_WRITTEN;
}
