#include <inttypes.h>

#include "results/text/figures.h"
#include "results/text/places.h"
#include "results/text/table.h"
#include "results/timeline/timeline.h"

static void write_time(int64_t at_ns, struct text *out)
{
    text_printf(out, "%" PRId64 ".%06" PRId64 " s", at_ns / SECOND_NS,
                at_ns % SECOND_NS / MICROSECOND_NS);
}

/* To the nanosecond, so that parts can be seen to add up. */
static void write_exact(int64_t duration_ns, struct text *out)
{
    text_printf(out, "%" PRId64 ".%09" PRId64 " s", duration_ns / SECOND_NS,
                duration_ns % SECOND_NS);
}

static void write_moments(const struct pod_timeline *timeline, struct text *out)
{
    struct table table = {.left_aligned = ~UINT64_C(1)};

    FOR_EACH (moment, timeline->moments) {
        bool is_tally = moment->kind == MOMENT_FOLD && moment > timeline->moments.items &&
                        moment[-1].kind == MOMENT_FOLD;
        struct text *cell = table_cell(&table);

        if (!is_tally)
            write_time(moment->at_ns, cell);
        text_printf(table_cell(&table), "%s%s", is_tally ? "  " : "", moment->label);
        cell = table_cell(&table);
        if (moment->count > 1) {
            format_value(cell, UNIT_NUMBER, (double)moment->count);
            text_append(cell, moment->kind == MOMENT_FOLD && !is_tally ? " " : " times ");
        }
        text_append(cell, moment->text);
        if (moment->last_ns > moment->at_ns && !is_tally) {
            text_append(cell, " (until ");
            write_time(moment->last_ns, cell);
            text_append(cell, ")");
        }
        table_end_row(&table);
    }
    table_finish(&table, out);
}

static void write_parts(const struct pod_timeline *timeline, struct text *out)
{
    enum { MEANING_COLUMN = 3 };
    struct table table = {.left_aligned = 1 | 1 << MEANING_COLUMN};

    text_append(out, "\nIts wait:\n");
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        if (timeline->parts_ns[place] == 0)
            continue;
        text_printf(table_cell(&table), "  %s", place_name(place));
        write_exact(timeline->parts_ns[place], table_cell(&table));
        format_value(table_cell(&table), UNIT_FRACTION,
                     (double)timeline->parts_ns[place] / (double)timeline->wait_ns);
        table_add(&table, place_meaning(place));
        table_end_row(&table);
    }
    table_add(&table, "  in all");
    write_exact(timeline->wait_ns, table_cell(&table));
    table_finish(&table, out);
}

static void write_parallels(const struct pod_timeline *timeline, struct text *out)
{
    struct table table = {.left_aligned = UINT64_MAX};

    text_append(out, "\nIn other runs (--run):\n");
    FOR_EACH (parallel, timeline->parallels) {
        text_printf(table_cell(&table), "  %" PRId64, parallel->run_id);
        table_add(&table, parallel->variant);
        table_add(&table, parallel->outcome);
        format_value(table_cell(&table), UNIT_NANOSECONDS, (double)parallel->wait_ns);
        text_printf(table_cell(&table), "%" PRId64 " attempt%s", parallel->attempts,
                    parallel->attempts == 1 ? "" : "s");
        table_end_row(&table);
    }
    table_finish(&table, out);
}

void pod_timeline_write_text(const struct pod_timeline *timeline, struct text *out)
{
    text_append_printable(out, timeline->pod);
    if (timeline->uid)
        text_printf(out, " (uid %" PRId64 ")", timeline->uid);
    text_append(out, ": ");
    text_append_printable(out, timeline->description);
    text_append(out, "\n\n");
    write_moments(timeline, out);
    if (timeline->wait_ns > 0)
        write_parts(timeline, out);
    if (timeline->parallels.count)
        write_parallels(timeline, out);
}

void pod_timeline_write_json(const struct pod_timeline *timeline, struct json_writer *json)
{
    json_open_object(json, NULL);
    json_string(json, "pod", timeline->pod);
    json_string(json, "outcome", timeline->outcome);
    json_integer(json, "uid", timeline->uid);
    json_integer(json, "attempts", timeline->attempts);
    json_integer(json, "wait_ns", timeline->wait_ns);
    json_open_object(json, "parts_ns");
    for (enum place place = 0; place < PLACE_COUNT; place++)
        json_integer(json, place_name(place), timeline->parts_ns[place]);
    json_close_object(json);
    json_open_array(json, "timeline");
    FOR_EACH (moment, timeline->moments) {
        json_open_object(json, NULL);
        json_integer(json, "at_ns", moment->at_ns);
        json_integer(json, "last_ns", moment->last_ns);
        json_integer(json, "count", moment->count);
        json_string(json, "what", moment->label);
        json_string(json, "text", moment->text);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}
