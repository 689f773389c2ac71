#include "results/report/ranking.h"

#include <ctype.h>
#include <math.h>

#include "results/report/phrases.h"

enum { MOST_VARIANTS_NAMED = 4 };

/* Differences of a smaller share are not worth naming a winner for. */
#define NEGLIGIBLE_SHARE 0.01

/* The best and the worst variant by a figure of which less is better. */
struct ranking {
    const char *figure;
    size_t best;
    size_t worst;
    size_t ideal; /* a bound, which does not compete unless nothing else can; or ALL_VARIANTS */
    size_t entrants;
    double gain; /* of the best over the worst, as a share */
};

static struct ranking rank_variants(const struct subject *subject, const char *name,
                                    bool ideal_competes)
{
    struct ranking ranking = {name, .ideal = ALL_VARIANTS};
    double low = INFINITY;
    double high = -INFINITY;

    for (size_t variant = 0; variant < subject->variants; variant++) {
        double value = subject_mean(subject, variant, name);

        if (isnan(value))
            continue;
        if (!ideal_competes && has_policy(subject, variant, "ideal")) {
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

/*
 * Intervals are against the baseline: the best variant's, or the worst's if the baseline is best.
 */
static struct difference ranking_difference(const struct subject *subject,
                                            const struct ranking *ranking)
{
    const struct comparison *comparison = subject->comparison;

    return comparison_difference(
        comparison, &comparison->variants.items[ranking->best ? ranking->best : ranking->worst],
        run_set_measure(comparison->set, ranking->figure));
}

/* A variant that cannot be told from the best, other than the worst; or ALL_VARIANTS. */
static size_t find_rival(const struct subject *subject, const struct ranking *ranking)
{
    double best = subject_mean(subject, ranking->best, ranking->figure);

    for (size_t i = 0; i < subject->variants; i++) {
        struct ranking pair = {ranking->figure, ranking->best, i};
        bool has_interval = i == 0 || ranking->best == 0;

        if (i == ranking->best || i == ranking->worst || i == ranking->ideal)
            continue;
        if (subject_mean(subject, i, ranking->figure) <= best * (1 + NEGLIGIBLE_SHARE) ||
            (has_interval && ranking_difference(subject, &pair).verdict == VERDICT_NOISE))
            return i;
    }
    return ALL_VARIANTS;
}

static const char *describe_ranking(const struct subject *subject, const struct ranking *ranking)
{
    struct difference difference = ranking_difference(subject, ranking);
    enum unit unit = figure_named(ranking->figure).unit;
    struct text detail = {0};

    text_printf(&detail, "%s under %s", figure_in_words(subject, ranking->best, ranking->figure),
                NAME(ranking->best));
    for (size_t i = 0; i < (subject->variants > MOST_VARIANTS_NAMED ? 1 : subject->variants); i++) {
        if (i != ranking->best && i != ranking->worst && i != ranking->ideal)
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
    if (!subject->comparison->victims_skew_means &&
        subject_mean(subject, ranking->best, "pods_bound") <
            (1 - NEGLIGIBLE_SHARE) * subject_mean(subject, ranking->worst, "pods_bound"))
        text_printf(&detail, " But %s binds fewer pods: %s against %s.", NAME(ranking->best),
                    figure_in_words(subject, ranking->best, "pods_bound"),
                    figure_in_words(subject, ranking->worst, "pods_bound"));
    if (!isnan(difference.change.low) && difference.verdict != VERDICT_IDENTICAL) {
        text_printf(&detail, " With 95%% confidence, %s differs from the baseline by ",
                    NAME(ranking->best ? ranking->best : ranking->worst));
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

void find_winner(const struct subject *subject, const char *name, struct ranking_words words)
{
    struct ranking ranking = ranking_for(subject, name);

    if (ranking.entrants < 2)
        return;

    size_t rival = find_rival(subject, &ranking);
    bool is_noise = ranking_difference(subject, &ranking).verdict == VERDICT_NOISE;
    const char *detail = describe_ranking(subject, &ranking);

    if (ranking.gain == 0)
        add_finding(subject, words.section, TONE_PLAIN,
                    WORDS("The variants do not differ in %s.", words.measure), detail);
    else if (ranking.gain < NEGLIGIBLE_SHARE)
        add_finding(subject, words.section, TONE_PLAIN,
                    WORDS("The variants are within %.0f%% of each other in %s.",
                          100 * NEGLIGIBLE_SHARE, words.measure),
                    detail);
    else if (is_noise)
        add_finding(
            subject, "intervals", TONE_PLAIN,
            WORDS("The lead of %s on %s is within the noise.", NAME(ranking.best), words.measure),
            detail);
    else if (rival != ALL_VARIANTS)
        add_finding(subject, words.section, TONE_GOOD,
                    WORDS("%s and %s do best on %s: %s below %s.", NAME(ranking.best), NAME(rival),
                          words.measure, SHARE(ranking.gain), NAME(ranking.worst)),
                    detail);
    else
        add_finding(subject, words.section, TONE_GOOD,
                    WORDS("%s %s: %s below %s.", NAME(ranking.best), words.superior,
                          SHARE(ranking.gain), NAME(ranking.worst)),
                    detail);
}

/* Latency leaves out pods that were never bound, which would flatter a variant that binds fewer. */
void find_winners(const struct subject *subject)
{
    bool all_bind_as_many = rank_variants(subject, "pods_bound", true).gain == 0;

    if (subject->comparison->victims_skew_means)
        find_winner(subject, "wait_total_ns",
                    (struct ranking_words){"latency", "summed wait", "has the least summed wait"});
    else if (all_bind_as_many)
        find_winner(
            subject, "latency_mean_ns",
            (struct ranking_words){"latency", "mean latency", "has the lowest mean latency"});
    else
        find_winner(subject, "wait_mean_ns",
                    (struct ranking_words){"latency", "mean wait", "has the shortest mean wait"});
    find_winner(subject, "failed_attempts",
                (struct ranking_words){"requeues", "failed attempts", "fails the fewest attempts"});
}
