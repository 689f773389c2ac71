#include <string.h>

#include "results/document/formats.h"
#include "results/html/chart.h"
#include "results/text/template.h"

extern const char report_page_html[];
extern const char report_page_css[];
extern const char report_chart_css[];
extern const char report_page_js[];

#define PAGE(out, part, ...) FILL(out, report_page_html, part, __VA_ARGS__)

/* A curve's table of values has about so many of its rows. */
enum { MOST_CURVE_ROWS = 24 };
/* On a narrow screen, a row's name wraps beyond this; page.css has the same width. */
enum { WIDEST_PINNED = 17 };

/* What the cells of a column share. */
struct column_layout {
    bool is_text;
    bool names_rows; /* so it stays in view while the others scroll */
    double peak;
};

static void write_cell(const struct datum *datum, const struct column *column,
                       struct column_layout layout, struct text *out)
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
        text_printf(&percent, "%.1f", 100 * datum->number / layout.peak);
    PAGE(out,
         layout.is_text ? "text-cell"
         : has_bar      ? "bar-cell"
                        : "number-cell",
         {"text", shown.items}, {"value", value.items}, {"remark", remark.items},
         {"percent", percent.items}, {"column", column->name}, {"tone", tone_name(datum->tone)},
         {"pinned", !layout.names_rows            ? ""
                    : shown.count > WIDEST_PINNED ? " pinned long"
                                                  : " pinned"});
    text_free(&shown);
    text_free(&value);
    text_free(&remark);
    text_free(&percent);
}

/* The first, unless that only says which variant the row is of. */
static size_t naming_column(const struct sheet *sheet)
{
    const struct column *columns = sheet->columns.items;

    return sheet->columns.count > 1 && strcmp(columns[0].name, "variant") == 0 &&
           (sheet_column_is_text(sheet, 1) || columns[1].style == COLUMN_EXACT);
}

static void write_rows(const struct sheet *sheet, const struct column_layout *layouts,
                       struct text *out)
{
    size_t rows = sheet_row_count(sheet);
    bool is_curve = (sheet->form == FORM_LINES && !sheet->stepped) || sheet->form == FORM_AREAS;
    size_t stride = is_curve ? (rows - 1) / MOST_CURVE_ROWS + 1 : 1;
    struct text cells = {0};

    for (size_t row = 0; row < rows; row++) {
        if (row % stride && row + 1 < rows)
            continue;
        text_clear(&cells);
        for (size_t i = 0; i < sheet->columns.count; i++) {
            if (sheet->columns.items[i].style != COLUMN_HIDDEN)
                write_cell(&sheet_row(sheet, row)[i], &sheet->columns.items[i], layouts[i], &cells);
        }
        PAGE(out, "row", {"cells", cells.items});
    }
    text_free(&cells);
}

static void write_table(const struct sheet *sheet, struct text *out)
{
    struct column_layout *layouts = memory_zeroed(sheet->columns.count, sizeof *layouts);
    struct text headings = {0};
    struct text rows = {0};

    for (size_t i = 0; i < sheet->columns.count; i++) {
        const struct column *column = &sheet->columns.items[i];

        layouts[i] = (struct column_layout){sheet_column_is_text(sheet, i),
                                            i == naming_column(sheet), sheet_column_peak(sheet, i)};
        if (column->style != COLUMN_HIDDEN)
            PAGE(&headings, "heading", {"label", column->label}, {"name", column->name},
                 {"pinned", layouts[i].names_rows ? " pinned" : ""},
                 {"kind", layouts[i].is_text                 ? "text"
                          : column->style == COLUMN_REMARKED ? "remarked"
                                                             : "number"});
    }
    write_rows(sheet, layouts, &rows);
    PAGE(out, "table", {"title", sheet->title}, {"headings", headings.items}, {"rows", rows.items});
    text_free(&headings);
    text_free(&rows);
    free(layouts);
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
    struct text chart = {0};
    struct text cut = {0};

    if (sheet->form == FORM_LISTING)
        write_listing(sheet, &body);
    else
        write_table(sheet, &body);
    if (sheet->form != FORM_TABLE && sheet->form != FORM_LISTING)
        chart_write_svg(sheet, &chart);
    if (sheet->rows_left_out)
        sheet_write_cut(sheet, &cut);
    PAGE(out, chart.count ? "chart" : "sheet", {"name", sheet->name}, {"title", sheet->title},
         {"caption", sheet->caption}, {"open", sheet->folded ? "" : " open"}, {"body", body.items},
         {"chart", chart.items}, {"cut", cut.items});
    text_free(&body);
    text_free(&chart);
    text_free(&cut);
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

static void write_finding(const struct finding *finding, struct text *out)
{
    struct text command = {0};

    if (*finding->command)
        PAGE(&command, "listing", {"text", finding->command});
    PAGE(out, "finding", {"section", *finding->section ? finding->section : "findings"},
         {"severity", severity_name(finding->severity)}, {"headline", finding->headline},
         {"badge", finding->severity <= SEVERITY_WARNING ? severity_name(finding->severity) : ""},
         {"cause", finding->cause}, {"next-step", finding->next_step}, {"command", command.items});
    text_free(&command);
}

void report_write_html(const struct document *document, struct text *out)
{
    struct text findings = {0};
    struct text links = {0};
    struct text sections = {0};

    FOR_EACH (finding, document->findings)
        write_finding(finding, &findings);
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
