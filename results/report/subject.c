#include "results/report/subject.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "results/text/shell.h"
#include "results/text/template.h"

extern const char report_queries_sql[];

struct subject subject_of(struct document *document, const struct comparison *comparison,
                          struct database *database)
{
    size_t variants = comparison->variants.count;
    struct subject subject = {
        .document = document,
        .comparison = comparison,
        .database = database,
        .queries = report_queries_sql,
        .variants = variants,
        .charted = MIN(variants, MOST_CHARTED_VARIANTS),
        .detailed = MIN(variants, MOST_DETAILED_VARIANTS),
    };

    FOR_EACH (variant, comparison->variants)
        subject.seeds = MAX(subject.seeds, variant->runs.count);
    return subject;
}

const char *subject_variant_name(const struct subject *subject, size_t variant)
{
    return document_keep(subject->document, subject->comparison->variants.items[variant].name,
                         MOST_CELL_BYTES);
}

double subject_mean(const struct subject *subject, size_t variant, const char *figure)
{
    const struct measure *measure = run_set_measure(subject->comparison->set, figure);

    return measure ? variant_estimate(&subject->comparison->variants.items[variant], measure).mean
                   : NAN;
}

size_t subject_extreme(const struct subject *subject, const char *figure, bool highest)
{
    size_t found = ALL_VARIANTS;
    double record = -INFINITY;

    for (size_t variant = 0; variant < subject->variants; variant++) {
        double value = (highest ? 1 : -1) * subject_mean(subject, variant, figure);

        if (value > record) {
            record = value;
            found = variant;
        }
    }
    return found;
}

/* As a JSON list. */
static const char *run_ids_of(const struct subject *subject, size_t variant)
{
    struct text ids = {0};

    if (variant == ALL_VARIANTS) {
        run_set_write_ids(subject->comparison->set, &ids);
    } else {
        FOR_EACH (run, subject->comparison->variants.items[variant].runs)
            text_printf(&ids, "%s%" PRId64, ids.count ? "," : "[", (*run)->id);
        text_append(&ids, "]");
    }

    const char *kept = arena_copy_string(&subject->document->arena, ids.items, ids.count);

    text_free(&ids);
    return kept;
}

/* The part stands in brackets after `lead`, unless that is NULL. `values` are its ?1 to ?3. */
static sqlite3_stmt *prepare(const struct subject *subject, const char *lead, const char *part,
                             struct cells values)
{
    struct text sql = {0};

    if (lead)
        text_printf(&sql, "%s (", lead);
    template_append(&sql, report_queries_sql, "chosen");
    template_append(&sql, subject->queries, part);
    text_append(&sql, lead ? ") LIMIT ?3" : " LIMIT ?3");

    sqlite3_stmt *statement = database_query(subject->database, sql.items, values);

    text_free(&sql);
    return statement;
}

sqlite3_stmt *subject_query(const struct subject *subject, const char *part, size_t variant,
                            struct cell second, int64_t most_rows)
{
    return prepare(subject, NULL, part,
                   CELLS(TEXT_CELL(run_ids_of(subject, variant)), second, INTEGER_CELL(most_rows)));
}

sqlite3_stmt *subject_query_run(const struct subject *subject, const char *part, int64_t run_id,
                                struct cell second)
{
    const char *ids = document_printf(subject->document, "[%" PRId64 "]", run_id);

    return prepare(subject, NULL, part, CELLS(TEXT_CELL(ids), second, INTEGER_CELL(1)));
}

static int64_t execute_over(const struct subject *subject, const char *lead, const char *part,
                            size_t variant, struct cell second)
{
    struct cells values = CELLS(TEXT_CELL(run_ids_of(subject, variant)), second, INTEGER_CELL(-1));

    return database_first_integer(subject->database, prepare(subject, lead, part, values), 0);
}

int64_t subject_count(const struct subject *subject, const char *part)
{
    return execute_over(subject, NULL, part, ALL_VARIANTS, NULL_CELL);
}

void subject_keep_as_table(const struct subject *subject, const char *part, struct cell second)
{
    execute_over(subject,
                 document_printf(subject->document, "CREATE TEMP TABLE %s AS SELECT * FROM", part),
                 part, ALL_VARIANTS, second);
}

/* As the API server's are. Another might have been changed on its way into the document. */
static bool is_plain_name(const char *pod)
{
    size_t length = 0;

    while (isalnum((unsigned char)pod[length]) ||
           (length && pod[length] && strchr("-._/", pod[length])))
        length++;
    return !pod[length];
}

const char *subject_why_command(const struct subject *subject, const char *pod, int64_t run_id,
                                int64_t uid)
{
    struct text line = {0};

    if (strcmp(subject->database->path, DATABASE_IN_MEMORY) == 0 || !is_plain_name(pod))
        return NULL;
    text_append(&line, "schedsim why ");
    text_append_shell_word(&line, subject->database->path);
    text_append(&line, " ");
    text_append_shell_word(&line, pod);
    text_printf(&line, " --run %" PRId64, run_id);
    if (uid)
        text_printf(&line, " --uid %" PRId64, uid);

    const char *kept = document_keep(subject->document, line.items, MOST_TEXT_BYTES);

    text_free(&line);
    return kept;
}

void subject_add_variant(const struct subject *subject, struct sheet *sheet, size_t variant)
{
    sheet_add_text(sheet, subject_variant_name(subject, variant))->number = (double)variant;
}

static enum column_style style_of(const struct subject *subject, const struct query_sheet *query,
                                  const char *name)
{
    for (const char *const *barred = query->barred; barred && *barred; barred++) {
        if (strcmp(*barred, name) == 0)
            return COLUMN_BARS;
    }
    if (strcmp(name, "run") == 0 && subject->comparison->set->runs.count == 1)
        return COLUMN_HIDDEN;
    return strcmp(name, "run") == 0 || strcmp(name, "priority") == 0 || strcmp(name, "uid") == 0
               ? COLUMN_EXACT
               : COLUMN_PLAIN;
}

static void add_columns(const struct subject *subject, const struct query_sheet *query,
                        sqlite3_stmt *row, struct sheet *sheet)
{
    struct arena *arena = &subject->document->arena;

    if (query->scope == SCOPE_EACH_VARIANT)
        sheet_add_column(sheet, "variant", "Variant",
                         subject->variants > 1 ? COLUMN_PLAIN : COLUMN_HIDDEN);
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        const char *heading = sqlite3_column_name(row, i);
        size_t length = strcspn(heading, ":");
        const char *name = arena_copy_string(arena, heading, length);

        sheet_add_column(sheet, name,
                         document_printf(subject->document, "%s", heading + length + strlen(": ")),
                         style_of(subject, query, name));
    }
}

static void add_values(const struct subject *subject, sqlite3_stmt *row, struct sheet *sheet)
{
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        const char *heading = sqlite3_column_name(row, i);
        enum unit unit = strstr(heading, "_ns:")      ? UNIT_NANOSECONDS
                         : strstr(heading, "_share:") ? UNIT_FRACTION
                                                      : UNIT_NUMBER;

        if (sqlite3_column_type(row, i) == SQLITE_TEXT)
            sheet_add_text(
                sheet, document_keep(subject->document, row_text(row, heading), MOST_CELL_BYTES));
        else
            sheet_add_number(sheet, unit, row_real(row, heading));
    }
}

/* As part of a join, the rows are neither sorted nor computed. */
static size_t count_rows(const struct subject *subject, const char *part, size_t variant)
{
    return (size_t)execute_over(subject, "SELECT count(*) FROM (SELECT 1),", part, variant,
                                NULL_CELL);
}

static void hide_empty_columns(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->columns.count; i++) {
        bool is_empty = !sheet_column_is_text(sheet, i);

        for (size_t row = 0; row < sheet_row_count(sheet); row++)
            is_empty = is_empty && !(fabs(sheet_row(sheet, row)[i].number) > 0);
        if (is_empty)
            sheet->columns.items[i].style = COLUMN_HIDDEN;
    }
}

static void add_rows(const struct subject *subject, const struct query_sheet *query, size_t variant,
                     size_t most_rows, struct sheet *sheet)
{
    sqlite3_stmt *row =
        subject_query(subject, sheet->name, variant, NULL_CELL, (int64_t)most_rows + 1);

    for (size_t rows = 0; database_next(subject->database, row); rows++) {
        if (sheet->columns.count == 0)
            add_columns(subject, query, row, sheet);
        if (rows == most_rows) {
            sheet->rows_left_out += count_rows(subject, sheet->name, variant) - most_rows;
            continue;
        }
        if (variant != ALL_VARIANTS)
            subject_add_variant(subject, sheet, variant);
        add_values(subject, row, sheet);
    }
}

bool subject_add_sheet(const struct subject *subject, const struct query_sheet *query)
{
    struct sheet *sheet = document_new_sheet(subject->document, query->model);
    size_t variants = sheet->form == FORM_TABLE ? subject->detailed : subject->charted;

    if (query->scope == SCOPE_ALL_RUNS) {
        add_rows(subject, query, ALL_VARIANTS, query->most_rows, sheet);
    } else {
        for (size_t variant = 0; variant < variants; variant++)
            add_rows(subject, query, variant, MIN(query->most_rows, MOST_ROWS / variants), sheet);
    }
    if (query->hides_empty_columns)
        hide_empty_columns(sheet);
    if (query->ranked && sheet->data.count)
        sheet_sort_falling(sheet, sheet_column(sheet, query->barred[0]));
    return document_place_sheet(subject->document, sheet);
}
