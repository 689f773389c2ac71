#include <string.h>

#include "results/document/formats.h"
#include "results/text/table.h"

enum { LINE_COLUMNS = 100 };

/* Breaks at spaces. After `lead`, every line starts with `indent`. */
static void write_wrapped(const char *lead, const char *indent, const char *words, struct text *out)
{
    size_t column = strlen(indent);

    text_printf(out, "%s%s", lead, indent);
    for (bool first = true; *words; first = false) {
        size_t length = strcspn(words, " ");
        size_t width = columns_of(words, length);

        if (!first && column + 1 + width > LINE_COLUMNS) {
            column = strlen(indent);
            text_printf(out, "\n%s", indent);
        } else if (!first) {
            text_append(out, " ");
            column++;
        }
        text_append_bytes(out, words, length);
        column += width;
        words += length + strspn(words + length, " ");
    }
    text_append(out, "\n");
}

/* A headline and a command stay on one line each, for grep and for pasting. */
void finding_write_text(const struct finding *finding, struct text *out)
{
    if (finding->severity <= SEVERITY_WARNING)
        text_printf(out, "%s: ", severity_name(finding->severity));
    text_printf(out, "%s\n", finding->headline);
    if (*finding->cause)
        write_wrapped("", "  ", finding->cause, out);
    if (*finding->next_step)
        write_wrapped("", "  ", finding->next_step, out);
    if (*finding->command)
        text_printf(out, "    %s\n", finding->command);
}

static void write_table(const struct sheet *sheet, struct text *out)
{
    struct table table = {0};

    for (size_t i = 0; i < sheet->columns.count; i++) {
        if (sheet->columns.items[i].style == COLUMN_HIDDEN)
            continue;
        table.left_aligned |= (uint64_t)sheet_column_is_text(sheet, i) << table.next_column;
        table_add(&table, sheet->columns.items[i].label);
    }
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        const struct datum *datum = sheet_row(sheet, row);

        table_end_row(&table);
        FOR_EACH (column, sheet->columns) {
            if (column->style != COLUMN_HIDDEN)
                datum_write(datum, column->style, table_cell(&table));
            datum++;
        }
    }
    table_finish(&table, out);
}

void sheet_write_text(const struct sheet *sheet, struct text *out)
{
    text_printf(out, "\n%s:\n", sheet->title);
    if (sheet->form == FORM_LISTING) {
        FOR_EACH (line, sheet->data)
            text_printf(out, "%s\n", line->text);
    } else {
        write_table(sheet, out);
    }
    if (sheet->rows_left_out) {
        sheet_write_cut(sheet, out);
        text_append(out, "\n");
    }
}

void report_write_text(const struct document *document, struct text *out)
{
    FOR_EACH (finding, document->findings) {
        text_append(out, finding == document->findings.items ? "" : "\n");
        finding_write_text(finding, out);
    }
    FOR_EACH (section, document->sections) {
        if (section->omitted_from_text)
            continue;
        FOR_EACH (paragraph, section->paragraphs)
            write_wrapped("\n", "", *paragraph, out);
        FOR_EACH (sheet, section->sheets) {
            if (sheet_reads_as_text(*sheet))
                sheet_write_text(*sheet, out);
        }
    }
}
