/*
 * Joins the sightings of each object into the changes to replay. What the real scheduler decided
 * is taken out, and what followed from it is made relative: a pod's finish becomes its run time.
 */
#include <string.h>

#include "sim/traces/kubernetes/recording.h"

/* One object, from its first sighting. Its creation is written last, with all that became of it. */
struct life {
    struct sighting first;
    struct recorded_change creation;
    struct spool_key key;
    int64_t version;
    uint64_t digest;
    uint64_t annotations_hash;
    int64_t deleted_ns;
    bool is_open;
    bool is_left_out;
    bool is_deleting;
    bool is_preempted;
    bool is_gone;
    bool is_removed; /* by a change; otherwise it may outlast its recorded end */
};

struct history {
    struct reading *reading;
    struct recording *recording;
    struct life life;
    struct text first_payload;
    struct text real_node;
    struct spool_key last_key; /* of this name's changes */
    struct text packed;
};

/* What becomes of a row. */
struct verdict {
    enum note_category category;
    const char *cause;
};

#define USED(cause) ((struct verdict){NOTE_ROWS_USED, cause})
#define DROPPED(cause) ((struct verdict){NOTE_ROWS_DROPPED, cause})
#define NO_VERDICT ((struct verdict){0})

/* At one time, changes follow their versions, and those of one name keep their order. */
static struct spool_key next_key(struct history *history, const struct sighting *sighting,
                                 int64_t at_ns)
{
    const int64_t *last = history->last_key.words;

    history->last_key =
        (struct spool_key){{MAX(MAX(at_ns, history->recording->start_ns), last[0]),
                            MAX(sighting->version, last[1]), MAX(sighting->sequence, last[2] + 1)}};
    return history->last_key;
}

static void write_change(struct history *history, struct spool_key key,
                         const struct recorded_change *change, const struct payload *payload)
{
    text_clear(&history->packed);
    text_append_bytes(&history->packed, (const char *)change, sizeof *change);
    payload_append(&history->packed, payload);
    spool_add(history->recording->changes, key, history->packed.items, history->packed.count,
              history->reading->error);
}

static void add_change(struct history *history, const struct sighting *sighting,
                       struct payload payload, struct recorded_change change)
{
    struct spool_key key = next_key(history, sighting, change.at_ns);

    change.origin = sighting->origin;
    change.at_ns = key.words[0];
    change.kind = sighting->kind;
    if (change.type == OPERATION_DELETE)
        payload.manifest_size = 0;
    write_change(history, key, &change, &payload);
}

static void remove_object(struct history *history, const struct sighting *sighting,
                          const struct payload *payload, int64_t at_ns)
{
    add_change(history, sighting, *payload,
               (struct recorded_change){.at_ns = at_ns, .type = OPERATION_DELETE});
    history->life.is_removed = true;
}

static void close_life(struct history *history)
{
    struct life *life = &history->life;

    if (life->is_open && !life->is_left_out) {
        struct payload payload =
            payload_of(history->first_payload.items, 0, history->first_payload.count);

        payload.node = text_string(&history->real_node);
        write_change(history, life->key, &life->creation, &payload);
        history->recording->counts[life->first.kind]++;
    }
    life->is_open = false;
}

static bool is_new_pod(const struct sighting *sighting, const struct payload *payload)
{
    return sighting->type == SIGHTING_ADDED && sighting->kind == KIND_POD && !*payload->node;
}

/* When an object came, or NO_TIME if it was there at the start. Timestamps drop their fractions. */
static int64_t arrival_ns(const struct recording *recording, const struct sighting *sighting,
                          const struct payload *payload)
{
    bool is_added = sighting->type == SIGHTING_ADDED;

    if (sighting->type == SIGHTING_CREATED)
        return sighting->at_ns;
    if (sighting->created_ns == NO_TIME)
        return is_added && sighting->at_ns > recording->start_ns ? sighting->at_ns : NO_TIME;
    if (is_new_pod(sighting, payload) && sighting->created_ns > recording->start_ns - SECOND_NS)
        return sighting->at_ns;
    if (sighting->created_ns <= recording->start_ns)
        return NO_TIME;
    return is_added && sighting->bound_ns == NO_TIME ? sighting->at_ns : sighting->created_ns;
}

static void place_first_sighting(struct history *history, const struct sighting *sighting,
                                 const struct payload *payload)
{
    struct recorded_change *creation = &history->life.creation;

    if (!*payload->node)
        return;
    text_append(&history->real_node, payload->node);
    creation->is_placed = creation->type == OPERATION_LOAD ? sighting->bound_ns <= creation->at_ns
                                                           : sighting->bound_ns == NO_TIME;
    creation->bound_ns = MAX(sighting->bound_ns, creation->at_ns);
}

static const char *cause_to_leave_out(const struct recording *recording,
                                      const struct sighting *sighting, bool is_loaded)
{
    if (!recording->has_changes)
        return NULL;
    if (sighting->finished_ns != NO_TIME && sighting->finished_ns <= recording->start_ns)
        return "pod that had finished before the start";
    if (sighting->kind == KIND_VOLUME && sighting->is_provisioned && !is_loaded)
        return "binding or provisioning of a volume, which is simulated";
    return NULL;
}

static struct verdict open_life(struct history *history, const struct sighting *sighting,
                                const struct payload *payload)
{
    const struct recording *recording = history->recording;
    struct life *life = &history->life;
    int64_t at_ns = arrival_ns(recording, sighting, payload);
    bool succeeds_another = life->is_open && !life->is_left_out;

    /* A name is free only once its last holder is gone, wherever that has got to in the run. */
    if (succeeds_another && !life->is_removed)
        remove_object(history, sighting, payload, at_ns);
    close_life(history);

    bool is_loaded = at_ns == NO_TIME && !succeeds_another;
    const char *cause = cause_to_leave_out(recording, sighting, is_loaded);
    struct spool_key key = is_loaded ? (struct spool_key){{NO_TIME, 0, sighting->sequence}}
                                     : next_key(history, sighting, at_ns);

    *life = (struct life){
        .first = *sighting,
        .creation = {.origin = sighting->origin,
                     .kept = sighting->kept,
                     .at_ns = MAX(key.words[0], recording->start_ns),
                     .type = is_loaded ? OPERATION_LOAD : OPERATION_CREATE,
                     .kind = sighting->kind,
                     .bound_ns = NEVER,
                     .finished_ns = NEVER,
                     .over_ns = NEVER,
                     .status_is_late =
                         MAX(sighting->finished_ns, sighting->deleted_ns) > recording->start_ns},
        .key = key,
        .version = sighting->version,
        .digest = sighting->digest,
        .annotations_hash = sighting->annotations_hash,
        .is_open = true,
        .is_left_out = cause,
        .is_deleting =
            sighting->deleted_ns != NO_TIME && sighting->deleted_ns < recording->start_ns,
    };
    text_clear(&history->first_payload);
    text_clear(&history->real_node);
    payload_append(&history->first_payload, payload);
    place_first_sighting(history, sighting, payload);
    if (cause)
        return DROPPED(cause);
    return USED(is_loaded ? "object at the start" : "creation");
}

/* A first sighting may come long after what it tells of. */
static int64_t time_of(const struct history *history, const struct sighting *sighting,
                       int64_t told_ns)
{
    bool is_first = sighting->sequence == history->life.first.sequence;

    return MAX(is_first ? told_ns : sighting->at_ns, history->life.creation.at_ns);
}

static struct verdict follow_binding(struct history *history, const struct sighting *sighting,
                                     const struct payload *payload)
{
    struct recorded_change *creation = &history->life.creation;

    if (!*payload->node || creation->bound_ns != NEVER)
        return NO_VERDICT;
    creation->bound_ns = MAX(sighting->at_ns, creation->at_ns);
    text_append(&history->real_node, payload->node);
    return USED("real placement, to compare with");
}

static struct verdict follow_finish(struct history *history, const struct sighting *sighting,
                                    const struct payload *payload)
{
    struct life *life = &history->life;
    struct recorded_change *creation = &life->creation;
    bool was_stopped =
        life->is_deleting || life->is_preempted ||
        (sighting->deleted_ns != NO_TIME && sighting->deleted_ns < sighting->finished_ns);

    if (sighting->finished_ns == NO_TIME || was_stopped || creation->over_ns != NEVER)
        return NO_VERDICT;
    creation->over_ns = time_of(history, sighting, sighting->finished_ns);
    if (creation->bound_ns == NEVER)
        remove_object(history, sighting, payload, creation->over_ns);
    else
        creation->finished_ns = MAX(creation->over_ns, creation->bound_ns);
    return USED("end of a pod's run");
}

static struct verdict follow_pod_deletion(struct history *history, const struct sighting *sighting,
                                          const struct payload *payload)
{
    struct life *life = &history->life;
    bool was_over = life->creation.over_ns != NEVER;
    bool begins = sighting->deleted_ns != NO_TIME && !life->is_deleting;

    life->is_preempted |= sighting->is_preempted && !life->is_deleting;
    life->is_gone = sighting->type == SIGHTING_GONE;
    if (begins)
        life->deleted_ns = time_of(history, sighting, sighting->deleted_ns);
    else if (life->is_gone && life->deleted_ns && life->creation.bound_ns != NEVER)
        life->creation.shutdown_ns = MAX(sighting->at_ns - life->deleted_ns, 1);
    life->is_deleting |= begins;
    if (life->is_gone && !was_over)
        life->creation.over_ns = sighting->at_ns;
    if (life->is_preempted)
        return DROPPED("the real scheduler's preemption, which is simulated");
    if (!begins && !life->is_gone)
        return NO_VERDICT;
    if (was_over)
        return DROPPED("deletion of a pod that had finished");
    if (life->is_gone)
        remove_object(history, sighting, payload, sighting->at_ns);
    else
        add_change(history, sighting, *payload,
                   (struct recorded_change){.at_ns = life->deleted_ns,
                                            .grace_ns = sighting->grace_ns,
                                            .type = OPERATION_DELETE});
    return USED("deletion");
}

static struct verdict follow_update(struct history *history, const struct sighting *sighting,
                                    const struct payload *payload)
{
    struct life *life = &history->life;
    /* Agents annotate a pod because it has a node, which it may not have yet in the run. */
    bool annotations_count = life->creation.bound_ns == NEVER;

    if (!payload->manifest_size || life->is_gone ||
        (sighting->digest == life->digest &&
         (sighting->annotations_hash == life->annotations_hash || !annotations_count)))
        return NO_VERDICT;
    life->digest = sighting->digest;
    life->annotations_hash = sighting->annotations_hash;
    if (sighting->kind == KIND_CLAIM || sighting->kind == KIND_VOLUME)
        return DROPPED("binding or provisioning of a volume, which is simulated");
    add_change(history, sighting, *payload,
               (struct recorded_change){.at_ns = sighting->at_ns, .type = OPERATION_UPDATE});
    return USED("update");
}

/* A row that has several effects is counted under the first. */
static void keep_first(struct verdict *verdict, struct verdict next)
{
    if (!verdict->cause)
        *verdict = next;
}

static struct verdict follow(struct history *history, const struct sighting *sighting,
                             const struct payload *payload)
{
    struct verdict verdict = NO_VERDICT;

    if (sighting->kind == KIND_POD) {
        keep_first(&verdict, follow_binding(history, sighting, payload));
        keep_first(&verdict, follow_finish(history, sighting, payload));
        keep_first(&verdict, follow_pod_deletion(history, sighting, payload));
    } else if (sighting->type == SIGHTING_GONE) {
        history->life.is_gone = true;
        remove_object(history, sighting, payload, sighting->at_ns);
        verdict = USED("deletion");
    }
    keep_first(&verdict, follow_update(history, sighting, payload));
    keep_first(&verdict, DROPPED("status or metadata that scheduling does not depend on"));
    return verdict;
}

static bool is_another_object(const struct life *life, const struct sighting *sighting)
{
    if (!life->is_open)
        return true;
    if (life->first.uid_hash && sighting->uid_hash)
        return life->first.uid_hash != sighting->uid_hash;
    return sighting->type == SIGHTING_CREATED ||
           (sighting->type == SIGHTING_ADDED && life->is_gone);
}

static struct verdict begin(struct history *history, const struct sighting *sighting,
                            const struct payload *payload)
{
    const struct life *life = &history->life;

    if (!payload->manifest_size && !sighting->kept)
        return DROPPED("change to an object that no record describes");
    if (life->is_open && sighting->created_ns != NO_TIME &&
        sighting->created_ns < life->first.created_ns)
        return DROPPED("change to an object that was gone");

    struct verdict verdict = open_life(history, sighting, payload);

    if (!life->is_left_out && history->recording->has_changes)
        follow(history, sighting, payload);
    return verdict;
}

static struct verdict judge(struct history *history, const struct sighting *sighting,
                            const struct payload *payload)
{
    struct life *life = &history->life;

    if (is_another_object(life, sighting))
        return begin(history, sighting, payload);
    if (life->is_left_out)
        return DROPPED("change to an object that is left out");
    if (sighting->type == SIGHTING_SNAPSHOT) {
        if (sighting->version != life->version || !sighting->version)
            notes_add(history->reading->notes, NOTE_WARNING, sighting->origin, 1,
                      "an object is listed more than once, and its oldest version is used; a "
                      "watch needs --output-watch-events");
        return DROPPED("object that is listed already");
    }
    if (life->is_gone)
        return DROPPED("change to an object that was gone");
    if (sighting->version && sighting->version <= life->version &&
        sighting->type < SIGHTING_DELETING)
        return DROPPED("version that another record has, or an older one");
    life->version = MAX(life->version, sighting->version);
    return follow(history, sighting, payload);
}

static void count_row(struct history *history, const struct sighting *sighting,
                      struct verdict verdict)
{
    struct origin origin = sighting->origin;

    if (verdict.category == NOTE_ROWS_USED && sighting->time_is_borrowed)
        verdict = (struct verdict){NOTE_ROWS_REPAIRED, "no time: given that of the change before"};
    if (verdict.category == NOTE_ROWS_USED)
        origin = (struct origin){0};
    notes_add(history->reading->notes, verdict.category, origin, 1, "%s", verdict.cause);
}

bool history_join(struct reading *reading)
{
    struct recording *recording = reading->state;
    struct history history = {reading, recording};
    struct spool_cursor *cursor = spool_open(recording->sightings);
    const struct sighting *sighting;
    size_t size = 0;

    while (!error_is_set(reading->error) &&
           (sighting = spool_next(cursor, &size, reading->error))) {
        struct payload payload = payload_of(sighting, sizeof *sighting, size);

        if (sighting->name_hash != history.life.first.name_hash) {
            close_life(&history);
            history.last_key = (struct spool_key){0};
        }
        count_row(&history, sighting, judge(&history, sighting, &payload));
    }
    close_life(&history);
    spool_close(cursor);
    text_free(&history.first_payload);
    text_free(&history.real_node);
    text_free(&history.packed);
    return !error_is_set(reading->error) && spool_seal(recording->changes, reading->error);
}
