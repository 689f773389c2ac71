#include "results/report/subject.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "results/text/template.h"

extern const char report_queries_sql[];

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

static void write_run_ids(const struct subject *subject, size_t variant, struct text *json)
{
    if (variant == ALL_VARIANTS) {
        run_set_write_ids(subject->comparison->set, json);
        return;
    }
    FOR_EACH (run, subject->comparison->variants.items[variant].runs)
        text_printf(json, "%s%" PRId64, json->count ? "," : "[", (*run)->id);
    text_append(json, "]");
}

/* A negative `most_rows` sets no limit. */
static sqlite3_stmt *prepare(const struct subject *subject, const char *part, size_t variant,
                             struct cell second, int64_t most_rows)
{
    struct text sql = {0};
    struct text ids = {0};

    template_append(&sql, report_queries_sql, "chosen");
    template_append(&sql, report_queries_sql, part);
    text_append(&sql, " LIMIT ?3");
    write_run_ids(subject, variant, &ids);

    const char *kept = arena_copy_string(&subject->document->arena, ids.items, ids.count);
    sqlite3_stmt *statement = database_query(
        subject->database, sql.items, CELLS(TEXT_CELL(kept), second, INTEGER_CELL(most_rows)));

    text_free(&sql);
    text_free(&ids);
    return statement;
}

sqlite3_stmt *subject_query(const struct subject *subject, const char *part, size_t variant,
                            struct cell second)
{
    return prepare(subject, part, variant, second, -1);
}

int64_t subject_count(const struct subject *subject, const char *part)
{
    return database_first_integer(subject->database,
                                  subject_query(subject, part, ALL_VARIANTS, NULL_CELL), 0);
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
    return strcmp(name, "run") == 0 || strcmp(name, "priority") == 0 ? COLUMN_EXACT : COLUMN_PLAIN;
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

static void add_rows(const struct subject *subject, const struct query_sheet *query, size_t variant,
                     size_t most_rows, struct sheet *sheet)
{
    sqlite3_stmt *row = prepare(subject, sheet->name, variant, NULL_CELL, (int64_t)most_rows + 1);

    for (size_t rows = 0; database_next(subject->database, row); rows++) {
        if (sheet->columns.count == 0)
            add_columns(subject, query, row, sheet);
        if (rows == most_rows) {
            sheet->rows_left_out++;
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
    if (query->ranked && sheet->data.count)
        sheet_sort_falling(sheet, sheet_column(sheet, query->barred[0]));
    return document_place_sheet(subject->document, sheet);
}
