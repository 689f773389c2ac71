#include <math.h>

#include "results/document/formats.h"
#include "results/text/json_writer.h"

const char *unit_name(enum unit unit)
{
    return unit == UNIT_NANOSECONDS ? "ns" : unit == UNIT_FRACTION ? "fraction" : "number";
}

const char *tone_name(enum tone tone)
{
    static const char *const names[] = {"plain", "good", "bad", "caution"};

    return names[tone];
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static void write_datum(const struct datum *datum, struct json_writer *json)
{
    struct text number = {0};

    if (datum->text) {
        json_string(json, NULL, datum->name ? datum->name : datum->text);
    } else if (!isfinite(datum->number)) {
        json_null(json, NULL);
    } else {
        number_write_plain(datum->number, &number);
        json_verbatim(json, NULL, number.items);
    }
    text_free(&number);
}

static void write_sheet(const struct sheet *sheet, struct json_writer *json)
{
    json_open_object(json, NULL);
    json_string(json, "name", or_empty(sheet->name));
    json_string(json, "title", or_empty(sheet->title));
    json_string(json, "caption", or_empty(sheet->caption));
    json_bool(json, "complete", !sheet->rows_left_out);
    json_integer(json, "rows_left_out", (int64_t)sheet->rows_left_out);
    json_open_array(json, "columns");
    FOR_EACH (column, sheet->columns)
        json_string(json, NULL, or_empty(column->name));
    json_close_array(json);
    json_open_array(json, "rows");
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        json_open_array(json, NULL);
        for (size_t i = 0; i < sheet->columns.count; i++)
            write_datum(&sheet_row(sheet, row)[i], json);
        json_close_array(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static void write_section(const struct section *section, struct json_writer *json)
{
    json_open_object(json, NULL);
    json_string(json, "name", section->name);
    json_string(json, "title", section->title);
    json_strings(json, "paragraphs", section->paragraphs.items, section->paragraphs.count);
    json_open_array(json, "tables");
    FOR_EACH (sheet, section->sheets)
        write_sheet(*sheet, json);
    json_close_array(json);
    json_close_object(json);
}

static void write_finding(const struct finding *finding, struct json_writer *json)
{
    static const enum tone tones[] = {
        [SEVERITY_CRITICAL] = TONE_BAD,    [SEVERITY_PROBLEM] = TONE_BAD,
        [SEVERITY_WARNING] = TONE_CAUTION, [SEVERITY_GOOD] = TONE_GOOD,
        [SEVERITY_FACT] = TONE_PLAIN,      [SEVERITY_CAVEAT] = TONE_CAUTION,
    };

    json_open_object(json, NULL);
    json_string(json, "severity", severity_name(finding->severity));
    json_string(json, "subject", finding->subject);
    json_string(json, "headline", finding->headline);
    json_string(json, "detail", finding->cause);
    json_string(json, "next_step", finding->next_step);
    json_string(json, "command", finding->command);
    json_string(json, "section", finding->section);
    json_string(json, "tone", tone_name(tones[finding->severity]));
    json_close_object(json);
}

void report_write_json(const struct document *document, struct text *out)
{
    struct json_writer json = json_begin(out, JSON_INDENTED);

    json_open_object(&json, NULL);
    json_string(&json, "kind", JSON_REPORT_KIND);
    json_string(&json, "title", document->title);
    json_string(&json, "subtitle", or_empty(document->subtitle));
    json_open_array(&json, "findings");
    FOR_EACH (finding, document->findings)
        write_finding(finding, &json);
    json_close_array(&json);
    json_open_array(&json, "sections");
    FOR_EACH (section, document->sections)
        write_section(section, &json);
    json_close_array(&json);
    if (document->comparison_json.count)
        json_verbatim(&json, "comparison", text_string(&document->comparison_json));
    json_close_object(&json);
    json_end(&json);
}
