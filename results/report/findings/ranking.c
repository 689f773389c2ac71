#include <ctype.h>
#include <math.h>
#include <string.h>

#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"

enum { MOST_VARIANTS_NAMED = 4 };

struct ranking_words {
    const char *section;
    const char *measure;  /* `mean latency` */
    const char *superior; /* what follows the winner's name */
};

/* The best and the worst variant by a figure of which less is better. */
struct ranking {
    const char *figure;
    size_t best;
    size_t worst;
    size_t ideal; /* a bound, which does not compete unless nothing else can; or ALL_VARIANTS */
    size_t entrants;
    double gain; /* of the best over the worst, as a share */
};

static bool is_ideal(const struct subject *subject, size_t variant)
{
    return strcmp(subject->comparison->variants.items[variant].runs.items[0]->requeue, "ideal") ==
           0;
}

static bool competes(const struct subject *subject, size_t variant, const char *figure)
{
    return !isnan(subject_mean(subject, variant, figure)) &&
           !subject->comparison->variants.items[variant].shortfall.measure;
}

static struct ranking rank_variants(const struct subject *subject, const char *name,
                                    bool ideal_competes)
{
    struct ranking ranking = {name, .ideal = ALL_VARIANTS};
    double low = INFINITY;
    double high = -INFINITY;

    for (size_t variant = 0; variant < subject->variants; variant++) {
        double value = subject_mean(subject, variant, name);

        if (!competes(subject, variant, name))
            continue;
        if (!ideal_competes && is_ideal(subject, variant)) {
            ranking.ideal = variant;
            continue;
        }
        ranking.entrants++;
        ranking.best = value < low ? variant : ranking.best;
        ranking.worst = value > high ? variant : ranking.worst;
        low = fmin(low, value);
        high = fmax(high, value);
    }
    ranking.gain = high > 0 ? 1 - low / high : 0;
    return ranking;
}

static struct ranking ranking_for(const struct subject *subject, const char *name)
{
    struct ranking ranking = rank_variants(subject, name, false);

    return ranking.entrants > 1 ? ranking : rank_variants(subject, name, true);
}

/* Of the best variant from another, seed by seed. */
static struct difference lead_over(const struct subject *subject, const struct ranking *ranking,
                                   size_t other)
{
    const struct variant *variants = subject->comparison->variants.items;

    return variant_difference(&variants[ranking->best], &variants[other],
                              run_set_measure(subject->comparison->set, ranking->figure));
}

/* Victims that return are bound twice, so binding fewer of those is no failing. */
static bool best_binds_fewer(const struct subject *subject, const struct ranking *ranking)
{
    double best = subject_mean(subject, ranking->best, "pods_bound");
    double worst = subject_mean(subject, ranking->worst, "pods_bound");
    double victims_spared = subject_mean(subject, ranking->worst, "victims") -
                            subject_mean(subject, ranking->best, "victims");
    double evictions_spared = subject_mean(subject, ranking->worst, "disturbed_pods") -
                              subject_mean(subject, ranking->best, "disturbed_pods");

    /* Each node that is launched brings its DaemonSets' pods. */
    if (evictions_spared > 0 && subject->comparison->victims_skew_means)
        return subject_mean(subject, ranking->best, "pods_waiting") >
               subject_mean(subject, ranking->worst, "pods_waiting");
    return best + fmax(victims_spared, 0) < (1 - NEGLIGIBLE_SHARE) * worst;
}

/* A variant that cannot be told from the best, other than the worst; or ALL_VARIANTS. */
static size_t find_rival(const struct subject *subject, const struct ranking *ranking)
{
    double best = subject_mean(subject, ranking->best, ranking->figure);

    for (size_t i = 0; i < subject->variants; i++) {
        if (i == ranking->best || i == ranking->worst || i == ranking->ideal ||
            !competes(subject, i, ranking->figure))
            continue;
        if (subject_mean(subject, i, ranking->figure) <= best * (1 + NEGLIGIBLE_SHARE) ||
            lead_over(subject, ranking, i).verdict == VERDICT_NOISE)
            return i;
    }
    return ALL_VARIANTS;
}

static const char *describe_ranking(const struct subject *subject, const struct ranking *ranking)
{
    struct difference difference = lead_over(subject, ranking, ranking->worst);
    enum unit unit = figure_named(ranking->figure).unit;
    struct text detail = {0};

    text_printf(&detail, "%s under %s", figure_in_words(subject, ranking->best, ranking->figure),
                NAME(ranking->best));
    for (size_t i = 0; i < (subject->variants > MOST_VARIANTS_NAMED ? 1 : subject->variants); i++) {
        if (i != ranking->best && i != ranking->worst && i != ranking->ideal &&
            competes(subject, i, ranking->figure))
            text_printf(&detail, ", %s under %s", figure_in_words(subject, i, ranking->figure),
                        NAME(i));
    }
    if (ranking->worst != ranking->best)
        text_printf(&detail, " and %s under %s",
                    figure_in_words(subject, ranking->worst, ranking->figure),
                    NAME(ranking->worst));
    text_append(&detail, ".");
    if (ranking->ideal != ALL_VARIANTS)
        text_printf(&detail, " Ideal requeueing gives %s.",
                    figure_in_words(subject, ranking->ideal, ranking->figure));
    if (best_binds_fewer(subject, ranking))
        text_printf(&detail, " But %s binds fewer pods: %s against %s.", NAME(ranking->best),
                    figure_in_words(subject, ranking->best, "pods_bound"),
                    figure_in_words(subject, ranking->worst, "pods_bound"));
    if (difference.change.low < difference.change.high) {
        text_printf(&detail, " With 95%% confidence, %s differs from %s by ", NAME(ranking->best),
                    NAME(ranking->worst));
        format_change(&detail, unit, difference.change.low);
        text_append(&detail, " to ");
        format_change(&detail, unit, difference.change.high);
        text_append(&detail, ".");
    }

    detail.items[0] = (char)toupper((unsigned char)detail.items[0]);

    const char *kept = WORDS("%s", detail.items);

    text_free(&detail);
    return kept;
}

/* By the total `name`, of which less is better. It adds nothing unless two variants compete. */
static void find_winner(const struct subject *subject, const char *name, struct ranking_words words)
{
    struct ranking ranking = ranking_for(subject, name);

    if (ranking.entrants < 2)
        return;

    size_t rival = find_rival(subject, &ranking);
    const char *best = NAME(ranking.best);
    const char *lead = WORDS("%s below %s", SHARE(ranking.gain), NAME(ranking.worst));
    const char *which = ranking.entrants + (ranking.ideal != ALL_VARIANTS) < subject->variants
                            ? "The variants that compete"
                            : "The variants";
    struct finding finding = {SEVERITY_FACT, .cause = describe_ranking(subject, &ranking),
                              .section = words.section};

    if (ranking.gain == 0) {
        finding.headline = WORDS("%s do not differ in %s.", which, words.measure);
    } else if (ranking.gain < NEGLIGIBLE_SHARE) {
        finding.headline = WORDS("%s are within %.0f%% of each other in %s.", which,
                                 100 * NEGLIGIBLE_SHARE, words.measure);
    } else if (lead_over(subject, &ranking, ranking.worst).verdict == VERDICT_NOISE) {
        finding.headline = WORDS("The lead of %s on %s is within the noise.", best, words.measure);
        finding.section = "intervals";
    } else if (best_binds_fewer(subject, &ranking)) {
        finding.headline =
            WORDS("No variant wins on %s: the lowest binds fewer pods.", words.measure);
    } else {
        finding.severity = SEVERITY_GOOD;
        finding.subject = subject_variant_name(subject, ranking.best);
        finding.headline = rival == ALL_VARIANTS ? WORDS("%s %s: %s.", best, words.superior, lead)
                                                 : WORDS("%s and %s do best on %s: %s.", best,
                                                         NAME(rival), words.measure, lead);
    }
    document_add_finding(subject->document, finding);
}

/* Latency leaves out the pods that were never bound, so it decides only if there are none. */
void find_winners(const struct subject *subject)
{
    bool all_were_bound = worst_in(subject, "pods_waiting") == ALL_VARIANTS &&
                          worst_in(subject, "pods_abandoned") == ALL_VARIANTS;

    if (subject_mean(subject, 0, "node_cost") > 0)
        find_winner(subject, "node_cost", (struct ranking_words){"cost", "cost", "costs least"});
    if (subject->comparison->victims_skew_means)
        find_winner(subject, "wait_total_ns",
                    (struct ranking_words){"latency", "summed wait", "has the least summed wait"});
    else if (all_were_bound && rank_variants(subject, "pods_bound", true).gain == 0)
        find_winner(
            subject, "latency_mean_ns",
            (struct ranking_words){"latency", "mean latency", "has the lowest mean latency"});
    else
        find_winner(subject, "wait_mean_ns",
                    (struct ranking_words){"latency", "mean wait", "has the shortest mean wait"});
    find_winner(subject, "failed_attempts",
                (struct ranking_words){"requeues", "failed attempts", "fails the fewest attempts"});
    find_winner(subject, "drain_ns",
                (struct ranking_words){"drains", "time to drain", "takes the least time to drain"});
}
