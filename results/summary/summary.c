#include "results/summary/summary.h"

#include <inttypes.h>

#include "results/summary/drain_summary.h"
#include "results/text/table.h"

enum { MOST_NOTES_SHOWN = 30, MOST_LOOPS_SHOWN = 5, MOST_VICTIM_ROWS = 10 };

void summary_write_window(const struct stored_run *run, struct text *out)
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

void summary_write_note(const char *category, const char *text, int64_t count, const char *first_at,
                        struct text *out)
{
    text_append_printable(out, category);
    text_append(out, ": ");
    text_append_printable(out, text);
    if (count != 1) {
        text_append(out, " (");
        format_value(out, UNIT_NUMBER, (double)count);
        text_append(out, *first_at ? ", first at " : ")");
    } else if (*first_at) {
        text_append(out, " (");
    }
    text_append_printable(out, first_at);
    text_append(out, *first_at ? ")" : "");
}

#define IN_THE_SET "run_id IN (SELECT value FROM json_each(?1))"

static void write_notes(struct database *database, const char *run_ids, size_t runs,
                        struct text *out)
{
    size_t notes = 0;

    FOR_EACH_ROW (row, database,
                  "SELECT category, text, max(count) AS count, first_at,"
                  " count(DISTINCT run_id) AS runs,"
                  " group_concat(DISTINCT variant) AS variants"
                  " FROM notes JOIN runs USING (run_id)"
                  " WHERE " IN_THE_SET " GROUP BY category, text ORDER BY min(notes.rowid)",
                  CELLS(TEXT_CELL(run_ids))) {
        if (++notes > MOST_NOTES_SHOWN)
            continue;
        text_append(out, notes == 1 ? "\n" : "");
        summary_write_note(row_text(row, "category"), row_text(row, "text"),
                           row_integer(row, "count"), row_text(row, "first_at"), out);
        if ((size_t)row_integer(row, "runs") < runs) {
            text_append(out, ", under ");
            text_append_printable(out, row_text(row, "variants"));
        }
        text_append(out, "\n");
    }
    if (notes > MOST_NOTES_SHOWN)
        text_printf(out, "... and %zu more in the table `notes`\n", notes - MOST_NOTES_SHOWN);
}

static void write_loops(struct database *database, const char *run_ids, struct text *out)
{
    const char *separator = "\n";

    FOR_EACH_ROW (row, database,
                  "SELECT format('preemption loop: %s took %d victims in %d rounds, lastly %s,"
                  " and %s (%s, seed %d)', preemptor, victims, rounds, last_victim,"
                  " iif(bound, 'was bound', 'was never bound'), variant, seed) AS line"
                  " FROM preemption_loops JOIN runs USING (run_id) WHERE " IN_THE_SET
                  " ORDER BY rounds DESC, run_id, preemptor_uid LIMIT ?2",
                  CELLS(TEXT_CELL(run_ids), INTEGER_CELL(MOST_LOOPS_SHOWN))) {
        text_append(out, separator);
        text_append_printable(out, row_text(row, "line"));
        text_append(out, "\n");
        separator = "";
    }
}

/* A Deployment's pods are owned by its ReplicaSet, and are listed under that. */
static void write_victims(const struct run_set *set, struct database *database, struct text *out)
{
    struct table table = {.left_aligned = 1};
    struct text run_ids = {0};

    run_set_write_ids(set, &run_ids);
    FOR_EACH_ROW (row, database,
                  "SELECT namespace, owner_kind, owner_name, priority,"
                  " format('%s, priority %d', iif(owner_name IS NULL, 'no owner in ' || namespace,"
                  " format('%s %s/%s', owner_kind, namespace, owner_name)), priority) AS label"
                  " FROM victims WHERE " IN_THE_SET " GROUP BY 1, 2, 3, 4"
                  " ORDER BY sum(victims) DESC, 1, 3, 4 LIMIT ?2",
                  CELLS(TEXT_CELL(run_ids.items), INTEGER_CELL(MOST_VICTIM_ROWS))) {
        if (!table.cells.count) {
            table_add(&table, "most preempted");
            FOR_EACH (run, set->runs)
                table_add(&table, run->variant);
        }
        table_end_row(&table);
        table_add(&table, row_text(row, "label"));
        FOR_EACH (run, set->runs) {
            int64_t victims = database_integer(
                database,
                "SELECT sum(victims) FROM victims WHERE run_id = ? AND namespace = ?"
                " AND owner_kind IS ? AND owner_name IS ? AND priority = ?",
                CELLS(INTEGER_CELL(run->id), TEXT_CELL(row_text(row, "namespace")),
                      optional_text_cell(row_text(row, "owner_kind")),
                      optional_text_cell(row_text(row, "owner_name")),
                      INTEGER_CELL(row_integer(row, "priority"))),
                0);

            format_value(table_cell(&table), UNIT_NUMBER, (double)victims);
        }
    }
    if (table.cells.count) {
        text_append(out, "\n");
        table_finish(&table, out);
    }
    text_free(&run_ids);
}

void summary_write_notes(const struct run_set *set, struct database *database, struct text *out)
{
    struct text run_ids = {0};

    run_set_write_ids(set, &run_ids);
    write_notes(database, run_ids.items, set->runs.count, out);
    write_loops(database, run_ids.items, out);
    text_free(&run_ids);
}

void summary_write(const struct run_set *set, struct database *database, struct text *out)
{
    const struct stored_run *first = &set->runs.items[0];
    struct table table = {.left_aligned = 1};

    text_append_printable(out, first->scenario);
    text_printf(out, ", seed %" PRIu64, first->seed);
    summary_write_window(first, out);
    text_append(out, "\n\n");
    table_add(&table, "");
    FOR_EACH (run, set->runs)
        table_add(&table, run->variant);
    FOR_EACH (measure, set->measures) {
        if (!measure_is_shown(measure, SHOW_UNLESS_ZERO))
            continue;
        table_end_row(&table);
        table_add(&table, measure->figure.label);
        FOR_EACH (run, set->runs)
            format_value(table_cell(&table), measure->figure.unit, run_value(run, measure));
    }
    table_finish(&table, out);
    write_victims(set, database, out);
    drain_summary_write(set, database, out);
    summary_write_notes(set, database, out);
}
