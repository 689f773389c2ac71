/* Files of JSON or YAML records, and the forms of dumps, watches and the simulator's recordings. */
#include <math.h>
#include <string.h>

#include "sim/manifests/dumps/dump.h"
#include "sim/manifests/dumps/embedded_config.h"
#include "sim/manifests/field.h"
#include "sim/manifests/manifest.h"
#include "sim/traces/kubernetes/recording.h"
#include "sim/traces/reading/contents.h"
#include "sim/values/scalar.h"

/* RFC 3339, or Unix seconds as jq's `now` gives them. */
static bool read_stamp(const struct value *stamp, int64_t *at_ns, struct error *error)
{
    double seconds = 0;

    *at_ns = NO_TIME;
    if (!stamp || stamp->type != VALUE_NUMBER)
        return value_read_time(stamp, at_ns, error);
    if (!value_read_real(stamp, 0, (double)LATEST_TRACE_NS / SECOND_NS, &seconds, error))
        return false;
    *at_ns = llround(seconds * ((double)SECOND_NS / MICROSECOND_NS)) * MICROSECOND_NS;
    return true;
}

/*
 * A watch opens with an ADDED for each object that exists, in order of name. Without times, only
 * that order, and pods that have a node already, tell those from new objects.
 */
static bool may_be_in_opening_list(struct recording *recording, const struct report *report)
{
    struct file_progress *file = &recording->file;
    struct text name = {0};

    if (file->is_past_list || report->type != SIGHTING_ADDED || report->at_ns != NO_TIME) {
        file->is_past_list = true;
        return false;
    }
    text_printf(&name, "%s/%s", value_text(value_at(report->manifest, "metadata.namespace"), ""),
                value_text(value_at(report->manifest, "metadata.name"), ""));

    int64_t last_ns = manifest_last_time_ns(report->manifest);

    file->is_past_list = strcmp(name.items, text_string(&file->last_listed)) <= 0 &&
                         !value_at(report->manifest, "spec.nodeName") && last_ns >= file->clock_ns;
    text_free(&file->last_listed);
    file->last_listed = name;
    return !file->is_past_list;
}

struct event_form {
    const char *type_key;
    const char *object_key;
    const char *const *types; /* added, modified, deleted, and then those without an object */
};

static const struct event_form event_forms[] = {
    {"type", "object", NAMES("ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR")},
    {"event", "resource", NAMES("Add", "Update", "Delete")},
};

static void read_event(struct reading *reading, const struct value *event,
                       const struct event_form *form)
{
    static const enum sighting_type types[] = {SIGHTING_ADDED, SIGHTING_MODIFIED, SIGHTING_GONE};
    const struct value *written = value_get(event, form->type_key);
    struct report report = {.manifest = value_get(event, form->object_key)};
    int type = 0;

    if (!value_read_choice(written, form->types, &type, reading->error) ||
        !read_stamp(value_get(event, "time"), &report.at_ns, reading->error))
        return;
    if (type >= (int)COUNT_OF(types)) {
        if (strcmp(written->text, "ERROR") == 0)
            notes_add(reading->notes, NOTE_WARNING, value_origin(event), 1,
                      "a watch broke off: changes are missing until it was started again");
        drop_row(reading, "bookmark or error of a watch");
        return;
    }
    report.type = types[type];
    report.is_whole = report.type != SIGHTING_GONE || value_get(report.manifest, "spec");
    if (may_be_in_opening_list(reading->state, &report))
        report.type = SIGHTING_LISTED;
    sighting_add(reading, &report);
}

/* A second scheduler's configuration says nothing of the default one, which runs beside it. */
static const struct value *with_default_profile(struct arena *arena, const struct value *config)
{
    const struct value *profiles = value_get(config, "profiles");
    const struct value *name = value_of_text(arena, "default-scheduler", config);
    const struct value *first = value_items(profiles).items;
    VECTOR(struct value) all = {0};

    if (!value_get(first, "schedulerName") ||
        manifest_find_item(profiles, "schedulerName", name->text))
        return config;
    FOR_EACH (profile, *profiles)
        vector_push(&all, *profile);
    vector_push(&all, *value_with_path(arena, value_with(arena, NULL, "schedulerName", name),
                                       NAMES("plugins", "queueSort"),
                                       value_at(first, "plugins.queueSort")));
    config = value_with(arena, config, "profiles",
                        value_of_items(arena, all.items, all.count, profiles));
    vector_free(&all);
    return config;
}

static void adopt_config(struct reading *reading, const struct value *manifest)
{
    struct recording *recording = reading->state;
    struct arena *arena = reading->arena;
    const struct value *config =
        find_scheduler_config(arena, value_copy(arena, manifest), reading->error);

    if (!config)
        return;
    recording->settings = value_with_path(arena, NULL, NAMES("scheduler", "config"),
                                          with_default_profile(arena, config));
    notes_add(reading->notes, NOTE_ROWS_USED, value_origin(manifest), 1, "scheduler configuration");
}

static void read_record(struct reading *reading, const struct value *record)
{
    if (record->type != VALUE_MAP) {
        value_refuse(record, reading->error, "a manifest, a watch event or an audit event");
        return;
    }
    if (value_get(record, "auditID")) {
        audit_event_read(reading, record);
        return;
    }
    for (const struct event_form *form = event_forms; form < event_forms + COUNT_OF(event_forms);
         form++) {
        if (value_get(record, form->type_key) && value_get(record, form->object_key)) {
            read_event(reading, record, form);
            return;
        }
    }
    sighting_add(reading, &(struct report){SIGHTING_SNAPSHOT, NO_TIME, record, .is_whole = true});
}

static void take_record(void *context, const struct value *record, bool is_listed)
{
    struct reading *reading = context;
    struct recording *recording = reading->state;

    arena_reset(&recording->scratch);
    begin_row(reading, value_origin(record));
    /* A whole cluster may hold configurations that no scheduler uses. */
    if (!is_listed && reading->contents->file_was_named && !recording->settings &&
        holds_scheduler_config(record))
        adopt_config(reading, record);
    else
        read_record(reading, record);
    end_row(reading);
}

static void recover(void *context, bool is_last_event)
{
    struct reading *reading = context;
    const struct recording *recording = reading->state;

    begin_row(reading, (struct origin){recording->file.name});
    if (is_last_event) {
        *reading->error = (struct error){0};
        drop_row(reading, "cut short by the end of the recording");
    }
    end_row(reading);
}

bool records_read(struct reading *reading, struct stream *stream)
{
    struct recording *recording = reading->state;

    text_free(&recording->file.last_listed);
    recording->file =
        (struct file_progress){.name = stream_origin(stream).file, .clock_ns = NO_TIME};
    return dump_read(stream, reading->contents->file_was_named,
                     (struct dump_visitor){take_record, recover, reading, recording->pool},
                     reading->error);
}
