/* Kueue's queues: where jobs wait for quota, and where quota was given in vain. */
#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"

static void suggest_why_of_job(const struct subject *subject, sqlite3_stmt *row,
                               struct finding *finding)
{
    finding->command =
        subject_why_command(subject, row_text(row, "job"), row_integer(row, "run_id"), 0);
}

static void describe_line(const struct subject *subject, sqlite3_stmt *row, struct finding *finding)
{
    double jobs = row_real(row, "most");

    finding->subject = WORDS("ClusterQueue/%s", row_text(row, "label"));
    finding->headline =
        WORDS("%s%s still waited in ClusterQueue %s at the end%s.",
              row_integer(row, "varies") ? "Up to " : "", counted(subject, jobs, "job"),
              row_text(row, "label"), in_runs_of(subject, row));
    finding->cause = WORDS("%s %s had waited %s: %s.", row_text(row, "kind"), row_text(row, "job"),
                           DURATION(row_real(row, "wait_ns")), row_text(row, "cause"));
    suggest_why_of_job(subject, row, finding);
}

static void describe_timeouts(const struct subject *subject, sqlite3_stmt *row,
                              struct finding *finding)
{
    finding->subject = WORDS("ClusterQueue/%s", row_text(row, "label"));
    finding->headline =
        WORDS("ClusterQueue %s admitted %s whose pods were not ready in time%s%s.",
              row_text(row, "label"), counted(subject, row_real(row, "most"), "job"), at_worst(row),
              in_runs_of(subject, row));
    finding->cause = WORDS(
        "Kueue counts quota, not nodes, so it admits pods that fit on none. They keep other "
        "jobs waiting until waitForPodsReady evicts them, as it did %s %s %s.",
        row_text(row, "kind"), row_text(row, "job"),
        row_integer(row, "times") > 1 ? counted(subject, row_real(row, "times"), "time") : "once");
    suggest_why_of_job(subject, row, finding);
}

void find_queue_trouble(const struct subject *subject)
{
    static const struct finding_kind kinds[] = {
        {"lines_for_quota", false, SEVERITY_PROBLEM, "kueue", describe_line,
         "ClusterQueues in which jobs still waited", "holds", "pods_held"},
        {"queue_timeouts", false, SEVERITY_WARNING, "kueue", describe_timeouts,
         "ClusterQueues whose jobs were not ready in time", "admissions", "queue_timeouts"},
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        add_findings_of_kind(subject, &kinds[i]);
}

void find_longest_wait_for_quota(const struct subject *subject)
{
    if (worst_in(subject, "queue_wait_mean_ns") == ALL_VARIANTS)
        return;
    FOR_FIRST_RESULT (slowest, subject, "wait_in_queues", 0, NULL_CELL) {
        const char *queue = WORDS("%s", row_text(slowest, "queue"));
        const char *others = "";

        for (size_t variant = 1; variant < subject->charted; variant++) {
            FOR_FIRST_RESULT (row, subject, "wait_in_queues", variant, TEXT_CELL(queue))
                others = WORDS("%s, %s%s", others, DURATION(row_real(row, "mean_ns")),
                               under(subject, variant));
        }
        ADD_FINDING(SEVERITY_FACT, WORDS("ClusterQueue/%s", queue),
                    WORDS("Jobs waited longest for quota in ClusterQueue %s: on average %s%s%s.",
                          queue, DURATION(row_real(slowest, "mean_ns")), under(subject, 0), others),
                    "That counts the jobs that were admitted.", .section = "kueue");
    }
}
