#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"

static const char *name_workload(const struct subject *subject, sqlite3_stmt *row,
                                 struct finding *finding)
{
    finding->subject = WORDS("%s/%s", row_text(row, "kind"), row_text(row, "label"));
    return WORDS("%s %s", row_text(row, "kind"), row_text(row, "label"));
}

static const char *describe_lingering_pod(const struct subject *subject, int64_t run_id,
                                          const char *workload, struct finding *finding)
{
    const char *cause = "";

    FOR_FIRST_OF_RUN (row, subject, "lingering_of_workload", run_id, TEXT_CELL(workload)) {
        cause = WORDS(
            "%s is still terminating on %s, and a StatefulSet waits until such a pod is gone.",
            row_text(row, "pod"), row_text(row, "node"));
        finding->next_step =
            "If that node is down, delete it, or taint it node.kubernetes.io/out-of-service.";
        suggest_why(subject, row, finding);
    }
    return cause;
}

/* Its pods wait for a node, or admission refuses them, or else they have nodes and are not Ready.
 */
static void explain_shortage(const struct subject *subject, sqlite3_stmt *workload,
                             struct finding *finding)
{
    int64_t run_id = row_integer(workload, "run_id");
    struct text key = {0};
    const char *cause = "";

    text_printf(&key, "%s/%s", row_text(workload, "kind"), row_text(workload, "label"));
    FOR_FIRST_OF_RUN (row, subject, "hold_of_workload", run_id, TEXT_CELL(key.items))
        cause = WORDS("Its pods are not admitted: %s. ", row_text(row, "cause"));
    FOR_FIRST_OF_RUN (row, subject, "waiters_of_workload", run_id, TEXT_CELL(key.items)) {
        cause = WORDS("%s%s", cause, describe_waiter(subject, row));
        suggest_why(subject, row, finding);
    }
    if (!*cause)
        cause = describe_lingering_pod(subject, run_id, key.items, finding);
    if (!*cause && row_integer(workload, "ready") == 0) {
        FOR_FIRST_OF_RUN (row, subject, "placed_of_workload", run_id, TEXT_CELL(key.items))
            cause = WORDS("%s has a node, %s, but is not Ready there.", row_text(row, "pod"),
                          row_text(row, "node"));
    }
    if (!*cause && subject_count(subject, "summary_run_count") == 0)
        cause = "None of its pods waits for a node: the missing ones are not Ready where they are, "
                "or were not made.";
    finding->cause = cause;
    text_free(&key);
}

static void describe_shortage(const struct subject *subject, sqlite3_stmt *row,
                              struct finding *finding)
{
    double since_ns = row_real(row, "short_since_ns");

    finding->headline =
        WORDS("%s is %s%s: %s of %s Ready at the end%s%s.", name_workload(subject, row, finding),
              finding->severity == SEVERITY_CRITICAL ? "down" : "left short",
              in_runs_of(subject, row), NUMBER(row_real(row, "ready")),
              counted(subject, row_real(row, "desired"), "pod"), at_worst(row),
              since_ns > 0 ? WORDS(", and short for the last %s",
                                   DURATION(row_real(row, "sim_ns") - since_ns))
                           : "");
    explain_shortage(subject, row, finding);
}

static void describe_hold(const struct subject *subject, sqlite3_stmt *row, struct finding *finding)
{
    finding->headline = WORDS("%s was never admitted%s, and lacks %s%s.",
                              name_workload(subject, row, finding), in_runs_of(subject, row),
                              counted(subject, row_real(row, "most"), "pod"), at_worst(row));
    finding->cause = WORDS("What holds it: %s.", row_text(row, "cause"));
}

static void describe_outage(const struct subject *subject, sqlite3_stmt *row,
                            struct finding *finding)
{
    double down_ns = row_real(row, "longest_ns");

    finding->headline =
        WORDS("%s had no Ready pod for %s%s%s.", name_workload(subject, row, finding),
              down_ns > 0 ? DURATION(down_ns) : "a while", at_worst(row), in_runs_of(subject, row));
    finding->cause = row_integer(row, "lowest_desired") > 1
                         ? WORDS("At %s all %s of its pods were gone or not Ready at once.",
                                 DURATION(row_real(row, "lowest_at_ns")),
                                 NUMBER(row_real(row, "lowest_desired")))
                         : WORDS("It has one replica, and lost it at %s.",
                                 DURATION(row_real(row, "lowest_at_ns")));
    if (row_integer(row, "ready") == 0 && !row_is_null(row, "short_since_ns"))
        finding->cause = WORDS("%s It was not back when the run ended.", finding->cause);
}

void find_harmed_workloads(const struct subject *subject)
{
    static const struct finding_kind kinds[] = {
        {"short_workloads", true, SEVERITY_CRITICAL, "drains", describe_shortage,
         "Workloads that are down", "workloads", "workloads_short"},
        {"outages", true, SEVERITY_PROBLEM, "drains", describe_outage,
         "Workloads that had no Ready pod for a while", "workloads", "workloads_down"},
        {"short_workloads", false, SEVERITY_PROBLEM, "drains", describe_shortage,
         "Workloads left short", "workloads", "workloads_short"},
        {"held_workloads", false, SEVERITY_PROBLEM, "findings", describe_hold,
         "Workloads never admitted", "holds"},
        {"outages", false, SEVERITY_WARNING, "drains", describe_outage,
         "Workloads whose one pod was not Ready for a while", "workloads", "workloads_down"},
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        add_findings_of_kind(subject, &kinds[i]);
}

void find_degraded_workload(const struct subject *subject)
{
    FOR_FIRST_RESULT (row, subject, "most_degraded", ALL_VARIANTS, NULL_CELL) {
        struct finding finding = {SEVERITY_FACT, .section = "drains"};

        finding.headline = WORDS("Of the workloads that recovered, %s was degraded longest: %s%s.",
                                 name_workload(subject, row, &finding),
                                 DURATION(row_real(row, "degraded_ns")), in_run_of(subject, row));
        finding.cause =
            WORDS("It lost %s, and at its lowest %s of %s were Ready.",
                  counted(subject, row_real(row, "pods_disrupted"), "pod"),
                  NUMBER(row_real(row, "lowest_ready")), NUMBER(row_real(row, "lowest_desired")));
        document_add_finding(subject->document, finding);
    }
}
