#include "results/report/findings/findings.h"

#include "core/base/clock.h"
#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"
#include "results/text/places.h"

/* A pod that is deleted sooner, as in a rollout, was not let down by the scheduler. */
#define LEAST_WAIT_IN_VAIN_NS (10 * SECOND_NS)

enum { MOST_WARNINGS = 3 };

extern const char report_findings_sql[];

/* A sentence on the place where the baseline's pods spent most of their wait. */
static const char *describe_wait(const struct subject *subject)
{
    const char *sentence = "";

    FOR_FIRST_RESULT (row, subject, "wait_by_place", 0, NULL_CELL) {
        enum place longest = 0;
        double sum_ns = 0;

        for (enum place place = 0; place < PLACE_COUNT; place++) {
            sum_ns += row_real(row, place_name(place));
            if (row_real(row, place_name(place)) > row_real(row, place_name(longest)))
                longest = place;
        }
        if (sum_ns > 0)
            sentence =
                WORDS(" For %s of its wait, a pod was %s.",
                      SHARE(row_real(row, place_name(longest)) / sum_ns), place_meaning(longest));
    }
    return sentence;
}

static void find_outcome(const struct subject *subject)
{
    double pods = subject_mean(subject, 0, "pods");
    double bound = subject_mean(subject, 0, "pods_bound");
    double waiting = subject_mean(subject, 0, "pods_waiting");
    bool rest_are_new = waiting > 0 && subject_mean(subject, 0, "pods_stuck") == 0 &&
                        subject_mean(subject, 0, "pods_abandoned") == 0;
    struct finding finding = {SEVERITY_FACT, .section = "latency"};

    if (!(pods > 0)) {
        finding.headline = "No pod needed scheduling.";
        finding.cause =
            "Every pod came with a node, or was created outside the measurement window.";
    } else if (!(bound > 0)) {
        finding.headline = WORDS("No pod was bound%s.", under(subject, 0));
        finding.cause = WORDS("%s needed a node.", counted(subject, pods, "pod"));
    } else {
        finding.headline =
            bound == pods
                ? WORDS("Every pod that needed a node got one%s: %s in all.", under(subject, 0),
                        NUMBER(pods))
                : WORDS("%s of %s %s bound%s.", NUMBER(bound), counted(subject, pods, "pod"),
                        bound == 1 ? "was" : "were", under(subject, 0));
        finding.cause =
            WORDS("Half of those took at most %s, 99%% at most %s, and the slowest %s.%s",
                  figure_in_words(subject, 0, "latency_p50_ns"),
                  figure_in_words(subject, 0, "latency_p99_ns"),
                  figure_in_words(subject, 0, "latency_max_ns"), describe_wait(subject));
    }
    if (rest_are_new)
        finding.headline =
            WORDS("%s Those that still waited had only just arrived.", finding.headline);
    document_add_finding(subject->document, finding);
}

static void find_caveats(const struct subject *subject)
{
    const struct comparison *comparison = subject->comparison;
    int64_t unmodelled = subject_count(subject, "unmodelled_count");
    const char *caveats = "";

    for (size_t i = 0; i < MIN(comparison->warnings.count, MOST_WARNINGS); i++)
        caveats = WORDS("%s Note that %s.", caveats, comparison->warnings.items[i]);
    if (comparison->warnings.count > MOST_WARNINGS)
        caveats = WORDS("%s For %zu more warnings, see schedsim compare.", caveats,
                        comparison->warnings.count - MOST_WARNINGS);
    if (subject->variants > 1 && subject->seeds == 1)
        caveats = WORDS("%s One seed allows no interval, so a difference may be noise.", caveats);
    if (!run_set_measure(comparison->set, "missed_wakeups"))
        caveats = WORDS("%s Without --audit, missed wake-ups were not looked for.", caveats);
    if (unmodelled)
        caveats = WORDS("%s The input has %s that real scheduling heeds and the model does not.",
                        caveats, counted(subject, (double)unmodelled, "feature"));
    if (*caveats)
        ADD_FINDING(SEVERITY_CAVEAT, .headline = "Read these figures with care.", .cause = caveats,
                    .section = "limits");
}

void add_findings(const struct subject *report)
{
    /* Among findings of one severity, this is the order. */
    static void (*const finders[])(const struct subject *subject) = {
        find_harmed_workloads,
        find_stuck_drains,
        find_queue_trouble,
        find_unplaced_pods,
        find_starvation,
        find_preemption_faults,
        find_missed_wakeups,
        find_variants_that_do_less,
        find_worse_figures,
        find_held_nodes,
        find_costs,
        find_winners,
        find_slowest_drain,
        find_longest_wait_for_quota,
        find_outcome,
        find_preemptions,
        find_degraded_workload,
        find_most_wasteful,
        find_caveats,
    };
    struct subject subject = *report;

    subject.queries = report_findings_sql;
    if (find_packing(&subject)) {
        find_caveats(&subject);
        return;
    }
    subject_keep_as_table(&subject, "waiters", INTEGER_CELL(LEAST_WAIT_IN_VAIN_NS));
    for (size_t i = 0; i < COUNT_OF(finders); i++)
        finders[i](&subject);
    database_execute(subject.database, "DROP TABLE temp.waiters", NO_CELLS);
}
