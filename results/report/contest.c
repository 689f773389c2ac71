#include "results/report/contest.h"

#include <ctype.h>
#include <math.h>

#include "results/report/phrases.h"

enum { MOST_VARIANTS_NAMED = 4 };

/* Differences of a smaller share are not worth naming a winner for. */
#define NEGLIGIBLE_SHARE 0.01

/* The best and the worst variant by a figure of which less is better. */
struct contest {
    const char *figure;
    size_t best;
    size_t worst;
    size_t ideal; /* a bound, which does not compete unless nothing else can; or ALL_VARIANTS */
    size_t entrants;
    double gain; /* of the best over the worst, as a share */
};

static struct contest hold_contest(const struct subject *subject, const char *name,
                                   bool ideal_competes)
{
    struct contest contest = {name, .ideal = ALL_VARIANTS};
    double low = INFINITY;
    double high = -INFINITY;

    for (size_t variant = 0; variant < subject->variants; variant++) {
        double value = subject_mean(subject, variant, name);

        if (isnan(value))
            continue;
        if (!ideal_competes && has_policy(subject, variant, "ideal")) {
            contest.ideal = variant;
            continue;
        }
        contest.entrants++;
        contest.best = value < low ? variant : contest.best;
        contest.worst = value > high ? variant : contest.worst;
        low = fmin(low, value);
        high = fmax(high, value);
    }
    contest.gain = high > 0 ? 1 - low / high : 0;
    return contest;
}

static struct contest contest_for(const struct subject *subject, const char *name)
{
    struct contest contest = hold_contest(subject, name, false);

    return contest.entrants > 1 ? contest : hold_contest(subject, name, true);
}

/*
 * Intervals are against the baseline: the best variant's, or the worst's if the baseline is best.
 */
static struct difference contest_difference(const struct subject *subject,
                                            const struct contest *contest)
{
    const struct comparison *comparison = subject->comparison;

    return comparison_difference(
        comparison, &comparison->variants.items[contest->best ? contest->best : contest->worst],
        run_set_measure(comparison->set, contest->figure));
}

/* A variant that cannot be told from the best, other than the worst; or ALL_VARIANTS. */
static size_t find_rival(const struct subject *subject, const struct contest *contest)
{
    double best = subject_mean(subject, contest->best, contest->figure);

    for (size_t i = 0; i < subject->variants; i++) {
        struct contest pair = {contest->figure, contest->best, i};
        bool has_interval = i == 0 || contest->best == 0;

        if (i == contest->best || i == contest->worst || i == contest->ideal)
            continue;
        if (subject_mean(subject, i, contest->figure) <= best * (1 + NEGLIGIBLE_SHARE) ||
            (has_interval && contest_difference(subject, &pair).verdict == VERDICT_NOISE))
            return i;
    }
    return ALL_VARIANTS;
}

static const char *describe_contest(const struct subject *subject, const struct contest *contest)
{
    struct difference difference = contest_difference(subject, contest);
    enum unit unit = figure_named(contest->figure).unit;
    struct text detail = {0};

    text_printf(&detail, "%s under %s", figure_in_words(subject, contest->best, contest->figure),
                NAME(contest->best));
    for (size_t i = 0; i < (subject->variants > MOST_VARIANTS_NAMED ? 1 : subject->variants); i++) {
        if (i != contest->best && i != contest->worst && i != contest->ideal)
            text_printf(&detail, ", %s under %s", figure_in_words(subject, i, contest->figure),
                        NAME(i));
    }
    if (contest->worst != contest->best)
        text_printf(&detail, " and %s under %s",
                    figure_in_words(subject, contest->worst, contest->figure),
                    NAME(contest->worst));
    text_append(&detail, ".");
    if (contest->ideal != ALL_VARIANTS)
        text_printf(&detail, " Ideal requeueing gives %s.",
                    figure_in_words(subject, contest->ideal, contest->figure));
    if (!subject->comparison->victims_skew_means &&
        subject_mean(subject, contest->best, "pods_bound") <
            (1 - NEGLIGIBLE_SHARE) * subject_mean(subject, contest->worst, "pods_bound"))
        text_printf(&detail, " But %s binds fewer pods: %s against %s.", NAME(contest->best),
                    figure_in_words(subject, contest->best, "pods_bound"),
                    figure_in_words(subject, contest->worst, "pods_bound"));
    if (!isnan(difference.change.low) && difference.verdict != VERDICT_IDENTICAL) {
        text_printf(&detail, " With 95%% confidence, %s differs from the baseline by ",
                    NAME(contest->best ? contest->best : contest->worst));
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

void find_winner(const struct subject *subject, const char *name, struct contest_words words)
{
    struct contest contest = contest_for(subject, name);

    if (contest.entrants < 2)
        return;

    size_t rival = find_rival(subject, &contest);
    bool is_noise = contest_difference(subject, &contest).verdict == VERDICT_NOISE;
    const char *detail = describe_contest(subject, &contest);

    if (contest.gain == 0)
        add_finding(subject, words.section, TONE_PLAIN,
                    WORDS("The variants do not differ in %s.", words.measure), detail);
    else if (contest.gain < NEGLIGIBLE_SHARE)
        add_finding(subject, words.section, TONE_PLAIN,
                    WORDS("The variants are within %.0f%% of each other in %s.",
                          100 * NEGLIGIBLE_SHARE, words.measure),
                    detail);
    else if (is_noise)
        add_finding(
            subject, "intervals", TONE_PLAIN,
            WORDS("The lead of %s on %s is within the noise.", NAME(contest.best), words.measure),
            detail);
    else if (rival != ALL_VARIANTS)
        add_finding(subject, words.section, TONE_GOOD,
                    WORDS("%s and %s do best on %s: %s below %s.", NAME(contest.best), NAME(rival),
                          words.measure, SHARE(contest.gain), NAME(contest.worst)),
                    detail);
    else
        add_finding(subject, words.section, TONE_GOOD,
                    WORDS("%s %s: %s below %s.", NAME(contest.best), words.superior,
                          SHARE(contest.gain), NAME(contest.worst)),
                    detail);
}

/* Latency leaves out pods that were never bound, which would flatter a variant that binds fewer. */
void find_winners(const struct subject *subject)
{
    bool all_bind_as_many = hold_contest(subject, "pods_bound", true).gain == 0;

    if (subject->comparison->victims_skew_means)
        find_winner(subject, "wait_total_ns",
                    (struct contest_words){"latency", "summed wait", "has the least summed wait"});
    else if (all_bind_as_many)
        find_winner(
            subject, "latency_mean_ns",
            (struct contest_words){"latency", "mean latency", "has the lowest mean latency"});
    else
        find_winner(subject, "wait_mean_ns",
                    (struct contest_words){"latency", "mean wait", "has the shortest mean wait"});
    find_winner(subject, "failed_attempts",
                (struct contest_words){"requeues", "failed attempts", "fails the fewest attempts"});
}
