/* Plays a recording's changes in one run. */
#include <string.h>

#include "core/api/pod.h"
#include "core/api/workload.h"
#include "sim/manifests/addons/karpenter_pool.h"
#include "sim/manifests/cron_job.h"
#include "sim/manifests/manifest.h"
#include "sim/manifests/memo.h"
#include "sim/traces/kubernetes/recording.h"
#include "sim/values/value_pack.h"

/* Time for the scheduler to answer the last change. */
#define LAST_CHANGE_GRACE_NS SECOND_NS

struct recording_source {
    struct source source;
    const struct recording *recording;
    const struct replay_options *options;
    struct decoder *decoder;
    struct spool_cursor *cursor;
    struct manifest_memo memo;
    struct arena scratch; /* for one manifest */
    int64_t from_ns;      /* the Unix time at which the window opens */
};

/* A pod that stays where it was recorded runs for what was left of its time. */
static void keep_in_place(const struct recording_source *source,
                          const struct recorded_change *change, symbol node, struct pod *pod)
{
    pod->node = node;
    if (change->finished_ns == NEVER)
        return;
    pod->duration_ns = change->finished_ns - MAX(change->at_ns, source->from_ns);
    if (change->type == OPERATION_LOAD) {
        pod->start_ns = MIN(pod->start_ns, 0);
        pod->duration_ns -= pod->start_ns;
    }
}

static void leave_to_scheduler(const struct recording_source *source,
                               const struct recorded_change *change, symbol node, struct pod *pod)
{
    int64_t opening_ns = MAX(change->at_ns, source->from_ns);

    if (pod_is_assigned(pod))
        pod_reset_status(pod);
    pod->node = SYMBOL_EMPTY;
    pod->real_node = node;
    if (change->bound_ns != NEVER && change->bound_ns >= opening_ns && !change->is_placed)
        pod->real_wait_ns = change->bound_ns - opening_ns;
    if (change->finished_ns != NEVER)
        pod->duration_ns = change->finished_ns - MAX(change->bound_ns, opening_ns);
}

static void apply_fate(const struct recording_source *source, const struct recorded_change *change,
                       const struct payload *payload, struct pod *pod)
{
    symbol node = symbol_intern(source->decoder->catalog, payload->node);
    bool was_there = change->type == OPERATION_LOAD || change->bound_ns < source->from_ns;
    bool stays = change->is_placed || change->bound_ns < source->from_ns;

    pod->shutdown_ns = change->shutdown_ns;
    if (change->status_is_late || change->type != OPERATION_LOAD) {
        pod_reset_status(pod);
        pod->meta.manifest = NULL;
    }
    if (was_there && !source->options->keep_placements)
        stays &=
            (pod->shape->flags & SHAPE_MIRROR) || pod_is_terminal(pod) || pod_is_terminating(pod);
    (stays ? keep_in_place : leave_to_scheduler)(source, change, node, pod);
}

/* What a recording shows happening is left to it, and to no simulated controller. */
static void leave_to_recording(const struct recording_source *source, struct object *object)
{
    bool has_other_nodes = source->options->node_count == 0;

    if (kind_is_workload(object->kind)) {
        as_editable_workload(object)->is_recorded =
            object->kind != KIND_DAEMON_SET || !has_other_nodes;
    } else if (object->kind == KIND_CRON_JOB) {
        as_editable_cron_job(object)->is_recorded = true;
    } else if (object->kind == KIND_NODE_POOL) {
        as_editable_karpenter_pool(object)->is_idle = true;
    } else if (object->kind == KIND_POD && as_pod(object)->shape->flags & SHAPE_HAS_FINALIZER) {
        struct pod_shape draft = *as_pod(object)->shape;

        draft.flags &= ~(uint32_t)SHAPE_HAS_FINALIZER;
        pod_reshape(source->decoder->catalog, as_editable_pod(object), &draft);
    }
}

static bool decode(struct recording_source *source, const struct recorded_change *change,
                   const struct payload *payload, struct object **object, struct error *error)
{
    struct decoder *decoder = source->decoder;
    bool lasts = change->type == OPERATION_LOAD;
    int64_t epoch_ns = decoder->epoch_ns;

    arena_reset(&source->scratch);

    const struct value *manifest =
        change->kept ? change->kept
                     : value_unpack(lasts ? &decoder->arena : &source->scratch, change->origin.file,
                                    payload->manifest, payload->manifest_size);

    /* The scenario's own objects may count their times from another moment. */
    decoder->epoch_ns = source->from_ns;
    if (change->kept)
        manifest_memo_decode(&source->memo, decoder, manifest, object, error);
    else
        manifest_decode(decoder, manifest, object, error);
    if (epoch_ns != NEVER)
        decoder->epoch_ns = epoch_ns;
    if (!*object)
        return false;
    if (change->type == OPERATION_APPLY)
        return true;
    if (!lasts && !change->kept)
        manifest_forget(*object);
    if (source->recording->has_changes)
        leave_to_recording(source, *object);
    if (change->kind == KIND_POD && change->type != OPERATION_UPDATE)
        apply_fate(source, change, payload, as_editable_pod(*object));
    return true;
}

/* Why a change is not played under the options, or NULL. */
static const char *cause_to_skip(const struct recording_source *source,
                                 const struct recorded_change *change)
{
    bool brings_pod = change->kind == KIND_POD && change->type <= OPERATION_CREATE;

    if (change->at_ns - source->recording->start_ns >= source->options->window.to_ns)
        return "recorded changes after the window are not played";
    if (brings_pod && change->over_ns < source->from_ns)
        return "recorded pods that were over before the window are left out";
    if (kind_is_kueues(change->kind) && source->recording->has_changes)
        return "Kueue's objects are left out, since a recording shows what it admitted";
    if (change->kind == KIND_NODE && source->options->node_count == 0)
        return "recorded nodes and their changes are left out";
    return NULL;
}

static enum pull pull_change(struct source *base, struct operation *operation, struct error *error)
{
    struct recording_source *source = CONTAINER_OF(base, struct recording_source, source);
    const struct recorded_change *change;
    const char *cause;
    size_t size = 0;

    while ((change = spool_next(source->cursor, &size, error)) &&
           (cause = cause_to_skip(source, change)))
        notes_add(source->decoder->notes, NOTE_INFO, change->origin, 1, "%s", cause);
    if (!change)
        return error_is_set(error) ? PULL_ERROR : PULL_END;

    struct payload payload = payload_of(change, sizeof *change, size);

    *operation = (struct operation){
        .at_ns = trace_window_time_ns(&source->options->window,
                                      change->at_ns - source->recording->start_ns),
        .type = change->type,
        .origin = change->origin,
        .kind = change->kind,
        .namespace = symbol_intern(source->decoder->catalog, payload.namespace),
        .name = payload.name,
        .grace_ns = change->grace_ns,
        .target_may_be_gone = true,
    };
    if ((payload.manifest_size || change->kept) &&
        !decode(source, change, &payload, &operation->object, error))
        return PULL_ERROR;
    return PULL_OPERATION;
}

static bool belongs_to_its_node(const struct catalog *catalog, const struct object *object)
{
    const struct pod_shape *shape =
        object && object->kind == KIND_POD ? as_pod(object)->shape : NULL;

    return shape && (shape->flags & SHAPE_MIRROR || strcmp(symbol_text(catalog, shape->owner.kind),
                                                           kind_name(KIND_DAEMON_SET)) == 0);
}

static enum pull pull_playable(struct source *base, struct operation *operation,
                               struct error *error)
{
    struct recording_source *source = CONTAINER_OF(base, struct recording_source, source);
    enum pull pulled;

    while ((pulled = pull_change(base, operation, error)) == PULL_OPERATION &&
           source->options->node_count == 0 && operation->type != OPERATION_APPLY &&
           belongs_to_its_node(source->decoder->catalog, operation->object)) {
        notes_add(
            source->decoder->notes, NOTE_INFO, operation->origin,
            operation->type != OPERATION_UPDATE,
            "DaemonSet and static pods are left out with their nodes; the DaemonSets that the "
            "input has make new ones");
        object_release(operation->object);
    }
    return pulled;
}

static void destroy_source(struct source *base)
{
    struct recording_source *source = CONTAINER_OF(base, struct recording_source, source);

    spool_close(source->cursor);
    manifest_memo_free(&source->memo);
    arena_free(&source->scratch);
    free(source);
}

static int64_t end_of_replay_ns(const struct recording *recording,
                                const struct trace_window *window)
{
    int64_t span_ns = recording->end_ns - recording->start_ns;

    if (!recording->has_changes)
        return NEVER;
    if (window->to_ns <= span_ns)
        return trace_window_time_ns(window, window->to_ns);
    return trace_window_time_ns(window, span_ns) + LAST_CHANGE_GRACE_NS;
}

struct source *recording_open(const void *state, const struct replay_options *options,
                              struct decoder *decoder, struct error *error)
{
    const struct recording *recording = state;
    struct recording_source *source = NEW(struct recording_source);

    (void)error;
    *source = (struct recording_source){
        .source = {pull_playable, destroy_source, end_of_replay_ns(recording, &options->window)},
        .recording = recording,
        .options = options,
        .decoder = decoder,
        .cursor = spool_open(recording->changes),
        .from_ns = recording->start_ns + (recording->has_changes ? options->window.from_ns : 0),
    };
    return &source->source;
}
