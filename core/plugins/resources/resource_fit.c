#include "core/plugins/resources/resource_fit.h"

#include <assert.h>
#include <math.h>

#include "core/api/devices/slice.h"
#include "core/cache/lanes.h"

_Static_assert(FIT_FIRST_SCALAR + MOST_SCALARS_PER_POD < VERDICT_REASON_BITS,
               "every scalar needs a reason bit");

/* Only extended resources can be ignored: those with a domain outside kubernetes.io. */
static bool is_ignored(const struct catalog *catalog, const struct plugin_args *args, symbol name)
{
    if (!args || (!args->fit.ignored_resources.count && !args->fit.ignored_resource_groups.count))
        return false;

    const char *text = symbol_text(catalog, name);
    size_t domain_length = strcspn(text, "/");

    if (!text[domain_length] || strstr(text, "kubernetes.io/"))
        return false;
    FOR_EACH (group, args->fit.ignored_resource_groups) {
        const char *domain = symbol_text(catalog, *group);

        if (strlen(domain) == domain_length && !memcmp(domain, text, domain_length))
            return true;
    }
    return symbols_contain(args->fit.ignored_resources, name);
}

void demand_init(struct demand *demand, struct cache *cache, const struct resources *requests,
                 const struct plugin_args *args)
{
    assert(requests->scalars.count <= MOST_SCALARS_PER_POD);
    demand->cache = cache;
    demand->amounts[LOAD_CPU] = requests->cpu_milli ? (double)requests->cpu_milli : -INFINITY;
    demand->amounts[LOAD_MEMORY] =
        requests->memory_bytes ? (double)requests->memory_bytes : -INFINITY;
    demand->oversize = VERDICT_UNRESOLVABLE;
    demand->scalar_count = 0;
    for (size_t i = 0; i < requests->scalars.count; i++) {
        const struct scalar *scalar = &requests->scalars.items[i];

        if (!is_ignored(cache->catalog, args, scalar->name)) {
            demand->scalars[demand->scalar_count++] = (struct scalar_demand){
                cache_scalar(cache, scalar->name), scalar->amount, REASON(FIT_FIRST_SCALAR + i),
                device_class_for_resource(&cache->objects, scalar->name) != NULL};
        }
    }
}

/* The rule for one resource, for one node or for lanes of them. `when` makes a mask of a test. */
#define SHORTAGE(when, amount, allocatable, requested, reason)   \
    ((when((amount) > (allocatable) - (requested)) & (reason)) | \
     (when((amount) > (allocatable)) & demand->oversize))
#define ONE_MASK(test) (-(verdict)(test))
#define LANE_MASK(test) (test)

verdict demand_verdict(const struct demand *demand, node_slot slot)
{
    const struct node_load *load = &demand->cache->loads.items[slot];
    verdict found = load->pod_count >= load->pod_limit ? REASON(FIT_TOO_MANY_PODS) : 0;

    for (size_t i = 0; i < LOAD_RESOURCES; i++) {
        found |= SHORTAGE(ONE_MASK, demand->amounts[i], load->allocatable[i], load->requested[i],
                          REASON(FIT_CPU + i));
    }
    for (size_t i = 0; i < demand->scalar_count; i++) {
        const struct scalar_demand *scalar = &demand->scalars[i];

        if (scalar->is_left_to_devices && !scalar->column->allocatable.items[slot])
            continue;
        found |= SHORTAGE(ONE_MASK, (double)scalar->amount,
                          (double)scalar->column->allocatable.items[slot],
                          (double)scalar->column->requested.items[slot], scalar->reason);
    }
    return found;
}

LANE_INLINE lane_words load_shortage(const struct demand *demand, const struct node_load *loads,
                                     const node_slot *slots, size_t index)
{
    lane_reals allocatable = LOAD_LANES(loads, slots, allocatable).of[index];
    lane_reals requested = LOAD_LANES(loads, slots, requested).of[index];

    return SHORTAGE(LANE_MASK, demand->amounts[index], allocatable, requested,
                    REASON(FIT_CPU + index));
}

LANE_INLINE lane_ints lane_verdicts(const struct demand *demand, const struct node_load *loads,
                                    const node_slot *slots)
{
    lane_ints full = LANES_FROM(lane_ints, loads, slots, .pod_count) >=
                     LANES_FROM(lane_ints, loads, slots, .pod_limit);
    lane_words found = load_shortage(demand, loads, slots, LOAD_CPU) |
                       load_shortage(demand, loads, slots, LOAD_MEMORY);

    for (size_t i = 0; i < demand->scalar_count; i++) {
        const struct scalar_demand *scalar = &demand->scalars[i];
        lane_words allocatable = LANES_FROM(lane_words, scalar->column->allocatable.items, slots, );
        lane_words requested = LANES_FROM(lane_words, scalar->column->requested.items, slots, );

        found |= SHORTAGE(LANE_MASK, scalar->amount, allocatable, requested, scalar->reason) &
                 ((allocatable != 0) | (scalar->is_left_to_devices ? 0 : -1));
    }
    return LANES_TO_INTS(found) | (full & (int32_t)REASON(FIT_TOO_MANY_PODS));
}

/* Without a branch: in a cluster that is nearly full, no processor predicts which nodes fail. */
LANE_INLINE size_t keep_or_reject(struct filter_batch batch, size_t kept, node_slot slot,
                                  verdict found)
{
    verdict old = batch.verdicts[slot];

    batch.verdicts[slot] = old ^ ((old ^ (found | batch.mark)) & ONE_MASK(found != 0));
    batch.slots[kept] = slot;
    return kept + !found;
}

/* Filters a count of nodes that LANES divides, and returns how many are kept. */
LANE_KERNEL size_t filter_lanes(const struct demand *demand, struct filter_batch batch)
{
    const struct node_load *loads = demand->cache->loads.items;
    size_t kept = 0;

    for (size_t done = 0; done < batch.count; done += LANES) {
        const node_slot *slots = batch.slots + done;
        lane_ints found = lane_verdicts(demand, loads, slots);

        if (!lanes_any(found)) {
            lane_ints passed;

            memcpy(&passed, slots, sizeof passed);
            memcpy(batch.slots + kept, &passed, sizeof passed);
            kept += LANES;
            continue;
        }
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++)
            kept = keep_or_reject(batch, kept, slots[lane], (verdict)found[lane]);
    }
    return kept;
}

/* Where two nodes are short of cpu or memory. `amounts` holds the pair of requests twice. */
LANE_INLINE lane_words shortage_of_two(lane_reals amounts, const struct node_load *a,
                                       const struct node_load *b)
{
    return amounts >
           join_pairs(a->allocatable, b->allocatable) - join_pairs(a->requested, b->requested);
}

/* Negative if both nodes take another pod. */
LANE_INLINE int32_t pod_excess_of_two(const struct node_load *a, const struct node_load *b)
{
    return (a->pod_count - a->pod_limit) & (b->pod_count - b->pod_limit);
}

/*
 * How many nodes pass, LANES at a time, before the first that a demand without scalars does not
 * fit. Often that is all of them, and it takes under half the work of finding their verdicts.
 */
LANE_KERNEL size_t count_leading_fits(const struct demand *demand, const node_slot *slots,
                                      size_t count)
{
    const struct node_load *loads = demand->cache->loads.items;
    lane_reals amounts = join_pairs(demand->amounts, demand->amounts);
    size_t done = 0;

    for (; done + LANES <= count; done += LANES) {
        const struct node_load *a = &loads[slots[done]];
        const struct node_load *b = &loads[slots[done + 1]];
        const struct node_load *c = &loads[slots[done + 2]];
        const struct node_load *d = &loads[slots[done + 3]];

        if (lanes_any_word(shortage_of_two(amounts, a, b) | shortage_of_two(amounts, c, d)) ||
            (pod_excess_of_two(a, b) & pod_excess_of_two(c, d)) >= 0)
            break;
    }
    return done;
}

void demand_filter(const struct demand *demand, struct filter_batch *batch)
{
    size_t kept = demand->scalar_count || batch->count < LANES
                      ? 0
                      : count_leading_fits(demand, batch->slots, batch->count);
    size_t in_lanes = batch->count - batch->count % LANES;

    if (kept < in_lanes)
        kept += filter_lanes(demand, (struct filter_batch){batch->slots + kept, in_lanes - kept,
                                                           batch->verdicts, batch->mark});
    for (size_t i = in_lanes; i < batch->count; i++) {
        node_slot slot = batch->slots[i];

        kept = keep_or_reject(*batch, kept, slot, demand_verdict(demand, slot));
    }
    batch->count = kept;
}
