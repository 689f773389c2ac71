#include "results/analysis/run_set.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/base/hash.h"

int64_t latest_invocation(struct database *database)
{
    return database_integer(database, "SELECT invocation_id FROM runs ORDER BY run_id DESC LIMIT 1",
                            NO_CELLS, 0);
}

static const char *keep_text(struct run_set *set, sqlite3_stmt *row, const char *column)
{
    const char *text = row_text(row, column);

    return arena_copy_string(&set->arena, text, strlen(text));
}

const struct measure *run_set_measure(const struct run_set *set, const char *name)
{
    FOR_EACH (measure, set->measures) {
        if (strcmp(measure->figure.name, name) == 0)
            return measure;
    }
    return NULL;
}

static void add_value(struct run_set *set, struct stored_run *run, sqlite3_stmt *row)
{
    struct measure *measure = (struct measure *)run_set_measure(set, row_text(row, "name"));
    double value = row_real(row, "value");

    if (!measure) {
        size_t index = set->measures.count;

        vector_push(&set->measures,
                    (struct measure){figure_named(keep_text(set, row, "name")), index, true});
        measure = &set->measures.items[index];
    }
    while (run->values.count <= measure->index)
        vector_push(&run->values, NAN);
    run->values.items[measure->index] = value;
    measure->all_zero = measure->all_zero && value == 0;
}

static int compare_measures(const void *a, const void *b)
{
    const struct figure *first = &((const struct measure *)a)->figure;
    const struct figure *second = &((const struct measure *)b)->figure;

    return first->rank != second->rank ? COMPARE(first->rank, second->rank)
                                       : strcmp(first->name, second->name);
}

#define SELECT_RUNS                                                                             \
    "SELECT *, ifnull(window_until_ns, ?2) AS until_ns, settings || overrides AS all_settings," \
    " audit AND level != 'summary' AS lists_misses FROM runs "

/* The stored totals, and those that follow from other tables. Version 1 has no `pods_stuck`. */
static const char totals_sql[] =
    "SELECT 'pods_stuck' AS name, value FROM totals WHERE run_id = ?1 AND name = 'pods_waiting'"
    " AND NOT EXISTS (SELECT 1 FROM totals WHERE run_id = ?1 AND name = 'pods_stuck')"
    " UNION ALL SELECT name, value FROM totals WHERE run_id = ?1"
    " UNION ALL SELECT 'sim_ns', sim_ns FROM runs WHERE run_id = ?1"
    " UNION ALL SELECT 'workloads_short', count(*) FROM workloads JOIN runs USING (run_id)"
    "  WHERE run_id = ?1 AND ready < desired AND short_since_ns <= sim_ns - patience_ns"
    " UNION ALL SELECT 'workloads_down', count(*) FROM workloads"
    "  WHERE run_id = ?1 AND lowest_ready = 0 AND lowest_desired > 0";

static bool add_runs(struct run_set *set, struct database *database, const char *sql, int64_t key)
{
    bool found = false;

    FOR_EACH_ROW (row, database, sql, CELLS(INTEGER_CELL(key), INTEGER_CELL(NEVER))) {
        found = true;
        if (map_put(&set->ids, (uint64_t)row_integer(row, "run_id"), set))
            continue;

        struct stored_run run = {
            .id = row_integer(row, "run_id"),
            .invocation_id = row_integer(row, "invocation_id"),
            .seed = (uint64_t)row_integer(row, "seed"),
            .wall_ns = row_integer(row, "wall_ns"),
            .window_from_ns = row_integer(row, "window_from_ns"),
            .window_until_ns = row_integer(row, "until_ns"),
            .scenario = keep_text(set, row, "scenario"),
            .variant = keep_text(set, row, "variant"),
            .requeue = keep_text(set, row, "requeue"),
            .version = keep_text(set, row, "version"),
            .settings_hash = hash_string(row_text(row, "all_settings")),
            .lists_misses = row_integer(row, "lists_misses"),
        };

        FOR_EACH_ROW (input, database, "SELECT digest FROM inputs WHERE run_id = ?",
                      CELLS(INTEGER_CELL(run.id)))
            run.inputs_hash += hash_string(row_text(input, "digest"));
        FOR_EACH_ROW (total, database, totals_sql, CELLS(INTEGER_CELL(run.id)))
            add_value(set, &run, total);
        vector_push(&set->runs, run);
    }
    vector_sort(&set->measures, compare_measures);
    return found;
}

bool run_set_add_invocation(struct run_set *set, struct database *database, int64_t invocation_id)
{
    return add_runs(set, database, SELECT_RUNS "WHERE invocation_id = ?1 ORDER BY position",
                    invocation_id);
}

bool run_set_add_run(struct run_set *set, struct database *database, int64_t run_id)
{
    return add_runs(set, database, SELECT_RUNS "WHERE run_id = ?1", run_id);
}

void run_set_free(struct run_set *set)
{
    FOR_EACH (run, set->runs)
        vector_free(&run->values);
    vector_free(&set->runs);
    vector_free(&set->measures);
    map_free(&set->ids);
    arena_free(&set->arena);
}

void run_set_write_ids(const struct run_set *set, struct text *json)
{
    text_append(json, "[");
    FOR_EACH (run, set->runs)
        text_printf(json, "%s%" PRId64, run == set->runs.items ? "" : ",", run->id);
    text_append(json, "]");
}

double run_value(const struct stored_run *run, const struct measure *measure)
{
    return measure && measure->index < run->values.count ? run->values.items[measure->index] : NAN;
}

void run_write_window(const struct stored_run *run, struct text *out)
{
    if (run->window_from_ns == 0 && run->window_until_ns == NEVER)
        return;
    text_append(out, ", measured from ");
    format_value(out, UNIT_NANOSECONDS, (double)run->window_from_ns);
    if (run->window_until_ns != NEVER) {
        text_append(out, " until ");
        format_value(out, UNIT_NANOSECONDS, (double)run->window_until_ns);
    }
}

bool measure_is_shown(const struct measure *measure, enum prominence least)
{
    enum prominence prominence = measure->figure.prominence;

    return least == SHOW_ON_REQUEST ||
           (prominence <= least && (prominence < SHOW_UNLESS_ZERO || !measure->all_zero));
}

struct measure_list measures_shown(const struct run_set *set, enum prominence least)
{
    struct measure_list list = {0};

    FOR_EACH (measure, set->measures) {
        if (measure_is_shown(measure, least))
            vector_push(&list, measure);
    }
    return list;
}
