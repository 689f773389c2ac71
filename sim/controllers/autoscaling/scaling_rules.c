#include "sim/controllers/autoscaling/scaling_rules.h"

#include <math.h>

#include "sim/values/scalar.h"

/* Without `behavior`, one step may double the replicas, or reach this many. */
enum { SMALL_SCALE = 4 };

static bool is_tolerated(const struct autoscaler *autoscaler, double ratio)
{
    return ratio * THOUSANDTHS >= (double)(THOUSANDTHS - autoscaler->down.tolerance_milli) &&
           ratio * THOUSANDTHS <= (double)(THOUSANDTHS + autoscaler->up.tolerance_milli);
}

int32_t scaling_recommend(const struct autoscaler *autoscaler, struct measurement measured)
{
    if (!measured.ready || measured.target <= 0)
        return measured.replicas;

    bool is_shared = measured.type != TARGET_VALUE;
    double needed = measured.total / measured.target * (is_shared ? 1 : measured.ready);
    int32_t replicas = (int32_t)MIN(ceil(needed), MOST_REPLICAS);

    if (is_tolerated(autoscaler, needed / measured.ready))
        return measured.replicas;
    if (!is_shared || needed < measured.ready || measured.ready == measured.active)
        return replicas;
    /* Before scaling up, the pods that are not yet Ready are counted in, as idle ones. */
    if (needed < measured.active || is_tolerated(autoscaler, needed / measured.active))
        return measured.replicas;
    return MAX(replicas, measured.replicas);
}

int32_t scaling_bound(const struct autoscaler *autoscaler, int64_t replicas)
{
    return (int32_t)MIN(
        MIN(MAX(replicas, MAX(autoscaler->min_replicas, 1)), autoscaler->max_replicas),
        MOST_REPLICAS);
}

/* The API server allows no window or period of more than an hour. */
static void remember(struct timed_counts *counts, struct timed_count count)
{
    while (counts->count && counts->items[0].at_ns < count.at_ns - HOUR_NS)
        vector_remove(counts, 0);
    vector_push(counts, count);
}

/* Up to the least that its window recommended, and down to the most. */
static int32_t stabilize(const struct autoscaler *autoscaler, const struct scaling_history *history,
                         int32_t replicas, struct timed_count recommended)
{
    int32_t least = recommended.count;
    int32_t most = recommended.count;

    FOR_EACH (earlier, history->recommendations) {
        if (earlier->at_ns > recommended.at_ns - autoscaler->up.window_ns)
            least = MIN(least, earlier->count);
        if (earlier->at_ns > recommended.at_ns - autoscaler->down.window_ns)
            most = MAX(most, earlier->count);
    }
    return autoscaler->has_behavior ? MIN(MAX(replicas, least), most) : most;
}

/* How many replicas the policies let it add, or with a `sign` of -1, remove. */
static int64_t allowed_change(const struct scaling_rules *rules,
                              const struct scaling_history *history, struct timed_count now,
                              int64_t sign)
{
    int64_t chosen = rules->choice == CHOOSE_MIN ? INT32_MAX : 0;

    FOR_EACH (policy, rules->policies) {
        int64_t before = now.count;

        FOR_EACH (change, history->changes)
            before -= change->at_ns > now.at_ns - policy->period_ns ? change->count : 0;

        int64_t step =
            policy->is_percent ? (before * policy->value + PERCENT - 1) / PERCENT : policy->value;
        int64_t left = MAX(step - sign * (now.count - before), 0);

        chosen = rules->choice == CHOOSE_MIN ? MIN(chosen, left) : MAX(chosen, left);
    }
    return rules->choice == CHOOSE_DISABLED ? 0 : chosen;
}

int32_t scaling_decide(const struct autoscaler *autoscaler, struct scaling_history *history,
                       int32_t replicas, struct timed_count recommended)
{
    struct timed_count now = {recommended.at_ns, replicas};

    if (!history->recommendations.count)
        remember(&history->recommendations, now);

    int64_t most = autoscaler->has_behavior
                       ? replicas + allowed_change(&autoscaler->up, history, now, 1)
                       : MAX(2 * (int64_t)replicas, SMALL_SCALE);
    int64_t least = replicas - allowed_change(&autoscaler->down, history, now, -1);
    int32_t stable = stabilize(autoscaler, history, replicas, recommended);
    int32_t decided = scaling_bound(autoscaler, MIN(MAX(stable, least), most));

    remember(&history->recommendations, recommended);
    if (decided != replicas)
        remember(&history->changes, (struct timed_count){now.at_ns, decided - replicas});
    return decided;
}

void scaling_history_free(struct scaling_history *history)
{
    vector_free(&history->recommendations);
    vector_free(&history->changes);
}
