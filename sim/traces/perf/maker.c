/* A step's objects, from its templates. */
#include <inttypes.h>
#include <string.h>

#include "sim/manifests/manifest.h"
#include "sim/traces/perf/benchmark.h"
#include "sim/traces/perf/go_template.h"

/* One object in the making, with those that go with it. */
struct making {
    struct perf_maker *maker;
    struct arena *arena;
    const struct perf_step *step;
    int64_t index;
    struct error *error;
};

static const struct value *put_text(struct arena *arena, const struct value *map,
                                    const char *const *path, const char *text)
{
    return value_with_path(arena, map, path, value_of_text(arena, text, map));
}

static const char *numbered(const struct making *making, const char *prefix, const char *joint,
                            int64_t number)
{
    struct text *text = &making->maker->text;

    text_clear(text);
    text_printf(text, "%s%s%" PRId64, prefix, joint, number);
    return arena_copy_string(making->arena, text->items, text->count);
}

static const struct value *render(const struct making *making, const struct perf_template *template)
{
    struct arena *arena = making->arena;
    struct text *text = &making->maker->text;
    const struct value *data = making->step->params;

    data = value_with(arena, data, "Index", go_number(arena, (double)making->index));
    data = value_with(arena, data, "Count", go_number(arena, (double)making->step->count));
    text_clear(text);
    if (!go_template_render(template->file, template->source, data, arena, text, making->error))
        return NULL;

    const struct value *manifest = document_only(
        document_parse(arena, template->file, text_string(text), text->count, making->error),
        making->error);

    return template->kind ? perf_fold_fields(arena, manifest) : manifest;
}

/* With its kind and the step's namespace; or NULL. */
static const struct value *manifest_of(const struct making *making,
                                       const struct perf_template *template)
{
    const struct value *manifest =
        template->manifest ? template->manifest : render(making, template);

    if (!manifest || !value_expect(manifest, VALUE_MAP, making->error))
        return NULL;
    if (template->kind)
        manifest = put_text(making->arena, manifest, NAMES("kind"), template->kind);
    if (making->step->namespace)
        manifest = put_text(making->arena, manifest, NAMES("metadata", "namespace"),
                            making->step->namespace);
    return manifest;
}

static const char *name_of(const struct making *making, const struct value *manifest)
{
    const char *name = value_text(value_at(manifest, "metadata.name"), NULL);
    const char *prefix = value_text(value_at(manifest, "metadata.generateName"), NULL);

    if (making->step->name_prefix)
        return numbered(making, making->step->name_prefix, "-", making->index);
    if (name || !prefix)
        return name ? name : "";
    return numbered(making, prefix, "", ++making->maker->names_made);
}

static bool add(const struct making *making, const struct value *manifest, const char *name)
{
    struct object *object = NULL;

    manifest = put_text(making->arena, manifest, NAMES("metadata", "name"), name);
    if (!manifest_decode(making->maker->decoder, manifest, &object, making->error))
        return false;
    if (object) {
        object->manifest = NULL;
        vector_push(&making->maker->made, object);
    }
    return true;
}

static const struct value *prepared_node(const struct making *making, const struct value *node,
                                         const char *name)
{
    const struct perf_step *step = making->step;
    const struct value *values = step->label_values;
    const struct value *allocatable = value_at(node, "status.allocatable");

    node =
        put_text(making->arena, node, NAMES("metadata", "labels", "kubernetes.io/hostname"), name);
    if (step->label_key)
        node =
            put_text(making->arena, node, NAMES("metadata", "labels", step->label_key),
                     values ? value_text(&values->items[making->index % values->count], "") : name);
    if (!step->allocatable)
        return node;
    if (!allocatable)
        allocatable = value_at(node, "status.capacity");
    return value_with_path(making->arena, node, NAMES("status", "allocatable"),
                           value_merge(making->arena, allocatable, step->allocatable));
}

static const struct value *with_handle(struct arena *arena, const struct value *volume,
                                       const char *handle)
{
    if (value_at(volume, "spec.csi"))
        return put_text(arena, volume, NAMES("spec", "csi", "volumeHandle"), handle);
    if (value_at(volume, "spec.awsElasticBlockStore"))
        return put_text(arena, volume, NAMES("spec", "awsElasticBlockStore", "volumeID"), handle);
    return volume;
}

/* Adds a volume and its claim, and returns the pod that mounts it; or NULL. */
static const struct value *with_volume(const struct making *making, const struct value *pod)
{
    struct arena *arena = making->arena;
    const struct value *volume = manifest_of(making, &making->step->volume);
    const struct value *claim = manifest_of(making, &making->step->claim);
    const char *name = numbered(making, making->step->namespace, "-vol-", making->index);
    const char *claim_name = numbered(making, "pvc", "-", making->index);
    const char *const *completed =
        NAMES("metadata", "annotations", "pv.kubernetes.io/bind-completed");
    struct value empty = {.file = pod->file, .line = pod->line, .type = VALUE_MAP};
    struct value mounts = {.file = pod->file, .line = pod->line, .type = VALUE_LIST, .count = 1};

    if (!volume || !claim)
        return NULL;
    if (making->step->leaves_claims_unbound) {
        volume = put_text(arena, volume, NAMES("spec", "storageClassName"), PERF_STORAGE_CLASS);
        claim = put_text(arena, claim, NAMES("spec", "storageClassName"), PERF_STORAGE_CLASS);
        claim = value_with_path(arena, claim, NAMES("metadata", "annotations"), &empty);
    } else {
        volume = put_text(arena, volume, NAMES("spec", "claimRef", "name"), claim_name);
        volume = put_text(arena, volume, NAMES("spec", "claimRef", "namespace"),
                          making->step->namespace);
        claim = put_text(arena, put_text(arena, claim, completed, "yes"),
                         NAMES("spec", "volumeName"), name);
    }
    if (!add(making, with_handle(arena, volume, name), name) || !add(making, claim, claim_name))
        return NULL;
    mounts.items = put_text(arena, put_text(arena, &empty, NAMES("name"), "vol"),
                            NAMES("persistentVolumeClaim", "claimName"), claim_name);
    return value_with_path(arena, pod, NAMES("spec", "volumes"), &mounts);
}

static void remember_pod(struct perf_maker *maker, const struct perf_step *step,
                         const struct perf_template *template)
{
    const struct object *last = maker->made.count ? maker->made.items[maker->made.count - 1] : NULL;

    if (!last || last->kind != KIND_POD || !template->manifest || step->claim.file ||
        step->action == PERF_CHURN)
        return;
    object_release(maker->last_pod);
    maker->last_pod = object_clone(last);
    maker->last_step = step;
}

bool perf_make(struct perf_maker *maker, const struct perf_step *step,
               const struct perf_template *template, int64_t index, struct error *error)
{
    struct making making = {maker, &maker->scratch, step, index, error};

    arena_reset(&maker->scratch);
    if (step == maker->last_step && maker->decoder->catalog->takes_shortcuts) {
        vector_push(&maker->made,
                    object_clone_as(maker->last_pod, name_of(&making, template->manifest)));
        return true;
    }

    const struct value *manifest = manifest_of(&making, template);
    const char *name = name_of(&making, manifest);

    if (manifest && step->prepares_nodes)
        manifest = prepared_node(&making, manifest, name);
    if (manifest && step->claim.file)
        manifest = with_volume(&making, manifest);
    if (!manifest || (step->csi_node && !add(&making, step->csi_node, name)) ||
        !add(&making, manifest, name))
        return false;
    remember_pod(maker, step, template);
    return true;
}

void perf_maker_clear(struct perf_maker *maker)
{
    FOR_EACH (object, maker->made)
        object_release(*object);
    maker->made.count = 0;
}

void perf_maker_free(struct perf_maker *maker)
{
    perf_maker_clear(maker);
    vector_free(&maker->made);
    object_release(maker->last_pod);
    arena_free(&maker->scratch);
    text_free(&maker->text);
}
