#include <ctype.h>
#include <string.h>

#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"

static void explain_pending_pod(const struct subject *subject, sqlite3_stmt *drain,
                                struct finding *finding)
{
    FOR_FIRST_OF_RUN (row, subject, "last_refusal", row_integer(drain, "run_id"),
                      INTEGER_CELL(row_integer(drain, "uid")))
        finding->cause =
            WORDS("%s Of that pod, created at %s, the scheduler last said: %s", finding->cause,
                  DURATION(row_real(row, "created_ns")), row_text(row, "message"));
    suggest_why(subject, drain, finding);
}

static void describe_stuck_drain(const struct subject *subject, sqlite3_stmt *row,
                                 struct finding *finding)
{
    const char *outcome = row_text(row, "outcome");
    const char *reason = row_text(row, "reason");
    int64_t behind = row_integer(row, "behind");

    finding->subject = WORDS("Node/%s", row_text(row, "node"));
    finding->headline = WORDS(
        "The drain of node %s %s%s%s.", row_text(row, "node"),
        strcmp(outcome, "blocked") == 0  ? "is blocked"
        : strcmp(outcome, "failed") == 0 ? "failed"
                                         : "had not ended when the run did",
        in_runs_of(subject, row),
        behind ? WORDS(", and %s never got a turn", counted(subject, (double)behind, "node")) : "");
    finding->cause = *reason ? WORDS("%c%s.", toupper((unsigned char)*reason), reason + 1) : "";
    if (*row_text(row, "pod"))
        explain_pending_pod(subject, row, finding);
}

static void find_forced_removals(const struct subject *subject)
{
    size_t deleting = worst_in(subject, "drain_deletes");
    size_t mistaken = worst_in(subject, "wrong_pod_evictions");

    if (deleting != ALL_VARIANTS)
        ADD_FINDING(SEVERITY_WARNING, .section = "drains",
                    .headline = WORDS(
                        "Drains deleted %s without asking their budgets%s.",
                        counted(subject, subject_mean(subject, deleting, "drain_deletes"), "pod"),
                        under(subject, deleting)),
                    .cause = "A drain does so at its deadline, or when told not to evict.");
    if (mistaken != ALL_VARIANTS)
        ADD_FINDING(
            SEVERITY_WARNING, .section = "drains",
            .headline = WORDS(
                "Drains evicted %s that they did not mean%s.",
                counted(subject, subject_mean(subject, mistaken, "wrong_pod_evictions"), "pod"),
                under(subject, mistaken)),
            .cause = "Each was the replacement of the pod meant, and had its name.");
}

void find_stuck_drains(const struct subject *subject)
{
    static const struct finding_kind kinds[] = {
        {"stuck_drains", true, SEVERITY_PROBLEM, "drains", describe_stuck_drain,
         "Drains that are blocked or failed", "drains", "undrained_nodes"},
        {"stuck_drains", false, SEVERITY_WARNING, "drains", describe_stuck_drain,
         "Drains that had not ended", "drains", "undrained_nodes"},
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        add_findings_of_kind(subject, &kinds[i]);
    find_forced_removals(subject);
}

static const char *describe_slowest(const struct subject *subject, sqlite3_stmt *row)
{
    const char *node = row_text(row, "node");
    const char *time =
        WORDS("%s%s", DURATION(row_real(row, "duration_ns")), in_run_of(subject, row));
    double drained = subject_mean(subject, 0, "drained_nodes");

    if (worst_in(subject, "undrained_nodes") != ALL_VARIANTS)
        return WORDS("Of the drains that ended, %s took longest: %s.", node, time);
    if (subject->variants > 1)
        return WORDS("Every drain ended. %s took longest: %s.", node, time);
    if (drained == 1)
        return WORDS("Node %s was drained in %s.", node, time);
    return WORDS("Every drain ended: %s in %s. %s took longest: %s.",
                 counted(subject, drained, "node"), figure_in_words(subject, 0, "drain_ns"), node,
                 time);
}

void find_slowest_drain(const struct subject *subject)
{
    if (worst_in(subject, "drained_nodes") == ALL_VARIANTS)
        return;
    FOR_FIRST_RESULT (row, subject, "slowest_drain", ALL_VARIANTS, NULL_CELL) {
        ADD_FINDING(SEVERITY_FACT, WORDS("Node/%s", row_text(row, "node")),
                    describe_slowest(subject, row),
                    row_is_null(row, "blocker")
                        ? "No budget or pod held it up."
                        : WORDS("It was held up for %s, mostly by %s.",
                                DURATION(row_real(row, "blocked_ns")), row_text(row, "blocker")),
                    .section = "drains");
    }
}
