#include "results/report/chart.h"
#include "results/report/formats.h"
#include "results/report/template.h"

extern const char report_page_html[];
extern const char report_page_css[];
extern const char report_chart_css[];
extern const char report_page_js[];

#define PAGE(out, part, ...) FILL(out, report_page_html, part, __VA_ARGS__)

/* `peak` is the column's highest number. */
static void write_cell(const struct datum *datum, const struct column *column, bool is_text,
                       double peak, struct text *out)
{
    struct text shown = {0};
    struct text value = {0};
    struct text remark = {0};
    struct text percent = {0};
    bool has_bar = column->style == COLUMN_BARS && datum->number > 0;

    datum_write(datum, column->style, &shown);
    number_write_plain(datum->number, &value);
    if (column->style == COLUMN_REMARKED)
        PAGE(&remark, "remark", {"text", datum->remark});
    if (has_bar)
        text_printf(&percent, "%.1f", 100 * datum->number / peak);
    PAGE(out,
         is_text   ? "text-cell"
         : has_bar ? "bar-cell"
                   : "number-cell",
         {"text", shown.items}, {"value", value.items}, {"remark", remark.items},
         {"percent", percent.items}, {"column", column->name}, {"tone", tone_name(datum->tone)});
    text_free(&shown);
    text_free(&value);
    text_free(&remark);
    text_free(&percent);
}

static void write_row(const struct sheet *sheet, size_t row, struct text *out)
{
    struct text cells = {0};

    for (size_t i = 0; i < sheet->columns.count; i++) {
        const struct column *column = &sheet->columns.items[i];

        if (column->style != COLUMN_HIDDEN)
            write_cell(&sheet_row(sheet, row)[i], column, sheet_column_is_text(sheet, i),
                       sheet_column_peak(sheet, i), &cells);
    }
    PAGE(out, "row", {"cells", cells.items});
    text_free(&cells);
}

static void write_table(const struct sheet *sheet, struct text *out)
{
    struct text headings = {0};
    struct text rows = {0};

    for (size_t i = 0; i < sheet->columns.count; i++) {
        if (sheet->columns.items[i].style != COLUMN_HIDDEN)
            PAGE(&headings, "heading", {"label", sheet->columns.items[i].label},
                 {"name", sheet->columns.items[i].name},
                 {"kind", sheet_column_is_text(sheet, i)                     ? "text"
                          : sheet->columns.items[i].style == COLUMN_REMARKED ? "remarked"
                                                                             : "number"});
    }
    for (size_t row = 0; row < sheet_row_count(sheet); row++)
        write_row(sheet, row, &rows);
    PAGE(out, "table", {"title", sheet->title}, {"headings", headings.items}, {"rows", rows.items});
    text_free(&headings);
    text_free(&rows);
}

static void write_listing(const struct sheet *sheet, struct text *out)
{
    struct text lines = {0};

    FOR_EACH (line, sheet->data)
        text_printf(&lines, "%s\n", line->text);
    PAGE(out, "listing", {"text", lines.items});
    text_free(&lines);
}

static void write_sheet(const struct sheet *sheet, struct text *out)
{
    struct text body = {0};
    bool is_chart = sheet->form != FORM_TABLE && sheet->form != FORM_LISTING;

    if (is_chart)
        chart_write_svg(sheet, &body);
    else if (sheet->form == FORM_TABLE)
        write_table(sheet, &body);
    else
        write_listing(sheet, &body);
    if (sheet->cut_short)
        template_append(&body, report_page_html, "cut-short");
    PAGE(out, is_chart ? "chart" : "sheet", {"name", sheet->name}, {"title", sheet->title},
         {"caption", sheet->caption}, {"open", sheet->folded ? "" : " open"}, {"body", body.items});
    text_free(&body);
}

static void write_section(const struct section *section, struct text *out)
{
    struct text paragraphs = {0};
    struct text sheets = {0};

    FOR_EACH (paragraph, section->paragraphs)
        PAGE(&paragraphs, "paragraph", {"text", *paragraph});
    FOR_EACH (sheet, section->sheets)
        write_sheet(*sheet, &sheets);
    PAGE(out, "section", {"name", section->name}, {"title", section->title},
         {"paragraphs", paragraphs.items}, {"sheets", sheets.items});
    text_free(&paragraphs);
    text_free(&sheets);
}

void report_write_html(const struct document *document, struct text *out)
{
    struct text findings = {0};
    struct text links = {0};
    struct text sections = {0};

    FOR_EACH (finding, document->findings)
        PAGE(&findings, "finding", {"section", finding->section},
             {"tone", tone_name(finding->tone)}, {"headline", finding->headline},
             {"detail", finding->detail});
    FOR_EACH (section, document->sections) {
        PAGE(&links, "link", {"name", section->name}, {"title", section->title});
        write_section(section, &sections);
    }
    text_append(out, HTML_SIGNATURE);
    PAGE(out, "page", {"title", document->title}, {"subtitle", document->subtitle},
         {"page-style", report_page_css}, {"chart-style", report_chart_css},
         {"script", report_page_js}, {"findings", findings.items}, {"links", links.items},
         {"sections", sections.items});
    text_free(&findings);
    text_free(&links);
    text_free(&sections);
}
