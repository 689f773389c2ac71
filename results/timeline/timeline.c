#include "results/timeline/timeline.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_LINE_BYTES = 4096, MOST_PARALLELS = 16 };

#define OF_THE_POD " WHERE run_id = ?1 AND uid = ?2"

const char *pod_timeline_printf(struct pod_timeline *timeline, const char *format, ...)
{
    char line[MOST_LINE_BYTES];
    va_list values;

    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    return arena_copy_string(&timeline->arena, line, strlen(line));
}

static const char *keep(struct pod_timeline *timeline, sqlite3_stmt *row, const char *column)
{
    return pod_timeline_printf(timeline, "%s", row_text(row, column));
}

static struct moment *add(struct pod_timeline *timeline, enum moment_kind kind, int64_t at_ns,
                          const char *label, const char *text)
{
    vector_push(&timeline->moments, (struct moment){kind, at_ns, label, text, 1, at_ns,
                                                    .order = (int64_t)timeline->moments.count});
    return &timeline->moments.items[timeline->moments.count - 1];
}

static void read_pod(struct pod_timeline *timeline, struct database *database, struct cells pod)
{
    FOR_EACH_ROW (row, database,
                  "SELECT namespace || '/' || name AS pod,"
                  " format('priority %d, %dm CPU, %.0f MiB', priority, cpu_milli,"
                  "  memory_bytes / 1048576.0) || iif(gpus, format(', %d GPU', gpus), '')"
                  "  || iif(gpu_share, format(', %g of a GPU', gpu_share), '')"
                  "  || ifnull(', of ' || owner_kind || ' ' || owner_name, '')"
                  "  || ifnull(', in the group ' || pod_group, '') AS description,"
                  " iif(bound_ns IS NULL, fate, 'bound') AS outcome, * FROM pods" OF_THE_POD,
                  pod) {
        timeline->pod = keep(timeline, row, "pod");
        timeline->description = keep(timeline, row, "description");
        timeline->outcome = keep(timeline, row, "outcome");
        timeline->attempts = row_integer(row, "attempts");
        timeline->wait_ns = row_integer(row, "wait_ns");
        for (int place = 0; place < PLACE_COUNT; place++)
            timeline->parts_ns[place] =
                row_integer(row, pod_timeline_printf(timeline, "%s_ns", place_name(place)));
    }
}

/* Each query gives `at_ns`, `label` and `text`. */
static const struct source {
    enum moment_kind kind;
    const char *sql;
} sources[] = {
    {MOMENT_CREATED, "SELECT created_ns AS at_ns, 'created' AS label,"
                     " iif(preplaced, 'on ' || node, '') AS text FROM pods" OF_THE_POD},
    {MOMENT_BOUND,
     "SELECT bound_ns AS at_ns, 'bound' AS label,"
     " 'to ' || node AS text FROM pods" OF_THE_POD " AND bound_ns IS NOT NULL AND NOT preplaced"},
    {MOMENT_STARTED,
     "SELECT started_ns AS at_ns, 'started' AS label, '' AS text FROM pods" OF_THE_POD
     " AND started_ns >= created_ns"},
    {MOMENT_ENDED, "SELECT ifnull(ended_ns, sim_ns) AS at_ns,"
                   " iif(ended_ns IS NULL, 'run ends', 'ended') AS label,"
                   " iif(ended_ns IS NULL AND fate NOT IN ('waiting', 'running'),"
                   "  'still terminating: ', '') || fate AS text"
                   " FROM pods JOIN runs USING (run_id)" OF_THE_POD},
    {MOMENT_MISSED,
     "SELECT placeable_ns AS at_ns, 'MISSED' AS label,"
     " format('%s made it placeable, but the %s%s left it there %s',"
     "  event, dropped_by, iif(plugin = '', '', ' of ' || plugin), iif(woken_ns IS NULL, 'for "
     "good',"
     "  format('for %.3f s, until %s', (woken_ns - placeable_ns) / 1e9, woken_by))) AS text"
     " FROM missed_wakeups" OF_THE_POD},
    {MOMENT_PREEMPTION,
     "SELECT at_ns, iif(victim_uid = ?2, 'preempted', 'preempts') AS label,"
     " format('%s%s/%s (priority %d)%s%s', iif(victim_uid = ?2, 'by ', ''), namespace, name,"
     "  priority, ifnull(' on ' || p.node, ''), iif(breaks_budget, ', against a budget', '')) AS "
     "text"
     " FROM preemption_rows AS p CROSS JOIN pods ON pods.run_id = p.run_id"
     "  AND uid = iif(victim_uid = ?2, preemptor_uid, victim_uid)"
     " WHERE p.run_id = ?1 AND ?2 IN (preemptor_uid, victim_uid) ORDER BY p.rowid"},
    {MOMENT_EVICTION, "SELECT at_ns, 'eviction' AS label, format('%s with status %d%s',"
                      "  iif(status = 201, 'granted', 'refused'), status,"
                      "  ifnull((SELECT ', while ' || tool || ' drains ' || node FROM drains AS d"
                      "   WHERE d.run_id = ?1 AND d.node = e.node"
                      "   AND at_ns BETWEEN start_ns AND ifnull(end_ns, at_ns)), '')) AS text"
                      " FROM evictions AS e" OF_THE_POD " ORDER BY e.rowid"},
};

static void read_source(struct pod_timeline *timeline, const struct source *source,
                        struct database *database, struct cells pod)
{
    struct moment *last = NULL;

    FOR_EACH_ROW (row, database, source->sql, pod) {
        int64_t at_ns = row_integer(row, "at_ns");

        if (last && source->kind == MOMENT_EVICTION &&
            strcmp(last->text, row_text(row, "text")) == 0) {
            last->count++;
            last->last_ns = at_ns;
        } else {
            last = add(timeline, source->kind, at_ns, keep(timeline, row, "label"),
                       keep(timeline, row, "text"));
        }
    }
}

/* Skips alike are one moment for as long as the pod stays where it is, which is from `first`. */
static void add_skip(struct pod_timeline *timeline, size_t first, int64_t at_ns, const char *text)
{
    for (size_t i = first; i < timeline->moments.count; i++) {
        struct moment *skip = &timeline->moments.items[i];

        if (strcmp(skip->text, text) == 0) {
            skip->count++;
            skip->last_ns = at_ns;
            return;
        }
    }
    add(timeline, MOMENT_SKIP, at_ns, "not woken", pod_timeline_printf(timeline, "%s", text));
}

static bool is_asleep_in(const char *place)
{
    return strcmp(place, place_name(PLACE_POOL)) == 0 ||
           strcmp(place, place_name(PLACE_GATED)) == 0 ||
           strcmp(place, place_name(PLACE_VICTIMS)) == 0;
}

static void read_steps(struct pod_timeline *timeline, struct database *database, struct cells pod)
{
    size_t stay = timeline->moments.count;
    bool was_asleep = false;

    FOR_EACH_ROW (
        row, database,
        "SELECT at_ns, place, iif(place IS NULL,"
        " format('by %s: %s', event, CASE dropped_by"
        "  WHEN 'hint' THEN 'the hint of ' || plugin || ' said skip'"
        "  WHEN 'registration' THEN 'it is not an event that this pod waits for'"
        "  ELSE 'dropped by the ' || dropped_by || ifnull(' (' || plugin || ')', '') END),"
        " ifnull(event, '') || ifnull(' (' || plugin || ')', '')) AS text"
        " FROM step_rows JOIN cause_rows USING (run_id, cause_id)" OF_THE_POD " ORDER BY step",
        pod) {
        int64_t at_ns = row_integer(row, "at_ns");

        if (row_is_null(row, "place")) {
            add_skip(timeline, stay, at_ns, row_text(row, "text"));
            continue;
        }

        struct moment *move = add(timeline, MOMENT_MOVE, at_ns, keep(timeline, row, "place"),
                                  keep(timeline, row, "text"));

        if (was_asleep && !is_asleep_in(move->label) && *move->text)
            move->theme = move->text = pod_timeline_printf(timeline, "woken by %s", move->text);
        was_asleep = is_asleep_in(move->label);
        stay = timeline->moments.count;
    }
}

/* The move that began an attempt, searched from `*next` on; or else a new moment. */
static struct moment *moment_of_attempt(struct pod_timeline *timeline, size_t *next, size_t end,
                                        int64_t start_ns)
{
    while (*next < end) {
        struct moment *move = &timeline->moments.items[*next];

        if (move->at_ns > start_ns)
            break;
        ++*next;
        if (move->at_ns == start_ns && strcmp(move->label, place_name(PLACE_ATTEMPT)) == 0)
            return move;
    }
    return add(timeline, MOMENT_ATTEMPT, start_ns, place_name(PLACE_ATTEMPT), "");
}

/*
 * The timeline holds the steps so far, and nothing else. Without them, an attempt says what woke
 * it.
 */
static void read_attempts(struct pod_timeline *timeline, struct database *database,
                          struct cells pod)
{
    size_t steps = timeline->moments.count;
    size_t next = 0;

    FOR_EACH_ROW (
        row, database,
        "SELECT start_ns, number, CASE result WHEN 'scheduled' THEN 'chose ' || node"
        "  WHEN 'error' THEN 'ended with an error' || ifnull(': ' || message, '')"
        "  ELSE 'failed' || ifnull(' and nominated ' || nominated_node, '')"
        "   || ifnull(': ' || message, '') END AS outcome,"
        " ', woken by ' || woken_by_event || ifnull(' (' || woken_by_plugin || ')', '')"
        "  || ',' AS woken_by,"
        " iif(result != 'scheduled' AND nominated_node IS NULL,"
        "  ifnull('rejected by ' || replace(rejectors, ',', ', '), result), NULL) AS rejectors"
        " FROM attempts" OF_THE_POD " ORDER BY number",
        pod) {
        struct moment *moment =
            moment_of_attempt(timeline, &next, steps, row_integer(row, "start_ns"));

        moment->kind = MOMENT_ATTEMPT;
        moment->text =
            pod_timeline_printf(timeline, "#%s%s %s", row_text(row, "number"),
                                steps ? "" : row_text(row, "woken_by"), row_text(row, "outcome"));
        moment->theme = *row_text(row, "rejectors") ? keep(timeline, row, "rejectors") : NULL;
    }
}

/* Steps and attempts keep the order in which they were recorded. */
static int rank_of(const struct moment *moment)
{
    return moment->kind == MOMENT_SKIP || moment->kind == MOMENT_ATTEMPT ? MOMENT_MOVE
                                                                         : (int)moment->kind;
}

static int compare_moments(const void *a, const void *b)
{
    const struct moment *first = a;
    const struct moment *second = b;

    if (first->at_ns != second->at_ns)
        return COMPARE(first->at_ns, second->at_ns);
    if (rank_of(first) != rank_of(second))
        return COMPARE(rank_of(first), rank_of(second));
    return COMPARE(first->order, second->order);
}

void pod_timeline_read(struct pod_timeline *timeline, struct database *database, int64_t run_id,
                       int64_t uid)
{
    struct cells pod = CELLS(INTEGER_CELL(run_id), INTEGER_CELL(uid));

    timeline->uid = uid;
    read_pod(timeline, database, pod);
    read_steps(timeline, database, pod);
    read_attempts(timeline, database, pod);
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        read_source(timeline, &sources[i], database, pod);
    pod_timeline_read_holds(timeline, database, pod);
    vector_sort(&timeline->moments, compare_moments);
}

void pod_timeline_read_parallels(struct pod_timeline *timeline, struct database *database,
                                 int64_t run_id)
{
    FOR_EACH_ROW (
        row, database,
        "SELECT other.run_id, other.variant, iif(p.bound_ns IS NULL, p.fate, 'bound') AS outcome,"
        " p.wait_ns, p.attempts FROM runs AS this CROSS JOIN pods AS own"
        " CROSS JOIN runs AS other CROSS JOIN pods AS p"
        " WHERE this.run_id = ?1 AND own.run_id = ?1 AND own.uid = ?2 AND NOT own.preplaced"
        " AND other.invocation_id = this.invocation_id AND other.seed = this.seed"
        " AND other.run_id != ?1 AND p.run_id = other.run_id AND p.name = own.name"
        " AND p.namespace = own.namespace AND p.created_ns = own.created_ns LIMIT ?3",
        CELLS(INTEGER_CELL(run_id), INTEGER_CELL(timeline->uid), INTEGER_CELL(MOST_PARALLELS)))
        vector_push(&timeline->parallels,
                    (struct parallel){row_integer(row, "run_id"), keep(timeline, row, "variant"),
                                      keep(timeline, row, "outcome"), row_integer(row, "wait_ns"),
                                      row_integer(row, "attempts")});
}

void pod_timeline_free(struct pod_timeline *timeline)
{
    vector_free(&timeline->moments);
    vector_free(&timeline->parallels);
    arena_free(&timeline->arena);
}
