/* Findings on what the scheduler itself did: preemption, and the waking of pods. */
#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"

static void describe_loop(const struct subject *subject, sqlite3_stmt *row, struct finding *finding)
{
    finding->subject = WORDS("Pod/%s", row_text(row, "pod"));
    finding->headline =
        WORDS("%s was in a preemption loop%s: it took %s in %s rounds%s.", row_text(row, "pod"),
              in_runs_of(subject, row), counted(subject, row_real(row, "victims"), "victim"),
              NUMBER(row_real(row, "most")), at_worst(row));
    finding->cause = WORDS("Its last victim was %s, and it %s.", row_text(row, "last_victim"),
                           row_integer(row, "bound") ? "was bound in the end" : "was never bound");
    suggest_why(subject, row, finding);
}

void find_preemption_faults(const struct subject *subject)
{
    size_t worst = worst_in(subject, "budgets_broken");

    add_findings_of_kind(
        subject, &(struct finding_kind){"loops", false, SEVERITY_PROBLEM, "preemptions",
                                        describe_loop, "Pods in preemption loops",
                                        "preemption_loops", "preemption_loops", .described = 1});
    if (worst != ALL_VARIANTS)
        ADD_FINDING(SEVERITY_WARNING, .section = "preemptions",
                    .headline = WORDS(
                        "Preemption took %s against a PodDisruptionBudget%s.",
                        counted(subject, subject_mean(subject, worst, "budgets_broken"), "victim"),
                        under(subject, worst)),
                    .cause = "The scheduler prefers victims that break no budget, but takes others "
                             "if it finds none.");
}

void find_preemptions(const struct subject *subject)
{
    size_t worst = worst_in(subject, "victims");
    size_t best = subject_extreme(subject, "victims", false);

    if (worst == ALL_VARIANTS)
        return;
    ADD_FINDING(
        SEVERITY_FACT, .section = "preemptions",
        .headline = WORDS("Preemption took %s%s.",
                          counted(subject, subject_mean(subject, worst, "victims"), "victim"),
                          under(subject, worst)),
        .cause =
            WORDS("They lost %s of work. Of the victims, %s went in vain.%s",
                  counted(subject, subject_mean(subject, worst, "lost_cpu_seconds"), "CPU second"),
                  figure_in_words(subject, worst, "victims_in_vain"),
                  best != worst ? WORDS(" Under %s it took %s.", NAME(best),
                                        figure_in_words(subject, best, "victims"))
                                : ""));
}

static const char *waker_of(const struct subject *subject, sqlite3_stmt *row)
{
    const char *plugin = row_text(row, "plugin");

    return WORDS("%s%s%s", plugin, *plugin ? " on " : "", row_text(row, "event"));
}

static struct finding describe_misses(const struct subject *subject, size_t variant)
{
    double missed = subject_mean(subject, variant, "missed_wakeups");
    bool strands = subject_mean(subject, variant, "missed_until_flush") > 0 ||
                   subject_mean(subject, variant, "missed_never_woken") > 0;
    struct finding finding = {strands ? SEVERITY_PROBLEM : SEVERITY_WARNING, .section = "missed"};

    finding.headline =
        WORDS("Pods that could be placed were left waiting %s%s.",
              missed == 1 ? "once" : counted(subject, missed, "time"), under(subject, variant));
    finding.cause =
        WORDS("These missed wake-ups add up to %s. The periodic flush ended %s of them, "
              "and %s lasted to the end.",
              figure_in_words(subject, variant, "missed_delay_ns"),
              figure_in_words(subject, variant, "missed_until_flush"),
              figure_in_words(subject, variant, "missed_never_woken"));
    FOR_FIRST_RESULT (row, subject, "main_miss", variant, NULL_CELL) {
        finding.subject = WORDS("Pod/%s", row_text(row, "pod"));
        finding.cause = WORDS("%s The main cause is the %s of %s. Longest: %s (%s).", finding.cause,
                              row_text(row, "dropped_by"), waker_of(subject, row),
                              row_text(row, "pod"), DURATION(row_real(row, "delay_ns")));
        suggest_why(subject, row, &finding);
    }
    return finding;
}

void find_missed_wakeups(const struct subject *subject)
{
    size_t worst = worst_in(subject, "missed_delay_ns");
    size_t others = 0;

    if (worst == ALL_VARIANTS)
        worst = worst_in(subject, "missed_wakeups");
    if (worst == ALL_VARIANTS) {
        if (run_set_measure(subject->comparison->set, "missed_wakeups"))
            ADD_FINDING(SEVERITY_GOOD, .headline = "No wake-up was missed.", .section = "missed");
        return;
    }

    struct finding finding = describe_misses(subject, worst);

    for (size_t variant = 0; variant < subject->variants; variant++)
        others += variant != worst && subject_mean(subject, variant, "missed_wakeups") > 0;
    if (others)
        finding.cause = WORDS("%s Wake-ups were missed under %s too.", finding.cause,
                              counted(subject, (double)others, "other variant"));
    document_add_finding(subject->document, finding);
}

void find_most_wasteful(const struct subject *subject)
{
    struct finding finding = {SEVERITY_FACT, .section = "requeues"};
    bool is_hint = false;
    double most = 0;

    for (size_t variant = 0; variant < subject->detailed; variant++) {
        FOR_FIRST_RESULT (row, subject, "most_wasteful", variant, NULL_CELL) {
            int order = COMPARE(row_integer(row, "is_hint"), is_hint);

            if (order < 0 || (order == 0 && row_real(row, "wasted") <= most))
                continue;
            is_hint = row_integer(row, "is_hint");
            most = row_real(row, "wasted");
            finding.subject = waker_of(subject, row);
            finding.headline =
                WORDS("The most wasteful %s is %s.", is_hint ? "hint" : "wake-up", finding.subject);
            finding.cause = WORDS(
                "It led to %s of the %s wasted retries%s and to %s, and it avoided %s.",
                NUMBER(most), figure_in_words(subject, variant, "wasted_retries"),
                under(subject, variant), counted(subject, row_real(row, "useful"), "useful one"),
                counted(subject, row_real(row, "avoided"), "requeue"));
        }
    }
    if (finding.headline)
        document_add_finding(subject->document, finding);
}
