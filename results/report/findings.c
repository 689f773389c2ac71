/* The sentences that open a report. Each rests on the totals, or on a sheet that it links to. */
#include <math.h>
#include <string.h>

#include "results/report/sections.h"

enum { MOST_WARNINGS = 3, MOST_PODS_NAMED = 2, MOST_VARIANTS_NAMED = 4 };

/* Differences of a smaller share are not worth naming a winner for. */
#define NEGLIGIBLE_SHARE 0.01

/* These use the variable `subject`. */
#define WORDS(...) document_printf(subject->document, __VA_ARGS__)
#define NAME(variant) WORDS("“%s”", subject_variant_name(subject, variant))
#define DURATION(value) document_value(subject->document, UNIT_NANOSECONDS, value)
#define NUMBER(value) document_value(subject->document, UNIT_NUMBER, value)
#define SHARE(value) document_value(subject->document, UNIT_FRACTION, value)

static void add(const struct subject *subject, const char *section, enum tone tone,
                const char *headline, const char *detail)
{
    vector_push(&subject->document->findings,
                (struct finding){section, tone, headline, detail + strspn(detail, " ")});
}

static const char *counted(const struct subject *subject, double count, const char *noun)
{
    return WORDS("%s %s%s", count == 0 ? "no" : NUMBER(count), noun, count == 1 ? "" : "s");
}

/* ` under NAME`, unless there is but one variant. */
static const char *under(const struct subject *subject, size_t variant)
{
    return subject->variants > 1 ? WORDS(" under %s", NAME(variant)) : "";
}

static const char *figure(const struct subject *subject, size_t variant, const char *name)
{
    enum unit unit = figure_named(name).unit;
    double mean = subject_mean(subject, variant, name);

    return mean == 0 && unit == UNIT_NUMBER ? "none"
                                            : document_value(subject->document, unit, mean);
}

/* A row of a sheet that has a row or more for each variant. `data` is NULL if there is none. */
struct row {
    const struct sheet *sheet;
    const struct datum *data;
};

static double number_in(struct row row, const char *column)
{
    return row.data[sheet_column(row.sheet, column)].number;
}

static const char *text_in(struct row row, const char *column)
{
    const char *text = row.data[sheet_column(row.sheet, column)].text;

    return text ? text : "";
}

static size_t variant_of(struct row row)
{
    return (size_t)number_in(row, "variant");
}

/* The row after `skipped` others of the variant, or of any for ALL_VARIANTS. */
static struct row nth_row(const struct subject *subject, const char *sheet, size_t variant,
                          size_t skipped)
{
    struct row row = {document_sheet(subject->document, sheet)};

    for (size_t i = 0; row.sheet && i < sheet_row_count(row.sheet); i++) {
        row.data = sheet_row(row.sheet, i);
        if ((variant == ALL_VARIANTS || variant_of(row) == variant) && skipped-- == 0)
            return row;
    }
    return (struct row){0};
}

/* The first row with the highest value above 0, among those that `counts` unless it is NULL. */
static struct row peak_row(const struct subject *subject, const char *sheet, const char *column,
                           bool (*counts)(const struct subject *subject, struct row row))
{
    struct row row = {document_sheet(subject->document, sheet)};
    struct row peak = {0};

    for (size_t i = 0; row.sheet && i < sheet_row_count(row.sheet); i++) {
        row.data = sheet_row(row.sheet, i);
        if (number_in(row, column) > (peak.data ? number_in(peak, column) : 0) &&
            (!counts || counts(subject, row)))
            peak = row;
    }
    return peak;
}

static bool has_policy(const struct subject *subject, size_t variant, const char *policy)
{
    return strcmp(subject->comparison->variants.items[variant].runs.items[0]->requeue, policy) == 0;
}

static void find_outcome(const struct subject *subject)
{
    double pods = subject_mean(subject, 0, "pods");
    double bound = subject_mean(subject, 0, "pods_bound");

    if (!(pods > 0))
        add(subject, "overview", TONE_PLAIN, "No pod needed scheduling.",
            "Every pod came with a node, or was created outside the measurement window.");
    else if (!(bound > 0))
        add(subject, "waits", TONE_BAD, WORDS("No pod was bound%s.", under(subject, 0)),
            WORDS("%s needed a node.", counted(subject, pods, "pod")));
    else
        add(subject, "latency", TONE_PLAIN,
            WORDS("%s of %s %s bound%s.", NUMBER(bound), counted(subject, pods, "pod"),
                  bound == 1 ? "was" : "were", under(subject, 0)),
            WORDS("Half of those took at most %s, 99%% at most %s, and the slowest %s.",
                  figure(subject, 0, "latency_p50_ns"), figure(subject, 0, "latency_p99_ns"),
                  figure(subject, 0, "latency_max_ns")));
}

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

/* Intervals are against the baseline: the best variant's, or the worst's if the baseline is best.
 */
static struct difference contest_difference(const struct subject *subject,
                                            const struct contest *contest)
{
    const struct comparison *comparison = subject->comparison;

    return comparison_difference(
        comparison, &comparison->variants.items[contest->best ? contest->best : contest->worst],
        run_set_measure(comparison->set, contest->figure));
}

static const char *describe_contest(const struct subject *subject, const struct contest *contest)
{
    struct difference difference = contest_difference(subject, contest);
    enum unit unit = figure_named(contest->figure).unit;
    struct text detail = {0};

    text_printf(&detail, "It is %s under %s", figure(subject, contest->best, contest->figure),
                NAME(contest->best));
    for (size_t i = 0; i < (subject->variants > MOST_VARIANTS_NAMED ? 1 : subject->variants); i++) {
        if (i != contest->best && i != contest->worst && i != contest->ideal)
            text_printf(&detail, ", %s under %s", figure(subject, i, contest->figure), NAME(i));
    }
    if (contest->worst != contest->best)
        text_printf(&detail, " and %s under %s", figure(subject, contest->worst, contest->figure),
                    NAME(contest->worst));
    text_append(&detail, ".");
    if (contest->ideal != ALL_VARIANTS)
        text_printf(&detail, " Ideal requeueing gives %s.",
                    figure(subject, contest->ideal, contest->figure));
    if (!isnan(difference.change.low) && difference.verdict != VERDICT_IDENTICAL) {
        text_printf(&detail, " The 95%% interval of %s less %s is ",
                    NAME(contest->best ? contest->best : contest->worst), NAME(0));
        format_change(&detail, unit, difference.change.low);
        text_append(&detail, " to ");
        format_change(&detail, unit, difference.change.high);
        text_append(&detail, ".");
    }

    const char *kept = WORDS("%s", detail.items);

    text_free(&detail);
    return kept;
}

struct contest_words {
    const char *section;
    const char *measure;  /* `mean latency` */
    const char *superior; /* what follows the winner's name */
};

static void find_winner(const struct subject *subject, const char *name, struct contest_words words)
{
    struct contest contest = contest_for(subject, name);

    if (contest.entrants < 2)
        return;

    bool is_noise = contest_difference(subject, &contest).verdict == VERDICT_NOISE;
    const char *detail = describe_contest(subject, &contest);

    if (contest.gain < NEGLIGIBLE_SHARE)
        add(subject, words.section, TONE_PLAIN,
            WORDS("The variants are within %.0f%% of each other in %s.", 100 * NEGLIGIBLE_SHARE,
                  words.measure),
            detail);
    else if (is_noise)
        add(subject, "intervals", TONE_PLAIN,
            WORDS("The lead of %s in %s is within the noise.", NAME(contest.best), words.measure),
            detail);
    else
        add(subject, words.section, TONE_GOOD,
            WORDS("%s %s: %s below %s.", NAME(contest.best), words.superior, SHARE(contest.gain),
                  NAME(contest.worst)),
            detail);
}

/* Latency leaves out pods that were never bound, which would flatter a variant that binds fewer. */
static void find_winners(const struct subject *subject)
{
    bool all_bind_as_many = hold_contest(subject, "pods_bound", true).gain == 0;

    if (all_bind_as_many)
        find_winner(
            subject, "latency_mean_ns",
            (struct contest_words){"latency", "mean latency", "has the lowest mean latency"});
    else
        find_winner(subject, "wait_mean_ns",
                    (struct contest_words){"latency", "mean wait", "has the shortest mean wait"});
    find_winner(subject, "failed_attempts",
                (struct contest_words){"requeues", "failed attempts", "fails the fewest attempts"});
}

static const char *cause_in(const struct subject *subject, struct row row)
{
    const char *plugin = text_in(row, "plugin");

    return WORDS("%s%s%s", plugin, *plugin ? " on " : "", text_in(row, "event"));
}

static bool is_hint(const struct subject *subject, struct row row)
{
    return number_in(row, "hint_calls") > 0 && has_policy(subject, variant_of(row), "hints");
}

static void find_worst_cause(const struct subject *subject)
{
    struct row hint = peak_row(subject, "requeues", "wasted", is_hint);
    struct row row = hint.data ? hint : peak_row(subject, "requeues", "wasted", NULL);

    if (!row.data)
        return;
    add(subject, "requeues", TONE_BAD,
        WORDS("The most wasteful %s is %s.", hint.data ? "hint" : "wake-up",
              cause_in(subject, row)),
        WORDS("It led to %s and %s%s, and it avoided %s.",
              counted(subject, number_in(row, "wasted"), "wasted attempt"),
              counted(subject, number_in(row, "useful"), "useful one"),
              under(subject, variant_of(row)),
              counted(subject, number_in(row, "avoided"), "requeue")));
}

static const char *name_stranded_pods(const struct subject *subject, size_t variant)
{
    const char *names = "";
    struct row row;

    for (size_t i = 0;
         i < MOST_PODS_NAMED && (row = nth_row(subject, "missed_wakeups", variant, i)).data; i++)
        names = WORDS("%s%s%s (%s)", names, i ? " and " : " Longest: ", text_in(row, "pod"),
                      DURATION(number_in(row, "delay_ns")));
    return WORDS("%s%s", names, *names ? "." : "");
}

static void find_missed_wakeups(const struct subject *subject)
{
    size_t worst = subject_extreme(subject, "missed_delay_ns", true);

    if (worst == ALL_VARIANTS)
        return;
    if (subject_mean(subject, worst, "missed_delay_ns") == 0)
        worst = subject_extreme(subject, "missed_wakeups", true);

    double missed = subject_mean(subject, worst, "missed_wakeups");
    struct row cause = nth_row(subject, "missed_by_cause", worst, 0);

    if (missed == 0) {
        add(subject, "missed", TONE_GOOD, "No wake-up was missed.",
            "The audit never found a pod left in the pool while it could be placed.");
        return;
    }
    add(subject, "missed", TONE_BAD,
        WORDS("Pods that could be placed were left waiting %s%s.",
              missed == 1 ? "once" : counted(subject, missed, "time"), under(subject, worst)),
        WORDS("The delays add up to %s. The periodic flush ended %s of them, and %s lasted to the "
              "end.%s%s",
              figure(subject, worst, "missed_delay_ns"),
              figure(subject, worst, "missed_until_flush"),
              figure(subject, worst, "missed_never_woken"),
              cause.data ? WORDS(" The main cause is the %s for %s.", text_in(cause, "dropped_by"),
                                 cause_in(subject, cause))
                         : "",
              name_stranded_pods(subject, worst)));
}

static void find_waiting_pods(const struct subject *subject)
{
    size_t worst = subject_extreme(subject, "pods_waiting", true);
    size_t best = subject_extreme(subject, "pods_waiting", false);
    double most = worst == ALL_VARIANTS ? 0 : subject_mean(subject, worst, "pods_waiting");

    if (!(most > 0))
        return;

    bool differs = subject_mean(subject, best, "pods_waiting") < most;
    struct row group = nth_row(subject, "never_bound", worst, 0);

    add(subject, "waits", TONE_CAUTION,
        WORDS("%s still waited at the end%s.", counted(subject, most, "pod"),
              differs || subject->variants == 1 ? under(subject, worst) : ", under every variant"),
        WORDS("%sLatency counts bound pods only.%s",
              differs ? WORDS("Under %s: %s. ", NAME(best), figure(subject, best, "pods_waiting"))
                      : "",
              group.data && *text_in(group, "rejectors")
                  ? WORDS(" Pods like %s were last rejected by %s.", text_in(group, "pod"),
                          text_in(group, "rejectors"))
                  : ""));
}

static void find_preemptions(const struct subject *subject)
{
    size_t worst = subject_extreme(subject, "victims", true);
    size_t best = subject_extreme(subject, "victims", false);
    double most = worst == ALL_VARIANTS ? 0 : subject_mean(subject, worst, "victims");
    struct row loop = peak_row(subject, "preemption_loops", "rounds", NULL);

    if (!(most > 0))
        return;
    add(subject, "preemptions", loop.data ? TONE_BAD : TONE_PLAIN,
        WORDS("Preemption took %s%s.", counted(subject, most, "victim"), under(subject, worst)),
        WORDS("They lost %s of work. Of them, %s went in vain and %s against a budget.%s%s",
              counted(subject, subject_mean(subject, worst, "lost_cpu_seconds"), "CPU second"),
              figure(subject, worst, "victims_in_vain"), figure(subject, worst, "budgets_broken"),
              best != worst
                  ? WORDS(" Under %s it took %s.", NAME(best), figure(subject, best, "victims"))
                  : "",
              loop.data
                  ? WORDS(" %s preempted in a loop of %s rounds%s.", text_in(loop, "preemptor"),
                          NUMBER(number_in(loop, "rounds")), under(subject, variant_of(loop)))
                  : ""));
}

static void find_drains(const struct subject *subject)
{
    size_t worst = subject_extreme(subject, "undrained_nodes", true);
    double undrained = worst == ALL_VARIANTS ? 0 : subject_mean(subject, worst, "undrained_nodes");
    struct row slowest = peak_row(subject, "drains", "duration_ns", NULL);
    struct row blocker = peak_row(subject, "drain_blockers", "blocked_ns", NULL);
    const char *detail =
        blocker.data ? WORDS("%s (%s) held up drains longest: %s%s.", text_in(blocker, "blocker"),
                             text_in(blocker, "kind"), DURATION(number_in(blocker, "blocked_ns")),
                             under(subject, variant_of(blocker)))
                     : "No budget or pod held up a drain.";

    find_winner(subject, "drain_ns",
                (struct contest_words){"drains", "time to drain", "takes the least time to drain"});
    if (undrained > 0)
        add(subject, "drains", TONE_BAD,
            WORDS("%s did not finish draining%s.", counted(subject, undrained, "node"),
                  under(subject, worst)),
            detail);
    else if (slowest.data)
        add(subject, "drains", TONE_PLAIN,
            WORDS("The slowest drain took %s: %s%s.", DURATION(number_in(slowest, "duration_ns")),
                  text_in(slowest, "node"), under(subject, variant_of(slowest))),
            detail);
}

static bool was_disrupted(const struct subject *subject, struct row row)
{
    (void)subject;
    return number_in(row, "pods_disrupted") > 0 && !isnan(number_in(row, "lowest_ready_share"));
}

static void find_availability(const struct subject *subject)
{
    struct row row = peak_row(subject, "workloads", "degraded_ns", was_disrupted);

    if (row.data)
        add(subject, "drains", TONE_CAUTION,
            WORDS("%s was degraded longest: %s%s.", text_in(row, "workload"),
                  DURATION(number_in(row, "degraded_ns")), under(subject, variant_of(row))),
            WORDS("It lost %s, and at its lowest %s of its pods were Ready.",
                  counted(subject, number_in(row, "pods_disrupted"), "pod"),
                  SHARE(number_in(row, "lowest_ready_share"))));
}

static void find_caveats(const struct subject *subject)
{
    const struct comparison *comparison = subject->comparison;
    int64_t unmodelled = subject_count(subject, "unmodelled_count");
    const char *caveats = "";

    for (size_t i = 0; i < MIN(comparison->warnings.count, MOST_WARNINGS); i++)
        caveats = WORDS("%s Note that %s.", caveats, comparison->warnings.items[i]);
    if (comparison->warnings.count > MOST_WARNINGS)
        caveats = WORDS("%s For further warnings, see schedsim compare.", caveats);
    if (subject->variants > 1 && subject->seeds == 1)
        caveats = WORDS("%s One seed allows no interval, so a difference may be noise.", caveats);
    if (!run_set_measure(comparison->set, "missed_wakeups"))
        caveats = WORDS("%s Without --audit, missed wake-ups were not looked for.", caveats);
    if (unmodelled)
        caveats = WORDS("%s The input has %s that real scheduling heeds and the model does not.",
                        caveats, counted(subject, (double)unmodelled, "feature"));
    if (*caveats)
        add(subject, "limits", TONE_CAUTION, "What these figures cannot tell.", caveats);
}

void add_findings(const struct subject *subject)
{
    find_winners(subject);
    if (subject->document->findings.count < 2)
        find_outcome(subject);
    find_worst_cause(subject);
    find_missed_wakeups(subject);
    find_waiting_pods(subject);
    find_preemptions(subject);
    find_drains(subject);
    find_availability(subject);
    find_caveats(subject);
}
