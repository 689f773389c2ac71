/* Files of JSON or YAML records, and the forms of dumps, watches and the simulator's recordings. */
#include <math.h>
#include <string.h>

#include "sim/manifests/manifest.h"
#include "sim/traces/kubernetes/recording.h"
#include "sim/values/scalar.h"

#define BLANKS " \t\r\n"

static bool is_json(const char *head)
{
    head += strspn(head, BLANKS "[");
    return *head == '{' && head[1 + strspn(head + 1, BLANKS)] == '"';
}

/* Whether the text has this key in JSON or YAML, and not merely the word. */
static bool has_key(const char *head, const char *key)
{
    for (const char *at = head; (at = strstr(at, key)); at++) {
        const char *after = at + strlen(key);

        after += *after == '"';
        if ((at == head || strchr(BLANKS "\"{,", at[-1])) && after[strspn(after, " ")] == ':')
            return true;
    }
    return false;
}

bool record_is_recognised(const char *head)
{
    return has_key(head, "auditID") || ((has_key(head, "kind") || has_key(head, "apiVersion")) &&
                                        (has_key(head, "metadata") || has_key(head, "items")));
}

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

/* `list` is the List that holds the document, or NULL. */
static bool read_document(struct reading *reading, const struct value *document,
                          const struct value *list)
{
    struct recording *recording = reading->state;
    const struct value *holder = manifest_is_list(document) ? document : NULL;
    const struct value *items = holder ? value_get(holder, "items") : document;

    if (holder || document->type == VALUE_LIST) {
        if (!value_expect(items, VALUE_LIST, reading->error))
            return false;
        FOR_EACH (item, value_items(items)) {
            if (!read_document(reading, item, holder))
                return false;
        }
        return true;
    }
    arena_reset(&recording->scratch);
    begin_row(reading, value_origin(document));
    read_record(reading, manifest_in_list(&recording->scratch, document, list));
    return end_row(reading);
}

static ssize_t read_bytes(void *stream, char *buffer, size_t size, struct error *error)
{
    size_t count = stream_read(stream, buffer, size, error);

    return error_is_set(error) ? -1 : (ssize_t)count;
}

/* Returns whether to read on, after an error in the text. */
static bool recover(struct reading *reading, struct json_stream *json, struct origin origin,
                    bool is_first)
{
    begin_row(reading, origin);
    if (json_stream_was_cut_short(json) && !is_first) {
        *reading->error = (struct error){0};
        drop_row(reading, "cut short by the end of the recording");
        return false;
    }
    if (!end_row(reading))
        return false;
    json_stream_skip_line(json);
    return !json_stream_was_cut_short(json);
}

static void read_json(struct reading *reading, struct stream *stream)
{
    struct origin origin = {stream_origin(stream).file};
    struct json_stream *json = json_stream_open(origin.file, read_bytes, stream);

    for (bool is_first = true, reads_on = true; reads_on; is_first = false) {
        const struct value *document = json_stream_next(json, reading->error);

        if (document)
            reads_on = read_document(reading, document, NULL);
        else
            reads_on = error_is_set(reading->error) && recover(reading, json, origin, is_first);
    }
    json_stream_close(json);
}

static void read_yaml(struct reading *reading, struct stream *stream)
{
    struct text text = {0};
    struct arena arena = {0};
    const char *file = stream_origin(stream).file;

    if (stream_read_rest(stream, LARGEST_DOCUMENT_BYTES, &text, reading->error)) {
        const struct value *documents =
            document_parse(&arena, file, text_string(&text), text.count, reading->error);

        text_free(&text);
        if (documents)
            read_document(reading, documents, NULL);
    }
    text_free(&text);
    arena_free(&arena);
}

bool records_read(struct reading *reading, struct stream *stream)
{
    struct recording *recording = reading->state;

    text_free(&recording->file.last_listed);
    recording->file =
        (struct file_progress){.name = stream_origin(stream).file, .clock_ns = NO_TIME};
    if (is_json(stream_head(stream)))
        read_json(reading, stream);
    else
        read_yaml(reading, stream);
    return !error_is_set(reading->error);
}
