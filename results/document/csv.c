#include <math.h>
#include <string.h>

#include "results/document/formats.h"

/* A spreadsheet would run a field that starts as a formula does; an apostrophe keeps it text. */
static void write_field(const char *text, struct text *out)
{
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@", first);
    bool quoted = is_formula || strpbrk(text, "\",; ");

    text_append(out, quoted ? "\"" : "");
    text_append(out, is_formula ? "'" : "");
    for (; *text; text++) {
        text_append(out, *text == '"' ? "\"" : "");
        text_append_bytes(out, text, 1);
    }
    text_append(out, quoted ? "\"" : "");
}

static void write_datum(const struct datum *datum, struct text *out)
{
    if (datum->text)
        write_field(datum->name ? datum->name : datum->text, out);
    else
        number_write_plain(datum->number, out);
}

void sheet_write_csv(const struct sheet *sheet, struct text *out)
{
    size_t columns = sheet->columns.count;

    for (size_t i = 0; i < columns; i++) {
        write_field(sheet->columns.items[i].name, out);
        text_append(out, i + 1 < columns ? "," : "\n");
    }
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        for (size_t i = 0; i < columns; i++) {
            write_datum(&sheet_row(sheet, row)[i], out);
            text_append(out, i + 1 < columns ? "," : "\n");
        }
    }
}

/* A line for each value, so that sheets of any shape share one header. */
static void write_sheet(const char *section, const struct sheet *sheet, struct text *out)
{
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        const struct datum *data = sheet_row(sheet, row);

        for (size_t i = 0; i < sheet->columns.count; i++) {
            if (!data[i].text && isnan(data[i].number))
                continue;
            text_printf(out, "%s,%s,%zu,", section, sheet->name, row + 1);
            write_datum(&data[0], out);
            text_append(out, ",");
            write_field(sheet->columns.items[i].name, out);
            text_append(out, ",");
            write_datum(&data[i], out);
            text_printf(out, ",%s\n", data[i].text ? "text" : unit_name(data[i].unit));
        }
    }
}

void report_write_csv(const struct document *document, struct text *out)
{
    struct sheet findings = {.name = "findings"};
    static const char *const columns[] = {"section", "headline",  "detail", "severity",
                                          "subject", "next_step", "command"};

    for (size_t i = 0; i < COUNT_OF(columns); i++)
        sheet_add_column(&findings, columns[i], "", COLUMN_PLAIN);
    FOR_EACH (finding, document->findings) {
        const char *texts[COUNT_OF(columns)] = {
            finding->section, finding->headline,  finding->cause,  severity_name(finding->severity),
            finding->subject, finding->next_step, finding->command};

        for (size_t i = 0; i < COUNT_OF(texts); i++)
            sheet_add_text(&findings, texts[i]);
    }
    text_append(out, CSV_SIGNATURE);
    write_sheet(findings.name, &findings, out);
    vector_free(&findings.columns);
    vector_free(&findings.data);
    FOR_EACH (section, document->sections) {
        FOR_EACH (sheet, section->sheets)
            write_sheet(section->name, *sheet, out);
    }
}
