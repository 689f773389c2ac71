#include <math.h>

#include "results/report/formats.h"

const char *unit_name(enum unit unit)
{
    return unit == UNIT_NANOSECONDS ? "ns" : unit == UNIT_FRACTION ? "fraction" : "number";
}

const char *tone_name(enum tone tone)
{
    static const char *const names[] = {"plain", "good", "bad", "caution"};

    return names[tone];
}

static void write_datum(const struct datum *datum, struct text *out)
{
    if (datum->text)
        text_append_json(out, datum->name ? datum->name : datum->text);
    else if (isnan(datum->number))
        text_append(out, "null");
    else
        number_write_plain(datum->number, out);
}

static void write_sheet(const struct sheet *sheet, struct text *out)
{
    text_append_json_after(out, "\n   {\"name\": ", sheet->name);
    text_append_json_after(out, ", \"title\": ", sheet->title);
    text_append_json_after(out, ", \"caption\": ", sheet->caption);
    text_printf(out, ", \"complete\": %s,\n    \"columns\": [",
                sheet->cut_short ? "false" : "true");
    FOR_EACH (column, sheet->columns)
        text_append_json_after(out, column == sheet->columns.items ? "" : ", ", column->name);
    text_append(out, "],\n    \"rows\": [");
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        text_append(out, row ? ",\n     [" : "\n     [");
        for (size_t i = 0; i < sheet->columns.count; i++) {
            text_append(out, i ? ", " : "");
            write_datum(&sheet_row(sheet, row)[i], out);
        }
        text_append(out, "]");
    }
    text_append(out, "]}");
}

static void write_section(const struct section *section, struct text *out)
{
    text_append_json_after(out, "\n  {\"name\": ", section->name);
    text_append_json_after(out, ", \"title\": ", section->title);
    text_append(out, ", \"paragraphs\": [");
    FOR_EACH (paragraph, section->paragraphs)
        text_append_json_after(out, paragraph == section->paragraphs.items ? "" : ", ", *paragraph);
    text_append(out, "], \"tables\": [");
    FOR_EACH (sheet, section->sheets) {
        text_append(out, sheet == section->sheets.items ? "" : ",");
        write_sheet(*sheet, out);
    }
    text_append(out, "]}");
}

void report_write_json(const struct document *document, struct text *out)
{
    text_append_json_after(out, JSON_SIGNATURE "\n \"title\": ", document->title);
    text_append_json_after(out, ", \"subtitle\": ", document->subtitle);
    text_append(out, ",\n \"findings\": [");
    FOR_EACH (finding, document->findings) {
        text_append(out, finding == document->findings.items ? "" : ",");
        text_append_json_after(out, "\n  {\"section\": ", finding->section);
        text_append_json_after(out, ", \"tone\": ", tone_name(finding->tone));
        text_append_json_after(out, ", \"headline\": ", finding->headline);
        text_append_json_after(out, ", \"detail\": ", finding->detail);
        text_append(out, "}");
    }
    text_append(out, "],\n \"sections\": [");
    FOR_EACH (section, document->sections) {
        text_append(out, section == document->sections.items ? "" : ",");
        write_section(section, out);
    }
    text_printf(out, "],\n \"comparison\": %s}\n", text_string(&document->comparison_json));
}
