#include <string.h>
#include <strings.h>

#include "results/document/formats.h"

/* Whether the character could start markup, or make a link of what is around it. */
static bool is_active(const char *start, const char *at)
{
    const size_t web = strlen("www");

    return strchr("\\`*_[]|#~$@", *at) || (*at == ':' && at[1] == '/') ||
           (*at == '.' && (size_t)(at - start) >= web && strncasecmp(at - web, "www", web) == 0);
}

static void write_text(struct text *out, const char *before, const char *text, const char *after)
{
    text_append(out, before);
    for (const char *at = text; *at; at++) {
        if (strchr("&<>", *at))
            text_append(out, *at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;");
        else
            text_printf(out, "%s%c", is_active(text, at) ? "\\" : "", *at);
    }
    text_append(out, after);
}

static void write_row(const struct sheet *sheet, const struct datum *datum, struct text *out)
{
    struct text value = {0};

    FOR_EACH (column, sheet->columns) {
        text_clear(&value);
        datum_write(datum, column->style, &value);
        if (datum->remark)
            text_printf(&value, " (%s)", datum->remark);
        if (column->style != COLUMN_HIDDEN)
            write_text(out, "| ", text_string(&value), " ");
        datum++;
    }
    text_append(out, "|\n");
    text_free(&value);
}

static void write_table(const struct sheet *sheet, struct text *out)
{
    FOR_EACH (column, sheet->columns) {
        if (column->style != COLUMN_HIDDEN)
            write_text(out, "| ", column->label, " ");
    }
    text_append(out, "|\n");
    for (size_t i = 0; i < sheet->columns.count; i++) {
        if (sheet->columns.items[i].style != COLUMN_HIDDEN)
            text_append(out, sheet_column_is_text(sheet, i) ? "|---" : "|--:");
    }
    text_append(out, "|\n");
    for (size_t row = 0; row < sheet_row_count(sheet); row++)
        write_row(sheet, sheet_row(sheet, row), out);
}

static void write_sheet(const struct sheet *sheet, struct text *out)
{
    write_text(out, "\n### ", sheet->title, "\n\n");
    if (sheet->caption)
        write_text(out, "", sheet->caption, "\n\n");
    if (sheet->form == FORM_LISTING) {
        /* Indented, since no text can close such a block as it could a fence. */
        FOR_EACH (line, sheet->data)
            text_printf(out, "    %s\n", line->text);
    } else {
        write_table(sheet, out);
    }
    if (sheet->rows_left_out) {
        struct text cut = {0};

        sheet_write_cut(sheet, &cut);
        write_text(out, "\n", cut.items, "\n");
        text_free(&cut);
    }
}

static void write_section(const struct section *section, struct text *out)
{
    bool has_curves = false;

    write_text(out, "\n## ", section->title, "\n");
    FOR_EACH (paragraph, section->paragraphs)
        write_text(out, "\n", *paragraph, "\n");
    FOR_EACH (sheet, section->sheets) {
        has_curves = has_curves || (*sheet)->form == FORM_LINES;
        if (sheet_reads_as_text(*sheet))
            write_sheet(*sheet, out);
    }
    if (has_curves)
        text_append(out, "\nThis section's curves are in the HTML report.\n");
}

static void write_finding(const struct finding *finding, struct text *out)
{
    text_append(out, "- **");
    if (finding->severity <= SEVERITY_WARNING)
        text_printf(out, "%s: ", severity_name(finding->severity));
    write_text(out, "", finding->headline, "**");
    write_text(out, *finding->cause ? " " : "", finding->cause, "");
    write_text(out, *finding->next_step ? " " : "", finding->next_step, "\n");
    if (*finding->command)
        text_printf(out, "\n        %s\n\n", finding->command);
}

void report_write_markdown(const struct document *document, struct text *out)
{
    write_text(out, MARKDOWN_SIGNATURE "# ", document->title, "\n\n");
    if (document->subtitle)
        write_text(out, "", document->subtitle, "\n\n");
    if (document->findings.count)
        text_append(out, "## Findings\n\n");
    FOR_EACH (finding, document->findings)
        write_finding(finding, out);
    FOR_EACH (section, document->sections)
        write_section(section, out);
}
