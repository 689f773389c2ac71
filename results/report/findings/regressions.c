/* Findings on what a variant makes worse. They come before any praise. */
#include <math.h>

#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"

enum { MOST_VARIANTS = 3, MOST_FIGURES = 4 };

static void count_the_rest(const struct subject *subject, size_t found, const char *words)
{
    if (found > MOST_VARIANTS)
        ADD_FINDING(SEVERITY_WARNING, .section = "overview",
                    .headline = WORDS("Variants that %s: %zu more, %zu in all.", words,
                                      found - MOST_VARIANTS, found),
                    .next_step = "The tables of schedsim compare have them all.");
}

void find_variants_that_do_less(const struct subject *subject)
{
    size_t found = 0;

    for (size_t variant = 0; variant < subject->variants; variant++) {
        const struct shortfall *shortfall = &subject->comparison->variants.items[variant].shortfall;

        if (!shortfall->measure || ++found > MOST_VARIANTS)
            continue;

        const struct figure *figure = &shortfall->measure->figure;

        ADD_FINDING(SEVERITY_WARNING, subject_variant_name(subject, variant),
                    WORDS("%s leaves work undone, so it wins on no figure.", NAME(variant)),
                    WORDS("It has more %s: %s, against %s under %s.", figure->label,
                          figure_in_words(subject, variant, figure->name),
                          figure_in_words(subject, shortfall->against, figure->name),
                          NAME(shortfall->against)),
                    .section = "overview");
    }
    count_the_rest(subject, found, "leave work undone");
}

/* Lists the first few in `list`, and returns how many there are. */
static size_t list_worse_figures(const struct subject *subject, size_t variant, const char **list)
{
    const struct comparison *comparison = subject->comparison;
    size_t count = 0;

    FOR_EACH (measure, comparison->set->measures) {
        struct difference difference =
            comparison_difference(comparison, &comparison->variants.items[variant], measure);
        enum unit unit = measure->figure.unit;

        if (!measure_is_shown(measure, SHOW_IN_COMPARISONS) ||
            difference.verdict != VERDICT_WORSE || fabs(difference.relative) < NEGLIGIBLE_SHARE ||
            ++count > MOST_FIGURES)
            continue;
        *list =
            WORDS("%s%s%s goes from %s to %s", *list, count > 1 ? "; " : "", measure->figure.label,
                  document_value(subject->document, unit, difference.baseline),
                  document_value(subject->document, unit, difference.value));
    }
    return count;
}

/* Then a finding on cost tells the trade, and the scheduler's figures only follow from it. */
static bool trades_cost_for_evictions(const struct subject *subject, size_t variant)
{
    return subject->comparison->victims_skew_means &&
           subject_mean(subject, variant, "node_cost") > 0 &&
           subject_mean(subject, variant, "disturbed_pods") >
               subject_mean(subject, 0, "disturbed_pods");
}

void find_worse_figures(const struct subject *subject)
{
    size_t found = 0;

    for (size_t variant = 1; variant < subject->variants; variant++) {
        const char *list = "";
        size_t count = list_worse_figures(subject, variant, &list);

        if (count && !trades_cost_for_evictions(subject, variant) && ++found <= MOST_VARIANTS)
            ADD_FINDING(SEVERITY_WARNING, subject_variant_name(subject, variant),
                        WORDS("%s is worse than %s in %s.", NAME(variant), NAME(0),
                              counted(subject, (double)count, "figure")),
                        WORDS("Beyond the noise, %s%s.", list,
                              count > MOST_FIGURES
                                  ? WORDS("; the table of differences has the other %zu",
                                          count - MOST_FIGURES)
                                  : ""),
                        .section = "intervals");
    }
    count_the_rest(subject, found, "are worse than the baseline in some figure");
}
