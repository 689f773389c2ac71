#include "results/analysis/shortfall.h"

#include <math.h>

/* Where every variant leaves some work undone, so much more of it is no shortfall. */
#define TOLERATED_SHARE 0.1

/* The figures that count work undone, the gravest first. */
static const char *const undone[] = {
    "workloads_short", "pods_stuck",      "pods_refused",  "pods_held",
    "workloads_down",  "undrained_nodes", "drain_deletes", "pods_abandoned",
};

static bool falls_short(const struct variant *variant, const struct variant *best,
                        const struct measure *measure)
{
    struct difference difference = variant_difference(variant, best, measure);

    /* Against a variant that never leaves any undone, once is enough. */
    return difference.change.mean > TOLERATED_SHARE * difference.baseline &&
           (difference.baseline == 0 || difference.verdict != VERDICT_NOISE);
}

static void find_shortfalls_in(struct comparison *comparison, const struct measure *measure)
{
    const struct variant *best = NULL;
    double least = INFINITY;

    FOR_EACH (variant, comparison->variants) {
        double mean = variant_estimate(variant, measure).mean;

        if (!variant->shortfall.measure && mean < least) {
            least = mean;
            best = variant;
        }
    }
    FOR_EACH (variant, comparison->variants) {
        if (best && !variant->shortfall.measure && falls_short(variant, best, measure))
            variant->shortfall =
                (struct shortfall){measure, (size_t)(best - comparison->variants.items)};
    }
}

void find_shortfalls(struct comparison *comparison)
{
    for (size_t i = 0; i < COUNT_OF(undone); i++) {
        const struct measure *measure = run_set_measure(comparison->set, undone[i]);

        if (measure)
            find_shortfalls_in(comparison, measure);
    }
}
