/* Score: weighs the plugins' scores, and breaks ties at random. */
#include <string.h>

#include "core/cache/lanes.h"
#include "core/framework/attempt.h"
#include "core/framework/explanation.h"

LANE_KERNEL void add_weighted(int32_t *restrict totals, const int32_t *restrict scores,
                              int32_t weight, size_t count)
{
    for (size_t i = 0; i < count; i++)
        totals[i] += weight * scores[i];
}

LANE_KERNEL int32_t highest(const int32_t *totals, size_t count)
{
    int32_t best = INT32_MIN;

    for (size_t i = 0; i < count; i++)
        best = MAX(best, totals[i]);
    return best;
}

LANE_KERNEL uint32_t occurrences(const int32_t *totals, size_t count, int32_t wanted)
{
    uint32_t found = 0;

    for (size_t i = 0; i < count; i++)
        found += totals[i] == wanted;
    return found;
}

static size_t random_best(const int32_t *totals, size_t count, struct random *ties)
{
    enum { BLOCK = 64 };
    int32_t best = highest(totals, count);
    uint64_t left = random_below(ties, occurrences(totals, count, best)) + 1;
    size_t index = 0;

    for (; index + BLOCK < count; index += BLOCK) {
        uint32_t in_block = occurrences(totals + index, BLOCK, best);

        if (in_block >= left)
            break;
        left -= in_block;
    }
    while (left)
        left -= totals[index++] == best;
    return index - 1;
}

node_slot attempt_choose(struct attempt *attempt, struct random *ties)
{
    const node_slot *slots = attempt->feasible.items;
    size_t count = attempt->feasible.count;

    if (count == 1)
        return slots[0];
    vector_reserve(&attempt->scores, count);
    vector_reserve(&attempt->totals, count);
    memset(attempt->totals.items, 0, count * sizeof *attempt->totals.items);
    attempt->work.nodes_scored += (int64_t)count;
    FOR_EACH (scorer, attempt->profile->points[POINT_SCORE]) {
        const struct plugin_instance *instance = *scorer;
        enum scoring scoring = instance->plugin->score(instance->self, attempt->pod, slots, count,
                                                       attempt->scores.items);

        /* A score that all nodes share cannot change the choice. */
        if (scoring == SCORES_WRITTEN)
            add_weighted(attempt->totals.items, attempt->scores.items, instance->weight, count);
        if (attempt->explanation && scoring != SCORES_SKIPPED)
            explanation_add_scores(attempt->explanation, attempt, instance, scoring);
    }
    return slots[random_best(attempt->totals.items, count, ties)];
}
