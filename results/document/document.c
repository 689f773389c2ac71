#include "results/document/document.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/base/clock.h"
#include "results/text/table.h"

enum { THOUSAND = 1000 };

void document_free(struct document *document)
{
    FOR_EACH (sheet, document->sheets) {
        vector_free(&(*sheet)->columns);
        vector_free(&(*sheet)->data);
    }
    FOR_EACH (section, document->sections) {
        vector_free(&section->paragraphs);
        vector_free(&section->sheets);
    }
    vector_free(&document->sheets);
    vector_free(&document->sections);
    vector_free(&document->findings);
    text_free(&document->comparison_json);
    arena_free(&document->arena);
}

const char *document_keep(struct document *document, const char *string, size_t most_bytes)
{
    enum { LEAD_MASK = 0xc0, CONTINUATION = 0x80 };
    struct text text = {0};

    text_append_printable(&text, string);
    if (text.count > most_bytes) {
        text.count = most_bytes;
        while ((text.items[text.count] & LEAD_MASK) == CONTINUATION)
            text.count--;
        text_append(&text, "…");
    }

    const char *kept = arena_copy_string(&document->arena, text_string(&text), text.count);

    text_free(&text);
    return kept;
}

const char *document_printf(struct document *document, const char *format, ...)
{
    char line[2 * MOST_TEXT_BYTES];
    va_list values;

    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    return document_keep(document, line, MOST_TEXT_BYTES);
}

const char *document_value(struct document *document, enum unit unit, double value)
{
    struct text text = {0};

    format_value(&text, unit, value);

    const char *kept = document_keep(document, text.items, MOST_CELL_BYTES);

    text_free(&text);
    return kept;
}

static int rank_of(enum severity severity)
{
    return severity == SEVERITY_GOOD ? SEVERITY_FACT : (int)severity;
}

void document_add_finding(struct document *document, struct finding finding)
{
    const char **texts[] = {&finding.subject,   &finding.headline, &finding.cause,
                            &finding.next_step, &finding.command,  &finding.section};
    size_t place = document->findings.count;

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *text = *texts[i] ? *texts[i] : "";

        *texts[i] = document_keep(document, text + strspn(text, " "), MOST_TEXT_BYTES);
    }
    vector_push(&document->findings, finding);

    struct finding *findings = document->findings.items;

    for (; place && rank_of(findings[place - 1].severity) > rank_of(finding.severity); place--)
        findings[place] = findings[place - 1];
    findings[place] = finding;
}

static struct section *last_section(struct document *document)
{
    return &document->sections.items[document->sections.count - 1];
}

struct section *document_begin_section(struct document *document, const char *name,
                                       const char *title)
{
    vector_push(&document->sections, (struct section){name, title});
    return last_section(document);
}

void document_add_paragraph(struct document *document, const char *paragraph)
{
    vector_push(&last_section(document)->paragraphs,
                document_keep(document, paragraph, MOST_TEXT_BYTES));
}

void document_add_listing(struct document *document, struct sheet model, const char *lines)
{
    struct sheet *sheet = document_new_sheet(document, model);
    char *copy = memory_copy_string(lines);

    sheet->form = FORM_LISTING;
    sheet_add_column(sheet, "line", "Line", COLUMN_PLAIN);
    for (char *rest = copy; rest && *rest;)
        sheet_add_text(sheet, document_keep(document, strsep(&rest, "\n"), SIZE_MAX));
    document_place_sheet(document, sheet);
    free(copy);
}

struct sheet *document_new_sheet(struct document *document, struct sheet model)
{
    struct sheet *sheet = arena_copy(&document->arena, &model, sizeof model);

    vector_push(&document->sheets, sheet);
    return sheet;
}

/* The unit that suits the middle of their range leaves neither end with many digits. */
static void share_unit(struct datum *first, size_t count, size_t stride)
{
    double least_ns = INFINITY;
    double most_ns = 0;

    for (size_t i = 0; i < count * stride; i += stride) {
        if (first[i].unit == UNIT_NANOSECONDS && fabs(first[i].number) > 0) {
            least_ns = fmin(least_ns, fabs(first[i].number));
            most_ns = fmax(most_ns, fabs(first[i].number));
        }
    }
    for (size_t i = 0; most_ns > 0 && i < count * stride; i += stride)
        first[i].like_ns = fmax(sqrt(least_ns * most_ns), fmin(most_ns / THOUSAND, SECOND_NS));
}

static void share_units(struct sheet *sheet)
{
    size_t columns = sheet->columns.count;
    size_t rows = sheet_row_count(sheet);

    for (size_t row = 0; sheet->figure_per_row && row < rows; row++)
        share_unit(&sheet->data.items[row * columns], columns, 1);
    for (size_t column = 0; !sheet->figure_per_row && rows && column < columns; column++)
        share_unit(&sheet->data.items[column], rows, columns);
}

bool document_place_sheet(struct document *document, struct sheet *sheet)
{
    share_units(sheet);
    if (sheet->data.count)
        vector_push(&last_section(document)->sheets, sheet);
    return sheet->data.count > 0;
}

const struct sheet *document_sheet(const struct document *document, const char *name)
{
    FOR_EACH (sheet, document->sheets) {
        if ((*sheet)->data.count && strcmp((*sheet)->name, name) == 0)
            return *sheet;
    }
    return NULL;
}

void sheet_add_column(struct sheet *sheet, const char *name, const char *label,
                      enum column_style style)
{
    vector_push(&sheet->columns, (struct column){name, label, style});
}

struct datum *sheet_add_number(struct sheet *sheet, enum unit unit, double number)
{
    vector_push(&sheet->data,
                (struct datum){.number = isfinite(number) ? number : NAN, .unit = unit});
    return &sheet->data.items[sheet->data.count - 1];
}

struct datum *sheet_add_text(struct sheet *sheet, const char *text)
{
    struct datum *datum = sheet_add_number(sheet, UNIT_NUMBER, NAN);

    datum->text = text;
    return datum;
}

size_t sheet_row_count(const struct sheet *sheet)
{
    return sheet->columns.count ? sheet->data.count / sheet->columns.count : 0;
}

const struct datum *sheet_row(const struct sheet *sheet, size_t row)
{
    return &sheet->data.items[row * sheet->columns.count];
}

size_t sheet_column(const struct sheet *sheet, const char *name)
{
    size_t column = 0;

    while (column < sheet->columns.count && strcmp(sheet->columns.items[column].name, name) != 0)
        column++;
    assert(column < sheet->columns.count);
    return column;
}

bool sheet_column_is_text(const struct sheet *sheet, size_t column)
{
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        if (sheet_row(sheet, row)[column].text)
            return true;
    }
    return false;
}

double sheet_column_peak(const struct sheet *sheet, size_t column)
{
    double peak = 0;

    for (size_t row = 0; row < sheet_row_count(sheet); row++)
        peak = fmax(peak, sheet_row(sheet, row)[column].number);
    return peak;
}

/* Curves are too long to read as tables, and a bar of one series repeats a table of figures. */
bool sheet_reads_as_text(const struct sheet *sheet)
{
    return sheet->form == FORM_TABLE || sheet->form == FORM_LISTING || sheet->form == FORM_POINTS ||
           (sheet->form == FORM_BARS && sheet->palette != PALETTE_VARIANTS);
}

void sheet_write_cut(const struct sheet *sheet, struct text *out)
{
    text_append(out, "And ");
    format_value(out, UNIT_NUMBER, (double)sheet->rows_left_out);
    text_printf(out, " more%s%s.", sheet->rest ? ": " : "", sheet->rest ? sheet->rest : "");
}

/* By insertion, which is stable; a sheet has few rows. */
void sheet_sort_falling(struct sheet *sheet, size_t column)
{
    size_t width = sheet->columns.count;

    for (size_t next = 1; next < sheet_row_count(sheet); next++) {
        struct datum *row = &sheet->data.items[next * width];

        for (; row > sheet->data.items && (row - width)[column].number < row[column].number;
             row -= width) {
            for (size_t i = 0; i < width; i++) {
                struct datum above = (row - width)[i];

                (row - width)[i] = row[i];
                row[i] = above;
            }
        }
    }
}

void datum_write(const struct datum *datum, enum column_style style, struct text *out)
{
    if (datum->text) {
        text_append(out, datum->text);
    } else if (style == COLUMN_EXACT && !isnan(datum->number)) {
        number_write_plain(datum->number, out);
    } else {
        text_append(out, style == COLUMN_CHANGE && datum->number > 0 ? "+" : "");
        format_value_like(out, datum->unit, datum->number, datum->like_ns);
    }
}

void number_write_plain(double number, struct text *out)
{
    if (!isnan(number))
        text_printf(out, number == round(number) ? "%.0f" : "%.12g", number);
}

void document_add_rest(struct document *document, enum severity severity, size_t count)
{
    const char *headline =
        document_printf(document, "%zu more like these; --json has them all.", count);

    if (count)
        document_add_finding(document, (struct finding){severity, .headline = headline});
}
