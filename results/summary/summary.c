#include "results/summary/summary.h"

#include <inttypes.h>

#include "results/document/formats.h"
#include "results/report/findings/findings.h"
#include "results/report/sections.h"
#include "results/text/table.h"

enum { MOST_NOTES_SHOWN = 30, MOST_LISTED_ROWS = 5, MOST_VICTIM_ROWS = 10 };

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

/* Those on drains that did not end are left out, since findings say the same. */
void summary_write_notes(const struct run_set *set, struct database *database, struct text *out)
{
    struct text run_ids = {0};
    size_t notes = 0;

    run_set_write_ids(set, &run_ids);
    FOR_EACH_ROW (
        row, database,
        "SELECT category, text, max(count) AS count, first_at,"
        " count(DISTINCT run_id) AS runs,"
        " group_concat(DISTINCT variant) AS variants"
        " FROM notes JOIN runs USING (run_id)"
        " WHERE " IN_THE_SET
        " AND text NOT GLOB 'the drain of node *' AND text NOT GLOB 'more drains failed *'"
        " GROUP BY category, text "
        "ORDER BY category NOT IN ('warning', 'not modelled'), min(notes.rowid)",
        CELLS(TEXT_CELL(run_ids.items))) {
        if (++notes > MOST_NOTES_SHOWN)
            continue;
        text_append(out, notes == 1 ? "\n" : "");
        summary_write_note(row_text(row, "category"), row_text(row, "text"),
                           row_integer(row, "count"), row_text(row, "first_at"), out);
        if ((size_t)row_integer(row, "runs") < set->runs.count) {
            text_append(out, ", under ");
            text_append_printable(out, row_text(row, "variants"));
        }
        text_append(out, "\n");
    }
    if (notes > MOST_NOTES_SHOWN)
        text_printf(out, "... and %zu more in the table `notes`\n", notes - MOST_NOTES_SHOWN);
    text_free(&run_ids);
}

/* A Deployment's pods are owned by its ReplicaSet, and are listed under that. */
static void write_victims(const struct run_set *set, struct database *database, struct text *out)
{
    struct table table = {.left_aligned = 1};
    struct text run_ids = {0};
    size_t rows = 0;

    run_set_write_ids(set, &run_ids);
    FOR_EACH_ROW (row, database,
                  "SELECT namespace, owner_kind, owner_name, priority,"
                  " format('%s, priority %d', iif(owner_name IS NULL, 'no owner in ' || namespace,"
                  " format('%s %s/%s', owner_kind, namespace, owner_name)), priority) AS label"
                  " FROM victims WHERE " IN_THE_SET " GROUP BY 1, 2, 3, 4"
                  " ORDER BY sum(victims) DESC, 1, 3, 4",
                  CELLS(TEXT_CELL(run_ids.items))) {
        if (++rows > MOST_VICTIM_ROWS)
            continue;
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
    if (rows > MOST_VICTIM_ROWS)
        text_printf(out, "And %zu more: " IN_TABLE("victims") ".\n", rows - MOST_VICTIM_ROWS);
    text_free(&run_ids);
}

/* A plain fact is its headline alone, since the figures follow. */
void summary_write_findings(const struct comparison *comparison, struct database *database,
                            struct text *out)
{
    struct document document = {0};
    struct subject subject = subject_of(&document, comparison, database);
    bool after_fact = false;

    add_findings(&subject);
    FOR_EACH (finding, document.findings) {
        bool is_fact = finding->severity == SEVERITY_FACT;

        if (finding->severity == SEVERITY_CAVEAT)
            continue;
        text_append(out, is_fact && after_fact ? "" : "\n");
        if (is_fact)
            text_printf(out, "%s\n", finding->headline);
        else
            finding_write_text(finding, out);
        after_fact = is_fact;
    }
    document_free(&document);
}

static void write_disruptions(const struct comparison *comparison, struct database *database,
                              struct text *out)
{
    struct document document = {0};
    struct subject subject = subject_of(&document, comparison, database);
    size_t rows = MAX(MOST_LISTED_ROWS / subject.variants, 1);

    document_begin_section(&document, "drains", "Drains and availability");
    subject_add_sheet(&subject, &(struct query_sheet){{"least_available", "Lowest availability",
                                                       .rest = IN_TABLE("workloads")},
                                                      rows});
    subject_add_sheet(&subject, &(struct query_sheet){{"slowest_drains", "Slowest drains",
                                                       .rest = IN_TABLE("drains")},
                                                      rows,
                                                      .hides_empty_columns = true});
    if (has_costs(&subject)) {
        document_begin_section(&document, "cost", "Cost and disruption");
        add_cost_tables(&subject, rows);
    }
    report_write_text(&document, out);
    document_free(&document);
}

static void write_figures(const struct run_set *set, struct text *out)
{
    struct table table = {.left_aligned = 1};

    text_append(out, "\n");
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
}

void summary_write(const struct run_set *set, struct database *database, struct text *out)
{
    const struct stored_run *first = &set->runs.items[0];
    struct comparison comparison;

    text_append_printable(out, first->scenario);
    text_printf(out, ", seed %" PRIu64, first->seed);
    run_write_window(first, out);
    text_append(out, "\n");
    if (comparison_init(&comparison, set, database, NULL, &database->error)) {
        summary_write_findings(&comparison, database, out);
        write_figures(set, out);
        write_disruptions(&comparison, database, out);
        write_victims(set, database, out);
        summary_write_notes(set, database, out);
    }
    comparison_free(&comparison);
}
