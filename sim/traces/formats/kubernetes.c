/* One format for all that users record of a cluster, so that files of several forms are merged. */
#include <inttypes.h>

#include "sim/manifests/dumps/dump.h"
#include "sim/traces/kubernetes/recording.h"

static bool recognises(const struct stream *stream)
{
    return dump_is_recognised(stream_head(stream));
}

static bool begin(struct reading *reading)
{
    *(struct recording *)reading->state = (struct recording){
        .untimed = spool_create(SPOOL_MEMORY_BYTES),
        .sightings = spool_create(SPOOL_MEMORY_BYTES),
        .changes = spool_create(SPOOL_MEMORY_BYTES),
        .pool = value_pool_create(reading->arena),
        .start_ns = NEVER,
        .snapshot_ns = NO_TIME,
    };
    return true;
}

static void end_reading(struct recording *recording)
{
    spool_destroy(recording->untimed);
    spool_destroy(recording->sightings);
    recording->untimed = recording->sightings = NULL;
    text_free(&recording->file.last_listed);
    vector_free(&recording->snapshots);
    vector_free(&recording->overlay);
    value_pool_destroy(recording->pool);
    recording->pool = NULL;
    text_free(&recording->packed);
    arena_free(&recording->scratch);
}

static bool finish(struct reading *reading)
{
    struct recording *recording = reading->state;

    if (!sightings_seal(reading) || !history_join(reading))
        return false;
    if (recording->end_ns - recording->start_ns > LONGEST_NS)
        return error_at(reading->error, (struct origin){recording->file.name},
                        "the recording spans more than 50 years; do some records lack a time?");
    if (recording->has_changes)
        notes_add(reading->notes, NOTE_INFO, (struct origin){0}, 1,
                  "pods come as recorded: no recorded controller makes or replaces any");
    end_reading(recording);
    return true;
}

static void destroy(void *state)
{
    struct recording *recording = state;

    end_reading(recording);
    spool_destroy(recording->changes);
}

static const struct value *settings(const void *state)
{
    return ((const struct recording *)state)->settings;
}

static void describe(const void *state, struct text *text)
{
    const struct recording *recording = state;

    if (recording->has_changes)
        text_printf(text, "  %.1f s of changes\n",
                    (double)(recording->end_ns - recording->start_ns) / (double)SECOND_NS);
    for (enum kind kind = 0; kind < KIND_FIRST_CUSTOM; kind++) {
        if (recording->counts[kind])
            text_printf(text, "  %s: %" PRId64 "\n", kind_name(kind), recording->counts[kind]);
    }
}

const struct trace_format kubernetes_format = {
    .name = "kubernetes",
    .title = "dumps, watch streams and audit logs of a cluster",
    .state_size = sizeof(struct recording),
    .recognises = recognises,
    .read = records_read,
    .begin = begin,
    .finish = finish,
    .destroy = destroy,
    .settings = settings,
    .open = recording_open,
    .describe = describe,
};
