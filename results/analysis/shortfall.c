#include "results/analysis/shortfall.h"

#include <math.h>

/* Where every variant leaves some work undone, so much more of it is no shortfall. */
#define TOLERATED_SHARE 0.1
/* A few pods are refused, held or withdrawn in any busy cluster. */
#define TOLERATED_SHARE_OF_PODS 0.01

/* The figures that count work undone, the gravest first. */
static const struct undone {
    const char *name;
    bool is_grave; /* once is enough, against a variant in which it never happens */
} undone[] = {
    {"workloads_short", true}, {"pods_stuck", true},      {"workloads_down", true},
    {"undrained_nodes", true}, {"drain_deletes", true},   {"pods_refused", false},
    {"pods_held", false},      {"pods_abandoned", false},
};

static bool falls_short(const struct comparison *comparison, const struct variant *variant,
                        const struct variant *best, const struct undone *work)
{
    struct difference difference =
        variant_difference(variant, best, run_set_measure(comparison->set, work->name));
    double pods = variant_estimate(best, run_set_measure(comparison->set, "pods")).mean;

    if (work->is_grave && difference.baseline == 0)
        return difference.change.mean > 0;
    return difference.change.mean > TOLERATED_SHARE * difference.baseline &&
           difference.verdict != VERDICT_NOISE &&
           (work->is_grave || difference.change.mean > TOLERATED_SHARE_OF_PODS * pods);
}

static void find_shortfalls_in(struct comparison *comparison, const struct undone *work)
{
    const struct measure *measure = run_set_measure(comparison->set, work->name);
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
        if (best && !variant->shortfall.measure && falls_short(comparison, variant, best, work))
            variant->shortfall =
                (struct shortfall){measure, (size_t)(best - comparison->variants.items)};
    }
}

void find_shortfalls(struct comparison *comparison)
{
    for (size_t i = 0; i < COUNT_OF(undone); i++)
        find_shortfalls_in(comparison, &undone[i]);
}
