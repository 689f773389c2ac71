/* Google clusterdata-2019: machine_events and instance_events, as JSON lines. */
#include <math.h>
#include <string.h>

#include "core/api/resources.h"
#include "sim/traces/formats/borg.h"

#define LARGEST_FRACTION 100.0

static bool first_line_has(const struct stream *stream, const char *words)
{
    const char *head = stream_head(stream);

    return memmem(head, strcspn(head, "\n"), words, strlen(words));
}

static bool recognises(const struct stream *stream)
{
    return *stream_head(stream) == '{' && first_line_has(stream, "\"type\"") &&
           first_line_has(stream, "\"time\"") && !first_line_has(stream, "\"apiVersion\"") &&
           (first_line_has(stream, "\"instance_index\"") ||
            first_line_has(stream, "\"machine_id\""));
}

/* A field that is absent has its default, 0. */
static int64_t integer(struct reading *reading, const struct value *row, const char *key,
                       int64_t least, int64_t most)
{
    int64_t number = 0;

    return value_read_integer(value_get(row, key), least, most, &number, reading->error) ? number
                                                                                         : 0;
}

static int64_t amount(struct reading *reading, const struct value *resources, enum amount which)
{
    double fraction = 0;

    value_read_real(value_get(resources, which == AMOUNT_CPU_MILLI ? "cpus" : "memory"), 0,
                    LARGEST_FRACTION, &fraction, reading->error);
    return llround(MIN(fraction * (double)fraction_scale(reading)[which], (double)LARGEST_AMOUNT));
}

static void read_machine_event(struct reading *reading, const struct value *row)
{
    static const enum machine_change changes[] = {MACHINE_ADD, MACHINE_REMOVE, MACHINE_UPDATE};
    const struct value *capacity = value_get(row, "capacity");
    int64_t type = integer(reading, row, "type", 0, COUNT_OF(changes));
    int64_t id = integer(reading, row, "machine_id", 0, INT64_MAX);
    struct machine machine = {.size_unknown = !value_get(capacity, "cpus")};

    if (!type) {
        drop_row(reading, "machine event of unknown type");
        return;
    }
    machine.change = changes[type - 1];
    machine.texts[MACHINE_RACK] = value_text(value_get(row, "switch_id"), "");
    machine.amounts[AMOUNT_CPU_MILLI] = amount(reading, capacity, AMOUNT_CPU_MILLI);
    machine.amounts[AMOUNT_MEMORY_BYTES] = amount(reading, capacity, AMOUNT_MEMORY_BYTES);
    borg_add_machine(reading, machine, id, integer(reading, row, "time", 0, INT64_MAX));
}

static void read_instance_event(struct reading *reading, const struct value *row)
{
    static const enum borg_change changes[] = {BORG_SUBMIT, BORG_QUEUE,  BORG_ENABLE, BORG_SCHEDULE,
                                               BORG_STOP,   BORG_STOP,   BORG_STOP,   BORG_STOP,
                                               BORG_STOP,   BORG_UPDATE, BORG_UPDATE};
    const struct value *request = value_get(row, "resource_request");
    struct borg_event event = {.origin = value_origin(row)};

    if (integer(reading, row, "alloc_collection_id", 0, INT64_MAX)) {
        drop_row(reading, "task inside an alloc, which holds its resources");
        return;
    }
    event.time_us = integer(reading, row, "time", 0, INT64_MAX);
    event.job = integer(reading, row, "collection_id", 0, INT64_MAX);
    event.index = (int32_t)integer(reading, row, "instance_index", 0, INT32_MAX);
    event.machine = integer(reading, row, "machine_id", -1, INT64_MAX);
    event.change = changes[integer(reading, row, "type", 0, COUNT_OF(changes) - 1)];
    event.priority = (int32_t)integer(reading, row, "priority", 0, HIGHEST_TRACE_PRIORITY);
    event.has_request = value_items(request).count;
    event.cpu_milli = amount(reading, request, AMOUNT_CPU_MILLI);
    event.memory_bytes = amount(reading, request, AMOUNT_MEMORY_BYTES);
    if (event.change == BORG_SUBMIT && value_items(value_get(row, "constraint")).count)
        notes_add(reading->notes, NOTE_NOT_MODELLED, event.origin, 1,
                  "Borg's constraints on machine attributes");
    borg_add_event(reading, &event);
}

static ssize_t read_bytes(void *stream, char *buffer, size_t size, struct error *error)
{
    size_t count = stream_read(stream, buffer, size, error);

    return error_is_set(error) ? -1 : (ssize_t)count;
}

static bool read_events(struct reading *reading, struct stream *stream)
{
    struct json_stream *json = json_stream_open(stream_origin(stream).file, read_bytes, stream);

    for (const struct value *row; (row = json_stream_next(json, reading->error));) {
        begin_row(reading, value_origin(row));
        if (value_get(row, "collection_id"))
            read_instance_event(reading, row);
        else if (value_require(row, "machine_id", reading->error))
            read_machine_event(reading, row);
        if (!end_row(reading))
            break;
    }
    json_stream_close(json);
    return !error_is_set(reading->error);
}

static bool finish(struct reading *reading)
{
    static const struct priority_band bands[] = {{"free", 0},         {"best-effort-batch", 100},
                                                 {"middle", 116},     {"production", 120},
                                                 {"monitoring", 360}, {0}};

    return borg_join_events(reading, bands);
}

const struct trace_format borg_2019_format = {
    .name = "borg-2019",
    .title = "Google Borg, 2019",
    .state_size = sizeof(struct borg),
    .recognises = recognises,
    .read = read_events,
    .begin = borg_begin,
    .finish = finish,
    .destroy = borg_destroy,
};
