/* The answer of runs under trace.pack: how much of the GPUs was allocated. */
#include <math.h>

#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"

#define ALLOCATED "gpu_allocated_ratio"

static const char *describe_idle(const struct subject *subject, size_t variant)
{
    return WORDS("For a typical pod%s, %s lay idle in pieces too small, %s were stranded by CPU or "
                 "memory, %s were of the wrong model and %s were usable.",
                 under(subject, variant),
                 figure_in_words(subject, variant, "gpu_small_pieces_ratio"),
                 figure_in_words(subject, variant, "gpu_stranded_ratio"),
                 figure_in_words(subject, variant, "gpu_wrong_model_ratio"),
                 figure_in_words(subject, variant, "gpu_usable_ratio"));
}

/* Each variant's mean, with its interval if there are seeds enough. */
static const char *list_variants(const struct subject *subject, const struct measure *allocated)
{
    const char *list = "";

    for (size_t variant = 0; variant < subject->detailed; variant++) {
        struct estimate estimate =
            variant_estimate(&subject->comparison->variants.items[variant], allocated);

        list = WORDS("%s%s%s %s%s", list, variant ? ", " : "", NAME(variant), SHARE(estimate.mean),
                     isnan(estimate.low)
                         ? ""
                         : WORDS(" (%s to %s)", SHARE(estimate.low), SHARE(estimate.high)));
    }
    return list;
}

static bool leads_clearly(const struct subject *subject, size_t best,
                          const struct measure *allocated)
{
    const struct variant *variants = subject->comparison->variants.items;

    for (size_t other = 0; other < subject->variants; other++) {
        struct estimate lead =
            variant_difference(&variants[best], &variants[other], allocated).change;

        if (other != best && !(lead.low > 0))
            return false;
    }
    return true;
}

bool find_packing(const struct subject *subject)
{
    const struct measure *allocated = run_set_measure(subject->comparison->set, ALLOCATED);
    int64_t percent = allocated ? subject_count(subject, "packed_percent") : 0;
    size_t best = subject_extreme(subject, ALLOCATED, true);

    if (!percent)
        return false;

    const char *outcome = WORDS("%s of the GPUs were allocated once pods had asked for %s%%",
                                figure_in_words(subject, best, ALLOCATED), NUMBER((double)percent));

    if (subject->variants == 1)
        ADD_FINDING(SEVERITY_FACT, .section = "gpus",
                    .headline = WORDS("%s. %s", outcome, describe_idle(subject, best)));
    else
        ADD_FINDING(
            SEVERITY_GOOD, subject_variant_name(subject, best),
            WORDS("%s packs best%s: %s.", NAME(best),
                  leads_clearly(subject, best, allocated) ? "" : ", perhaps by chance", outcome),
            WORDS("%s. %s", list_variants(subject, allocated), describe_idle(subject, best)),
            .section = "gpus");
    return true;
}
