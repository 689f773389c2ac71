/* An event of the API server's audit log. */
#include <string.h>

#include "sim/manifests/manifest.h"
#include "sim/traces/kubernetes/recording.h"

enum { FIRST_SUCCESS = 200, LAST_SUCCESS = 299, LAST_STATUS = 999 };

static const char *text_at(const struct value *event, const char *path)
{
    return value_text(value_at(event, path), "");
}

static bool text_is(const struct value *event, const char *path, const char *wanted)
{
    return strcmp(text_at(event, path), wanted) == 0;
}

/* `persistentvolumeclaims` is PersistentVolumeClaim. NULL for a kind that is not modelled. */
static const char *kind_of_resource(const char *resource)
{
    if (strcmp(resource, "bindings") == 0)
        return kind_name(KIND_POD);
    for (enum kind kind = 0; kind < KIND_FIRST_CUSTOM; kind++) {
        if (strcmp(resource, kind_descriptor(kind)->plural) == 0)
            return kind_name(kind);
    }
    return NULL;
}

/* A manifest that only names the request's target, or NULL if that is not modelled. */
static const struct value *target_of(struct arena *arena, const struct value *event)
{
    const struct value *reference = value_get(event, "objectRef");
    const char *name = kind_of_resource(text_at(reference, "resource"));
    const char *group = text_at(reference, "apiGroup");
    struct value empty = {.file = event->file, .line = event->line, .type = VALUE_MAP};
    struct text version = {0};
    enum kind kind = KIND_POD;

    if (!name)
        return NULL;
    text_printf(&version, "%s%sv1", group, *group ? "/" : "");

    const char *kept = arena_copy_string(arena, version.items, version.count);
    const struct value *target = value_with(arena, &empty, "metadata", reference);

    text_free(&version);
    target = value_with(arena, target, "kind", value_of_text(arena, name, event));
    target = value_with(arena, target, "apiVersion", value_of_text(arena, kept, event));
    return manifest_kind(target, &kind) ? target : NULL;
}

static const char *cause_to_pass_over(const struct value *event, int64_t status)
{
    const char *query = strchr(text_at(event, "requestURI"), '?');

    if (!text_is(event, "stage", "ResponseComplete"))
        return "audit stage other than ResponseComplete";
    if (!names_include(NAMES("create", "update", "patch", "delete", "deletecollection"),
                       text_at(event, "verb")))
        return "request that only reads";
    if (status < FIRST_SUCCESS || status > LAST_SUCCESS)
        return "request that failed";
    if ((query && strstr(query, "dryRun=")) || value_at(event, "requestObject.dryRun") ||
        value_at(event, "requestObject.deleteOptions.dryRun"))
        return "dry run";
    return NULL;
}

static bool is_by_scheduler(const struct value *event)
{
    const char *agent = text_at(event, "userAgent");

    return text_is(event, "user.username", "system:kube-scheduler") ||
           strncmp(agent, "kube-scheduler/", strlen("kube-scheduler/")) == 0;
}

/* The server removes an object once its deletion waits for nothing more, and logs no more of it. */
static enum sighting_type type_after_write(const struct value *object, bool deletes)
{
    bool is_marked = value_at(object, "metadata.deletionTimestamp");
    bool is_held = value_items(value_at(object, "metadata.finalizers")).count ||
                   value_items(value_at(object, "spec.finalizers")).count;

    if (!deletes && !is_marked)
        return SIGHTING_MODIFIED;
    if (!text_is(object, "kind", "Pod"))
        return is_held ? SIGHTING_MODIFIED : SIGHTING_GONE;
    return text_is(object, "metadata.deletionGracePeriodSeconds", "0") ? SIGHTING_GONE
                                                                       : SIGHTING_DELETING;
}

/* The response lists the objects as they were. Each counts as a row of its own. */
static void read_deleted_collection(struct reading *reading, const struct value *list,
                                    struct report report)
{
    struct recording *recording = reading->state;
    struct value items = value_items(value_get(list, "items"));

    if (!items.count)
        drop_row(reading, "deletion of no objects");
    FOR_EACH (item, items) {
        if (item != items.items)
            begin_row(reading, value_origin(item));
        report.manifest = manifest_in_list(&recording->scratch, item, list);
        report.is_whole = true;
        report.type = type_after_write(report.manifest, true);
        sighting_add(reading, &report);
    }
}

static void drop_bodiless(struct reading *reading, const struct value *event)
{
    notes_add(reading->notes, NOTE_WARNING, value_origin(event), 1,
              "writes were logged without their result: the audit policy needs level "
              "RequestResponse");
    drop_row(reading, "write logged without a body");
}

static void read_write(struct reading *reading, const struct value *event, struct report report)
{
    const struct value *response = value_get(event, "responseObject");
    const char *subresource = text_at(event, "objectRef.subresource");
    bool deletes = text_is(event, "verb", "delete");

    if (strcmp(subresource, "binding") == 0 || text_is(event, "objectRef.resource", "bindings")) {
        report.node = value_text(value_at(event, "requestObject.target.name"), NULL);
        if (!report.node) {
            drop_bodiless(reading, event);
            return;
        }
    } else if (strcmp(subresource, "eviction") == 0) {
        report.type = SIGHTING_DELETING;
    } else if (text_is(response, "kind", text_at(report.manifest, "kind"))) {
        report.manifest = response;
        report.is_whole = true;
        report.type = text_is(event, "verb", "create") ? SIGHTING_CREATED
                                                       : type_after_write(response, deletes);
    } else if (deletes) {
        report.type = type_after_write(report.manifest, true);
    } else if (response && manifest_is_list(response)) {
        read_deleted_collection(reading, response, report);
        return;
    } else if (*subresource && strcmp(subresource, "status") != 0) {
        drop_row(reading, "subresource that is not replayed");
        return;
    } else {
        drop_bodiless(reading, event);
        return;
    }
    sighting_add(reading, &report);
}

void audit_event_read(struct reading *reading, const struct value *event)
{
    struct recording *recording = reading->state;
    struct report report = {.type = SIGHTING_MODIFIED, .by_scheduler = is_by_scheduler(event)};
    int64_t status = 0;

    if (!value_read_integer(value_at(event, "responseStatus.code"), 0, LAST_STATUS, &status,
                            reading->error))
        return;

    const char *cause = cause_to_pass_over(event, status);

    if (!cause)
        report.manifest = target_of(&recording->scratch, event);
    if (!report.manifest) {
        drop_row(reading, cause ? cause : "kind that is not modelled");
        return;
    }
    /* Unlike the end of a request, its start comes before all that the request causes. */
    if (value_read_time(value_require(event, "requestReceivedTimestamp", reading->error),
                        &report.at_ns, reading->error) &&
        !error_is_set(reading->error))
        read_write(reading, event, report);
}
