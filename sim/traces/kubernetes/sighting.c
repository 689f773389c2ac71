/* Takes from a manifest what joining needs to know, and finds each sighting a time. */
#include <string.h>

#include "core/base/hash.h"
#include "sim/manifests/dumps/dump.h"
#include "sim/manifests/dumps/unread_parts.h"
#include "sim/manifests/field.h"
#include "sim/traces/kubernetes/recording.h"
#include "sim/traces/reading/contents.h"
#include "sim/values/scalar.h"
#include "sim/values/value_pack.h"

void payload_append(struct text *bytes, const struct payload *payload)
{
    const char *const texts[] = {payload->namespace, payload->name, payload->node};

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_append_bytes(bytes, texts[i], strlen(texts[i]) + 1);
    if (payload->manifest_size)
        text_append_bytes(bytes, payload->manifest, payload->manifest_size);
}

struct payload payload_of(const void *record, size_t header_size, size_t size)
{
    struct payload payload = {.namespace = (const char *)record + header_size};

    payload.name = payload.namespace + strlen(payload.namespace) + 1;
    payload.node = payload.name + strlen(payload.name) + 1;
    payload.manifest = payload.node + strlen(payload.node) + 1;
    payload.manifest_size = size - (size_t)(payload.manifest - (const char *)record);
    return payload;
}

/* A bad time is reported when its manifest is decoded, if it matters there. */
static int64_t time_at(const struct value *value, const char *path)
{
    const char *text = value_text(value_at(value, path), NULL);
    int64_t unix_ns = NO_TIME;

    return text && timestamp_parse(text, &unix_ns) == PARSE_OK ? unix_ns : NO_TIME;
}

static int64_t last_time_among(const struct value *list, const char *path)
{
    int64_t last_ns = NO_TIME;

    FOR_EACH (item, value_items(list)) {
        int64_t time_ns = time_at(item, path);

        last_ns = MAX(last_ns, time_ns);
    }
    return last_ns;
}

static int64_t grace_of(const struct value *manifest)
{
    int64_t grace_ns = -1;

    field_read_seconds(field_of(value_at(manifest, "metadata.deletionGracePeriodSeconds")), -1,
                       &grace_ns, &(struct error){0});
    return grace_ns;
}

static int64_t deletion_request_ns(const struct value *manifest)
{
    int64_t deadline_ns = time_at(manifest, "metadata.deletionTimestamp");

    return deadline_ns == NO_TIME ? NO_TIME : MAX(deadline_ns - MAX(grace_of(manifest), 0), 0);
}

int64_t manifest_last_time_ns(const struct value *manifest)
{
    const struct value *conditions = value_at(manifest, "status.conditions");
    const int64_t times_ns[] = {
        time_at(manifest, "metadata.creationTimestamp"),
        time_at(manifest, "status.startTime"),
        deletion_request_ns(manifest),
        last_time_among(conditions, "lastTransitionTime"),
        last_time_among(conditions, "lastHeartbeatTime"),
        last_time_among(value_at(manifest, "metadata.managedFields"), "time"),
        last_time_among(value_at(manifest, "spec.taints"), "timeAdded"),
        last_time_among(value_at(manifest, "status.containerStatuses"),
                        "state.terminated.finishedAt"),
    };
    int64_t last_ns = NO_TIME;

    for (size_t i = 0; i < COUNT_OF(times_ns); i++)
        last_ns = MAX(last_ns, times_ns[i]);
    return last_ns;
}

/* Whatever the order of a map's members, which differs between kubectl and the audit log. */
static uint64_t digest_of(const struct value *value, const char *const *ignored_keys)
{
    uint64_t digest = hash_string(value_text(value, ""));

    FOR_EACH (item, value_items(value)) {
        if (!item->key)
            digest = hash_word(digest ^ digest_of(item, ignored_keys));
        else if (item->type != VALUE_NULL && !names_include(ignored_keys, item->key))
            digest += hash_word(hash_string(item->key) ^ digest_of(item, ignored_keys));
    }
    return digest;
}

static uint64_t digest_of_object(const struct value *manifest, enum kind kind)
{
    const char *const *ignored =
        NAMES("nodeName", "lastHeartbeatTime", "lastTransitionTime", "message", "reason");
    const char *const *none = (const char *const[]){NULL};
    uint64_t digest = digest_of(value_at(manifest, "metadata.labels"), none) ^
                      hash_word(digest_of(value_at(manifest, "metadata.ownerReferences"), none));

    FOR_EACH (member, *manifest) {
        if (!names_include(NAMES("metadata", "status"), member->key) ||
            (kind == KIND_NODE && strcmp(member->key, "status") == 0))
            digest += hash_word(hash_string(member->key) ^ digest_of(member, ignored));
    }
    return digest;
}

static const struct value *true_condition(const struct value *pod, const char *type)
{
    const struct value *found =
        manifest_find_item(value_at(pod, "status.conditions"), "type", type);

    return strcmp(value_text(value_get(found, "status"), ""), "True") == 0 ? found : NULL;
}

static void read_pod(const struct report *report, struct sighting *sighting)
{
    const struct value *pod = report->manifest;
    const struct value *reason = value_get(true_condition(pod, "DisruptionTarget"), "reason");
    const struct value *annotations = value_at(pod, "metadata.annotations");

    /* The kubelet writes this condition for a static pod too. */
    if (!value_get(annotations, "kubernetes.io/config.mirror"))
        sighting->bound_ns = time_at(true_condition(pod, "PodScheduled"), "lastTransitionTime");
    if (names_include(NAMES("Succeeded", "Failed"),
                      value_text(value_at(pod, "status.phase"), ""))) {
        int64_t exit_ns = last_time_among(value_at(pod, "status.containerStatuses"),
                                          "state.terminated.finishedAt");

        sighting->finished_ns = exit_ns == NO_TIME ? MAX(sighting->at_ns, 0) : exit_ns;
    }
    sighting->deleted_ns = deletion_request_ns(pod);
    if (sighting->deleted_ns == NO_TIME && report->type >= SIGHTING_DELETING)
        sighting->deleted_ns = MAX(sighting->at_ns, 0);
    sighting->grace_ns = grace_of(pod);
    sighting->is_preempted = strcmp(value_text(reason, ""), "PreemptionByScheduler") == 0 ||
                             (report->by_scheduler && report->type >= SIGHTING_DELETING);
}

static struct payload names_of(const struct report *report, enum kind kind)
{
    const char *written = value_text(value_at(report->manifest, "metadata.namespace"), "");
    const char *home = *written ? written : "default";
    const char *node = value_text(value_at(report->manifest, "spec.nodeName"), "");

    return (struct payload){
        .namespace = kind_is_namespaced(kind) ? home : "",
        .name = value_text(value_at(report->manifest, "metadata.name"), ""),
        .node = report->node ? report->node : node,
    };
}

static struct sighting sighting_of(struct recording *recording, const struct report *report,
                                   enum kind kind, const struct payload *names)
{
    const struct value *metadata = value_get(report->manifest, "metadata");
    const struct value *annotations = value_get(metadata, "annotations");
    const char *uid = value_text(value_get(metadata, "uid"), "");
    struct sighting sighting = {
        .origin = {recording->file.name, report->manifest->line},
        .sequence = ++recording->sighting_count,
        .name_hash = hash_word(hash_string(names->namespace) + kind) ^ hash_string(names->name),
        .uid_hash = *uid ? hash_string(uid) : 0,
        .at_ns = report->at_ns == NO_TIME ? manifest_last_time_ns(report->manifest) : report->at_ns,
        .created_ns = time_at(metadata, "creationTimestamp"),
        .bound_ns = NO_TIME,
        .finished_ns = NO_TIME,
        .deleted_ns = NO_TIME,
        .type = report->type,
        .kind = kind,
        .is_provisioned = value_get(annotations, "pv.kubernetes.io/provisioned-by"),
    };

    /* An object with only a generateName is like no other. */
    if (!*names->name)
        sighting.name_hash = hash_word((uint64_t)sighting.sequence);
    if (report->is_whole)
        value_read_integer(value_get(metadata, "resourceVersion"), 0, INT64_MAX, &sighting.version,
                           &(struct error){0});
    if (kind == KIND_POD)
        read_pod(report, &sighting);
    return sighting;
}

static void add_digests(struct sighting *sighting, const struct value *manifest)
{
    sighting->digest = digest_of_object(manifest, sighting->kind);
    sighting->annotations_hash =
        digest_of(value_at(manifest, "metadata.annotations"), (const char *const[]){NULL});
}

static void borrow_time(struct sighting *sighting, int64_t *clock_ns)
{
    sighting->time_is_borrowed = sighting->at_ns < *clock_ns && sighting->type != SIGHTING_SNAPSHOT;
    sighting->at_ns = *clock_ns = MAX(sighting->at_ns, MAX(*clock_ns, 0));
}

/* `bytes` start with the sighting, which has its time. */
static bool file_by_object(struct recording *recording, const struct text *bytes,
                           struct error *error)
{
    const struct sighting *sighting = (const struct sighting *)bytes->items;
    bool is_snapshot = sighting->type == SIGHTING_SNAPSHOT;
    struct spool_key key = {{(int64_t)sighting->name_hash,
                             is_snapshot ? sighting->created_ns : sighting->at_ns,
                             is_snapshot ? sighting->version : INT64_MAX}};

    if (is_snapshot) {
        recording->snapshot_ns = MAX(recording->snapshot_ns, sighting->at_ns);
    } else {
        recording->has_changes = true;
        recording->start_ns = MIN(recording->start_ns, sighting->at_ns);
        recording->end_ns = MAX(recording->end_ns, sighting->at_ns);
    }
    return spool_add(recording->sightings, key, bytes->items, bytes->count, error);
}

/* `manifest` may be NULL. */
static void pack(struct recording *recording, const struct sighting *sighting,
                 const struct payload *names, const struct value *manifest)
{
    text_clear(&recording->packed);
    text_append_bytes(&recording->packed, (const char *)sighting, sizeof *sighting);
    payload_append(&recording->packed, names);
    if (manifest)
        value_pack(manifest, &recording->packed);
}

static void keep_snapshot(struct reading *reading, struct sighting sighting,
                          const struct value *manifest)
{
    struct recording *recording = reading->state;

    sighting.kept = manifest_keep(recording->pool, &recording->scratch, manifest);
    vector_push(&recording->snapshots, sighting);
    vector_push(&recording->overlay,
                (struct overlay_entry){sighting.kept, sighting.kind, reading->contents->operand});
}

static bool check_identity(const struct value *manifest, struct error *error)
{
    return value_expect(manifest, VALUE_MAP, error) && value_require(manifest, "kind", error) &&
           value_expect(value_get(manifest, "kind"), VALUE_STRING, error);
}

void sighting_add(struct reading *reading, const struct report *report)
{
    struct recording *recording = reading->state;
    enum kind kind = KIND_POD;

    if (!check_identity(report->manifest, reading->error))
        return;
    if (!manifest_kind(report->manifest, &kind)) {
        if (report->type <= SIGHTING_CREATED)
            manifest_note_unknown_kind(reading->notes, report->manifest);
        drop_row(reading, "kind that is not modelled");
        return;
    }
    if (!value_require(report->manifest, "metadata", reading->error) ||
        !value_expect(value_get(report->manifest, "metadata"), VALUE_MAP, reading->error))
        return;

    struct payload names = names_of(report, kind);
    struct sighting sighting = sighting_of(recording, report, kind, &names);

    if (sighting.type == SIGHTING_LISTED && !sighting.version)
        sighting.type = SIGHTING_SNAPSHOT;

    bool is_untimed = report->at_ns == NO_TIME && sighting.type != SIGHTING_SNAPSHOT;

    if (is_untimed && !sighting.version)
        borrow_time(&sighting, &recording->file.clock_ns);
    recording->file.clock_ns = MAX(recording->file.clock_ns, sighting.at_ns);
    if (sighting.type == SIGHTING_SNAPSHOT) {
        keep_snapshot(reading, sighting, report->manifest);
        return;
    }

    const struct value *lean = manifest_without_unread_parts(&recording->scratch, report->manifest);

    add_digests(&sighting, lean);
    pack(recording, &sighting, &names, report->is_whole ? lean : NULL);
    if (is_untimed && sighting.version)
        spool_add(recording->untimed, (struct spool_key){{sighting.version}},
                  recording->packed.items, recording->packed.count, reading->error);
    else
        file_by_object(recording, &recording->packed, reading->error);
}

/*
 * Versions rise across all kinds. So no change comes before a time that an earlier one tells of,
 * and what is newer than the first change was in no opening list.
 */
static bool file_untimed(struct recording *recording, struct error *error)
{
    if (!spool_seal(recording->untimed, error))
        return false;

    struct spool_cursor *cursor = spool_open(recording->untimed);
    int64_t clock_ns = NO_TIME;
    bool has_met_change = false;
    const void *record;
    size_t size = 0;

    while (!error_is_set(error) && (record = spool_next(cursor, &size, error))) {
        text_clear(&recording->packed);
        text_append_bytes(&recording->packed, record, size);

        struct sighting *sighting = (struct sighting *)recording->packed.items;

        has_met_change |= sighting->type != SIGHTING_LISTED;
        if (sighting->type == SIGHTING_LISTED)
            sighting->type = has_met_change ? SIGHTING_ADDED : SIGHTING_SNAPSHOT;
        borrow_time(sighting, &clock_ns);
        file_by_object(recording, &recording->packed, error);
    }
    spool_close(cursor);
    return !error_is_set(error);
}

static void file_snapshot(struct reading *reading, struct sighting *sighting)
{
    struct recording *recording = reading->state;
    struct payload names = names_of(&(struct report){.manifest = sighting->kept}, sighting->kind);

    if (recording->has_changes)
        add_digests(sighting, sighting->kept);
    pack(recording, sighting, &names, NULL);
    file_by_object(recording, &recording->packed, reading->error);
}

static void add_edit(struct reading *reading, const struct sighting *sighting)
{
    struct recording *recording = reading->state;
    struct recorded_change change = {sighting->origin, sighting->kept, recording->start_ns,
                                     .type = OPERATION_APPLY, .kind = sighting->kind};

    text_clear(&recording->packed);
    text_append_bytes(&recording->packed, (const char *)&change, sizeof change);
    payload_append(&recording->packed, &(struct payload){"", "", ""});
    spool_add(recording->changes, (struct spool_key){{change.at_ns, 0, sighting->sequence}},
              recording->packed.items, recording->packed.count, reading->error);
    notes_add(reading->notes, NOTE_ROWS_USED, (struct origin){0}, 1,
              "manifest applied to the dump");
}

bool sightings_seal(struct reading *reading)
{
    struct recording *recording = reading->state;
    const struct overlay_entry *overlay = recording->overlay.items;

    if (!file_untimed(recording, reading->error))
        return false;
    overlay_assign_roles(recording->overlay.items, recording->overlay.count);
    for (size_t i = 0; i < recording->snapshots.count; i++) {
        if (overlay[i].role == OVERLAY_STATE)
            file_snapshot(reading, &recording->snapshots.items[i]);
    }
    if (!recording->has_changes)
        recording->start_ns = recording->end_ns = MAX(recording->snapshot_ns, 0);
    for (size_t i = 0; i < recording->snapshots.count; i++) {
        if (overlay[i].role == OVERLAY_COPY)
            notes_add(reading->notes, NOTE_ROWS_DROPPED, recording->snapshots.items[i].origin, 1,
                      "object that is listed already");
        else if (overlay[i].role != OVERLAY_STATE)
            add_edit(reading, &recording->snapshots.items[i]);
    }
    return !error_is_set(reading->error) && spool_seal(recording->sightings, reading->error);
}
