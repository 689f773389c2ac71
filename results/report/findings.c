/* The sentences that open a report. Each rests on the totals, or on a sheet that it links to. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "results/report/phrases.h"
#include "results/report/ranking.h"
#include "results/report/sections.h"
#include "results/text/places.h"

enum { MOST_WARNINGS = 3, MOST_PODS_NAMED = 2 };

/* A row of a sheet that has a row or more for each variant. `data` is NULL if there is none. */
struct row {
    const struct sheet *sheet;
    const struct datum *data;
};

static double number_in(struct row row, const char *column)
{
    assert(row.data);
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

/* A sentence on the place where the baseline's pods spent most of their wait. */
static const char *describe_wait(const struct subject *subject)
{
    struct row row = nth_row(subject, "wait_parts", 0, 0);
    enum place longest = 0;
    double sum_ns = 0;

    for (enum place place = 0; row.data && place < PLACE_COUNT; place++) {
        sum_ns += number_in(row, place_name(place));
        if (number_in(row, place_name(place)) > number_in(row, place_name(longest)))
            longest = place;
    }
    if (sum_ns == 0)
        return "";
    return WORDS(" Pods spent %s of their wait %s.",
                 SHARE(number_in(row, place_name(longest)) / sum_ns), place_meaning(longest));
}

static void find_outcome(const struct subject *subject)
{
    double pods = subject_mean(subject, 0, "pods");
    double bound = subject_mean(subject, 0, "pods_bound");

    if (!(pods > 0))
        add_finding(subject, "overview", TONE_PLAIN, "No pod needed scheduling.",
                    "Every pod came with a node, or was created outside the measurement window.");
    else if (!(bound > 0))
        add_finding(subject, "waits", TONE_BAD, WORDS("No pod was bound%s.", under(subject, 0)),
                    WORDS("%s needed a node.", counted(subject, pods, "pod")));
    else
        add_finding(subject, "latency", TONE_PLAIN,
                    WORDS("%s of %s %s bound%s.", NUMBER(bound), counted(subject, pods, "pod"),
                          bound == 1 ? "was" : "were", under(subject, 0)),
                    WORDS("Half of those took at most %s, 99%% at most %s, and the slowest %s.%s",
                          figure_in_words(subject, 0, "latency_p50_ns"),
                          figure_in_words(subject, 0, "latency_p99_ns"),
                          figure_in_words(subject, 0, "latency_max_ns"), describe_wait(subject)));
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
    add_finding(subject, "requeues", TONE_BAD,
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
        add_finding(subject, "missed", TONE_GOOD, "No wake-up was missed.",
                    "The audit never found a pod left in the pool while it could be placed.");
        return;
    }
    add_finding(
        subject, "missed", TONE_BAD,
        WORDS("Pods that could be placed were left waiting %s%s.",
              missed == 1 ? "once" : counted(subject, missed, "time"), under(subject, worst)),
        WORDS("The delays add up to %s. The periodic flush ended %s of them, and %s lasted to the "
              "end.%s%s",
              figure_in_words(subject, worst, "missed_delay_ns"),
              figure_in_words(subject, worst, "missed_until_flush"),
              figure_in_words(subject, worst, "missed_never_woken"),
              cause.data ? WORDS(" The main cause is the %s of %s.", text_in(cause, "dropped_by"),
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

    add_finding(
        subject, "waits", TONE_CAUTION,
        WORDS("%s still waited at the end%s.", counted(subject, most, "pod"),
              differs || subject->variants == 1 ? under(subject, worst) : ", under every variant"),
        WORDS("%sLatency counts bound pods only.%s",
              differs ? WORDS("Under %s: %s. ", NAME(best),
                              figure_in_words(subject, best, "pods_waiting"))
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
    add_finding(
        subject, "preemptions", loop.data ? TONE_BAD : TONE_PLAIN,
        WORDS("Preemption took %s%s.", counted(subject, most, "victim"), under(subject, worst)),
        WORDS("They lost %s of work. Of the victims, %s went in vain and %s against a budget.%s%s",
              counted(subject, subject_mean(subject, worst, "lost_cpu_seconds"), "CPU second"),
              figure_in_words(subject, worst, "victims_in_vain"),
              figure_in_words(subject, worst, "budgets_broken"),
              best != worst ? WORDS(" Under %s it took %s.", NAME(best),
                                    figure_in_words(subject, best, "victims"))
                            : "",
              loop.data
                  ? WORDS(" %s preempted in a loop of %s rounds%s.", text_in(loop, "preemptor"),
                          NUMBER(number_in(loop, "rounds")), under(subject, variant_of(loop)))
                  : ""));
}

/* The sheet lists a variant's unfinished drains first. */
static const char *describe_unfinished_drain(const struct subject *subject, size_t variant)
{
    struct row row = nth_row(subject, "drains", variant, 0);

    if (!row.data)
        return "";
    return WORDS("The outcome for %s is “%s”%s%s.", text_in(row, "node"), text_in(row, "outcome"),
                 *text_in(row, "reason") ? ": " : "", text_in(row, "reason"));
}

static void find_drains(const struct subject *subject)
{
    size_t worst = subject_extreme(subject, "undrained_nodes", true);
    double undrained = worst == ALL_VARIANTS ? 0 : subject_mean(subject, worst, "undrained_nodes");
    struct row slowest = peak_row(subject, "drains", "duration_ns", NULL);
    struct row blocker = peak_row(subject, "drain_blockers", "blocked_ns", NULL);
    const char *detail =
        blocker.data
            ? WORDS("%s (%s) held up drains longest: %s%s, summed over them.",
                    text_in(blocker, "blocker"), text_in(blocker, "kind"),
                    DURATION(number_in(blocker, "blocked_ns")), under(subject, variant_of(blocker)))
            : "No budget or pod held up a drain.";

    find_winner(subject, "drain_ns",
                (struct ranking_words){"drains", "time to drain", "takes the least time to drain"});
    if (undrained > 0)
        add_finding(subject, "drains", TONE_BAD,
                    WORDS("%s did not finish draining%s.", counted(subject, undrained, "node"),
                          under(subject, worst)),
                    WORDS("%s%s%s", describe_unfinished_drain(subject, worst),
                          blocker.data ? " " : "", blocker.data ? detail : ""));
    else if (slowest.data)
        add_finding(subject, "drains", TONE_PLAIN,
                    WORDS("The slowest drain took %s: %s%s.",
                          DURATION(number_in(slowest, "duration_ns")), text_in(slowest, "node"),
                          under(subject, variant_of(slowest))),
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
        add_finding(subject, "drains", TONE_CAUTION,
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
        add_finding(subject, "limits", TONE_CAUTION, "Read these figures with care.", caveats);
}

void add_findings(const struct subject *subject)
{
    find_winners(subject);
    /* Without a winner on waiting, what is left to say is where the time went. */
    if (subject->document->findings.count < 2 ||
        subject->document->findings.items[0].severity != SEVERITY_GOOD)
        find_outcome(subject);
    find_worst_cause(subject);
    find_missed_wakeups(subject);
    find_waiting_pods(subject);
    find_preemptions(subject);
    find_drains(subject);
    find_availability(subject);
    find_caveats(subject);
}
