/* The fewer matching pods a node's domains hold, the higher it scores. */
#include <math.h>
#include <string.h>

#include "core/cache/lanes.h"
#include "core/plugins/pod_topology_spread/spread.h"

/* The raw score of a node that lacks a topology key; it stays negative whatever is added. */
#define IGNORED (-INFINITY)

struct scored_nodes {
    const node_slot *slots;
    size_t count;
    size_t ignored;
    double *raw;
};

/* Every node, by its value of the key. */
static const struct node_scope *scope_of(struct spread *spread, symbol key)
{
    return pod_counts_scope(&spread->counts, &(struct scope_rule){.topology_key = key});
}

static bool some_node_lacks_key(const struct node_scope *scope)
{
    struct tally_entry first;

    return tally_next(&scope->nodes, &(size_t){0}, &first) && first.index == NO_DOMAIN;
}

static void ignore_nodes_without(const struct node_scope *scope, struct scored_nodes *nodes)
{
    if (!some_node_lacks_key(scope))
        return;
    for (size_t i = 0; i < nodes->count; i++) {
        if (scope->topology->domain_of.items[nodes->slots[i]] == NO_DOMAIN && nodes->raw[i] >= 0) {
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
    size_t all_domains = scope_of(spread, topology->key)->nodes.occupied;
    size_t domains = 0;

    vector_reserve(&spread->domain_seen, topology->domains.count);

    bool *seen = memset(spread->domain_seen.items, 0, topology->domains.count * sizeof(bool));

    for (size_t i = 0; i < nodes->count && domains < all_domains; i++) {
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
    const uint32_t *hostname_of = scope_of(spread, SYMBOL_HOSTNAME)->topology->domain_of.items;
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
LANE_INLINE lane_reals rounded(lane_reals raw)
{
    lane_reals nearest = raw + 0.5 + 0x1p52 - 0x1p52;

    return nearest - lanes_where(nearest > raw + 0.5, LANES_OF(1));
}

LANE_INLINE lane_reals lanes_at(const double *values)
{
    lane_reals lanes;

    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

LANE_INLINE lane_reals least_of(lane_reals lanes)
{
    double least = MIN(MIN(lanes[0], lanes[1]), MIN(lanes[2], lanes[3]));

    return LANES_OF(least);
}

/* `raw` goes on with ignored nodes, up to a multiple of LANES. */
LANE_KERNEL void normalize(const double *raw, size_t count, int32_t *scores)
{
    lane_reals lowest = LANES_OF(INFINITY);
    lane_reals negated_highest = LANES_OF(0);

    for (size_t i = 0; i < count; i += LANES) {
        lane_reals some = lanes_at(raw + i);

        lowest = lanes_min(lowest, lanes_abs(some));
        negated_highest = lanes_min(negated_highest, -some);
    }

    lane_reals highest = rounded(-least_of(negated_highest));

    lowest = rounded(lanes_min(least_of(lowest), highest));
    /* If every raw score is 0, every node scores in full. */
    highest += lanes_where(highest == 0, LANES_OF(1));
    for (size_t i = 0; i < count; i += LANES) {
        lane_reals some = lanes_at(raw + i);
        lane_reals scaled = (double)MAX_NODE_SCORE * (highest + lowest - rounded(some)) / highest;
        lane_ints found = LANES_TO_INTS(lanes_where(some >= 0, scaled));

        if (i + LANES <= count)
            memcpy(scores + i, &found, sizeof found);
        else
            memcpy(scores + i, &found, (count - i) * sizeof *scores);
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
    vector_reserve(&spread->raw_scores, count + LANES);
    nodes.raw = memset(spread->raw_scores.items, 0, count * sizeof(double));
    for (size_t lane = 0; lane < LANES; lane++)
        nodes.raw[count + lane] = IGNORED;
    /* The system's defaults still spread over hosts where nodes have no zone. */
    if (shape->spread.count || !spread->handle->args->spread.system_defaults)
        keys = spread_topology_keys(spread, &spread->constraints);
    FOR_EACH (key, keys)
        ignore_nodes_without(scope_of(spread, *key), &nodes);
    FOR_EACH (constraint, spread->constraints) {
        double base = constraint->max_skew - 1;

        if (constraint->topology_key == SYMBOL_HOSTNAME)
            add_node_scores(spread, spread_count_by_node(spread, shape, constraint), base, &nodes);
        else
            add_domain_scores(spread, spread_count_by_domain(spread, shape, constraint, keys), base,
                              &nodes);
    }
    normalize(nodes.raw, count, scores);
    return SCORES_WRITTEN;
}
