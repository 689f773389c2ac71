/* What happened at admission, which the scheduler never sees: holds, and Kueue's decisions. */
#include "results/timeline/timeline.h"

#include <string.h>

#define OF_THE_WORKLOAD " WHERE run_id = ?1 AND namespace = ?2 AND name = ?3"
#define OF_THE_POD " USING (run_id, namespace) WHERE run_id = ?1 AND uid = ?2"

// clang-format off
/* Follows the tables `held` and `admitted`. */
#define MOMENTS                                                                                   \
    " SELECT kind, from_ns AS at_ns, 1 AS rank, iif(refusals, 'refused', 'held') AS label,"       \
    " format('%d pod%s: %s', pods, iif(pods = 1, '', 's'), cause) AS text FROM held"              \
    " UNION ALL SELECT kind, ifnull(until_ns, sim_ns), 2,"                                        \
    " iif(until_ns IS NULL, 'run ends', outcome), iif(until_ns IS NULL, 'still waiting', '')"     \
    " FROM held JOIN runs USING (run_id) WHERE outcome != 'refused'"                              \
    " AND NOT (outcome = 'admitted' AND until_ns IN (SELECT admitted_ns FROM admitted))"          \
    " UNION ALL SELECT kind, max(admitted_ns, 0), 2, 'admitted',"                                 \
    " format('to ClusterQueue %s%s%s', queue, iif(flavors = '', '', ', with flavor ' || flavors),"\
    "  iif(borrowed, ', by borrowing', '')) FROM admitted"                                        \
    " UNION ALL SELECT kind, ifnull(evicted_ns, released_ns), 0,"                                 \
    " iif(evicted_ns IS NULL, outcome, 'evicted'), CASE outcome WHEN 'finished' THEN ''"          \
    "  WHEN 'preempted' THEN 'by Kueue, to free quota for ' || preempted_by"                      \
    "  WHEN 'timeout' THEN 'by Kueue, as its pods were not all ready in time'"                    \
    "  ELSE 'by Kueue: ' || outcome END"                                                          \
    " FROM admitted WHERE outcome != 'running' ORDER BY 2, 3"

static const char of_a_workload[] =
    "WITH held AS (SELECT * FROM holds" OF_THE_WORKLOAD "),"
    " admitted AS (SELECT * FROM admissions" OF_THE_WORKLOAD ")" MOMENTS;

/* A Job's pod comes after the Job's last hold; a gated pod is there throughout its own. */
static const char of_a_pod[] =
    "WITH held AS (SELECT h.* FROM pods AS p JOIN holds AS h" OF_THE_POD
    "  AND (uid IN (SELECT value FROM json_each(gated_uids))"
    "   OR h.kind = owner_kind AND h.name = owner_name AND until_ns <= created_ns)"
    "  ORDER BY from_ns DESC LIMIT 1),"
    " admitted AS (SELECT a.* FROM pods AS p JOIN admissions AS a" OF_THE_POD
    "  AND iif(kind = 'Pod', a.name = p.name,"
    "   a.name IN (owner_name, pod_group, (SELECT name FROM held)))"
    "  AND ifnull(admitted_ns < ended_ns, TRUE) AND ifnull(released_ns > created_ns, TRUE))" MOMENTS;
// clang-format on

static const char *add_moment(struct pod_timeline *timeline, sqlite3_stmt *row)
{
    int64_t at_ns = row_integer(row, "at_ns");
    const char *label = pod_timeline_printf(timeline, "%s", row_text(row, "label"));

    vector_push(&timeline->moments,
                (struct moment){MOMENT_HELD, at_ns, label,
                                pod_timeline_printf(timeline, "%s", row_text(row, "text")), 1,
                                at_ns, .order = (int64_t)timeline->moments.count});
    return label;
}

void pod_timeline_read_holds(struct pod_timeline *timeline, struct database *database,
                             struct cells pod)
{
    FOR_EACH_ROW (row, database, of_a_pod, pod) {
        const char *label = row_text(row, "label");

        /* The pod's own end tells these. */
        if (strcmp(label, "run ends") != 0 && strcmp(label, "finished") != 0)
            add_moment(timeline, row);
    }
}

void workload_timeline_read(struct pod_timeline *timeline, struct database *database,
                            int64_t run_id, const char *namespace, const char *name)
{
    FOR_EACH_ROW (row, database, of_a_workload,
                  CELLS(INTEGER_CELL(run_id), TEXT_CELL(namespace), TEXT_CELL(name))) {
        const char *label = add_moment(timeline, row);

        if (!timeline->pod) {
            timeline->pod = pod_timeline_printf(timeline, "%s/%s", namespace, name);
            timeline->description =
                pod_timeline_printf(timeline, "a %s, at admission", row_text(row, "kind"));
        }
        timeline->outcome = strcmp(label, "run ends") == 0 ? "waiting" : label;
    }
}
