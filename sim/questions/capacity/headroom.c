/* Creates copies of a pod in a what-if, until the scheduler or admission takes no more. */
#include <inttypes.h>

#include "core/api/describe.h"
#include "sim/manifests/addons/kueue.h"
#include "sim/manifests/apply.h"
#include "sim/manifests/manifest.h"
#include "sim/questions/capacity/capacity.h"
#include "sim/values/building.h"

/* Copies between two settlings: enough to make those rare, and few enough to fail cheaply. */
enum { BATCH = 256 };

struct filling {
    struct live_cluster *cluster;
    struct headroom *headroom;
    int64_t created;
    struct barrier barrier;
};

static const struct value *template_of(const struct value *manifest)
{
    const char *kind = value_text(value_get(manifest, "kind"), "");

    if (strcmp(kind, kind_name(KIND_POD)) == 0)
        return manifest;
    if (value_at(manifest, "spec.jobTemplate"))
        return value_at(manifest, "spec.jobTemplate.spec.template");
    return value_at(manifest, "spec.template.spec.containers") ? value_at(manifest, "spec.template")
                                                               : NULL;
}

/* The pods and workloads go to `subjects`, and all else, such as their classes, to `others`. */
static void sort_manifests(const struct value *manifests, struct item_list *subjects,
                           struct item_list *others)
{
    FOR_EACH (manifest, *manifests) {
        struct item_list *list = template_of(manifest) ? subjects : others;

        vector_push(list, *manifest);
    }
}

/* Each copy of a StatefulSet's pod needs claims of its own, as ephemeral volumes give it. */
static const struct value *with_own_claims(struct arena *arena, const struct value *spec,
                                           const struct value *manifest)
{
    FOR_EACH (claim, value_items(value_at(manifest, "spec.volumeClaimTemplates"))) {
        const struct value *volume =
            value_with(arena, NULL, "name", value_at(claim, "metadata.name"));

        if (!value_get(claim, "spec"))
            continue;
        volume = value_with_path(arena, volume, NAMES("ephemeral", "volumeClaimTemplate", "spec"),
                                 value_get(claim, "spec"));
        spec = value_with(arena, spec, "volumes",
                          value_appended(arena, value_get(spec, "volumes"), volume));
    }
    return spec;
}

static const struct value *pod_manifest_of(struct arena *arena, const struct value *manifest)
{
    const struct value *template = template_of(manifest);
    const struct value *metadata =
        value_with_text(arena, value_get(template, "metadata"), "name", "copy");
    const struct value *spec = with_own_claims(arena, value_get(template, "spec"), manifest);
    const struct value *pod = value_with(arena, template, "status", NULL);
    const struct value *queue = value_get(value_at(manifest, "metadata.labels"), KUEUE_QUEUE_LABEL);

    metadata = value_with(arena, metadata, "namespace", value_at(manifest, "metadata.namespace"));
    metadata = value_with(arena, metadata, "ownerReferences", NULL);
    if (queue)
        metadata = value_with_path(arena, metadata, NAMES("labels", KUEUE_QUEUE_LABEL), queue);
    pod = value_with_text(arena, value_with_text(arena, pod, "apiVersion", "v1"), "kind", "Pod");
    pod = value_with(arena, pod, "metadata", metadata);
    return manifest_as_written(
        arena, value_with(arena, pod, "spec", value_with(arena, spec, "nodeName", NULL)));
}

/* A copy stands alone, stays for good, and takes only what is free. */
static bool decode_copy(struct live_cluster *cluster, const struct value *manifest,
                        struct headroom *headroom, struct error *error)
{
    struct object *object = NULL;
    struct barrier barrier = {0};
    struct text name = {0};

    if (!manifest_decode(cluster->world->decoder, pod_manifest_of(&cluster->arena, manifest),
                         &object, error))
        return false;

    struct pod *pod = headroom->pod = as_editable_pod(object);

    assert(pod);
    api_dry_run(cluster->world->api, pod, &barrier);
    barrier_free(&barrier);

    struct pod_shape draft = *pod->shape;

    draft.flags |= SHAPE_NEVER_PREEMPTS;
    draft.gate_count = 0;
    draft.group = SYMBOL_EMPTY;
    pod_reshape(&cluster->catalog, pod, &draft);
    pod->duration_ns = NEVER;
    text_printf(&name, "%s %s/%s", value_text(value_get(manifest, "kind"), ""),
                world_text(cluster->world, pod->meta.namespace),
                value_text(value_at(manifest, "metadata.name"), pod->meta.name));
    headroom->of = live_cluster_keep(cluster, &name);
    return true;
}

static void name_copy(int64_t number, struct text *name)
{
    text_clear(name);
    text_printf(name, "schedsim-copy-%" PRId64, number);
}

/* Returns false once admission refuses one. */
static bool create_batch(struct filling *filling)
{
    struct text name = {0};
    bool admitted = true;

    for (int i = 0; admitted && i < BATCH; i++) {
        name_copy(filling->created, &name);
        admitted = api_try_create(filling->cluster->world->api,
                                  object_clone_as(filling->headroom->pod, text_string(&name)),
                                  &filling->barrier) == HTTP_CREATED;
        filling->created += admitted;
    }
    text_free(&name);
    return admitted;
}

/* Replies the node of each copy from `first` on. Returns one that has none, or NULL. */
static const struct pod *tell_nodes(const struct filling *filling, int64_t first,
                                    struct reply *reply)
{
    const struct pod *left_over = NULL;
    struct text name = {0};

    for (int64_t number = first; number < filling->created; number++) {
        name_copy(number, &name);

        const struct pod *copy =
            as_pod(api_get(filling->cluster->world->api, KIND_POD,
                           filling->headroom->pod->meta.namespace, text_string(&name)));

        if (copy && pod_is_assigned(copy))
            reply_write_number(reply, copy->node);
        else if (!left_over)
            left_over = copy;
    }
    text_free(&name);
    return left_over;
}

static bool fill(void *context, size_t index, struct reply *reply, struct error *error)
{
    struct filling *filling = context;
    const struct pod *left_over = NULL;
    struct text limit = {0};

    (void)index;
    filling->cluster->world->model.queues_never_preempt = true;
    for (bool admitted = true; admitted && !left_over;) {
        int64_t first = filling->created;
        size_t told = reply->bytes.count;

        admitted = create_batch(filling);
        if (!live_cluster_settle(filling->cluster, error))
            return false;
        left_over = tell_nodes(filling, first, reply);
        if (admitted && !left_over && reply->bytes.count == told)
            return error_failed(error, "the cluster deletes the copies as they come");
    }
    if (left_over)
        tell_why_pending(filling->cluster, left_over, false, &(struct survey){0}, &limit);
    else
        text_printf(&limit, "%s.\n", text_string(&filling->barrier.cause));
    reply_write_number(reply, SYMBOL_EMPTY);
    reply_write_string(reply, text_string(&limit));
    return true;
}

static void receive_copies(void *context, size_t index, struct reply *reply)
{
    struct filling *filling = context;
    struct headroom *headroom = filling->headroom;
    const struct cache *cache = filling->cluster->placement.attempt.cache;

    (void)index;
    vector_extend(&headroom->by_slot, cache->nodes.count);
    for (symbol node; (node = (symbol)reply_read_number(reply));) {
        node_slot slot = cache_slot(cache, node);

        headroom->fits++;
        if (slot != NO_SLOT)
            headroom->by_slot.items[slot]++;
    }

    const char *limit = reply_read_string(reply);

    headroom->limit = arena_copy_string(&filling->cluster->arena, limit, strlen(limit));
}

static bool apply_all(struct live_cluster *cluster, const struct item_list *manifests,
                      struct error *error)
{
    struct item_list events = {0};

    FOR_EACH (manifest, *manifests)
        vector_push(&events, *live_cluster_event(cluster, 0, "apply", manifest));
    return !events.count || live_cluster_play(cluster, value_list(&cluster->arena, &events), error);
}

bool headroom_measure(struct live_cluster *cluster, const struct value *manifests, const char *path,
                      struct headroom *headroom, struct error *error)
{
    struct filling filling = {cluster, headroom};
    struct item_list subjects = {0};
    struct item_list others = {0};

    sort_manifests(manifests, &subjects, &others);
    if (subjects.count != 1)
        error_at(error,
                 subjects.count ? value_origin(&subjects.items[1]) : (struct origin){path, 1},
                 "--of takes a file with one pod or workload, and this has %zu", subjects.count);
    else if (apply_all(cluster, &others, error) &&
             decode_copy(cluster, subjects.items, headroom, error))
        fork_what_ifs(&(struct what_ifs){1, fill, receive_copies, &filling}, error);
    vector_free(&subjects);
    vector_free(&others);
    return !error_is_set(error);
}

void headroom_free(struct headroom *headroom)
{
    object_release(headroom->pod);
    vector_free(&headroom->by_slot);
}
