#include "sim/cluster/gaps.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/api/volume.h"
#include "core/api/workload.h"
#include "core/base/hash.h"
#include "sim/formats/document.h"
#include "sim/manifests/apply.h"
#include "sim/manifests/manifest.h"

#define STAND_IN_CLAIM                                                                         \
    "{metadata: {annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: " \
    "[ReadWriteMany], storageClassName: ''}}"
#define STAND_IN_VOLUME "{spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Pi}}}"
#define STAND_IN_CLASS "{provisioner: stand-in, volumeBindingMode: WaitForFirstConsumer}"

struct gaps {
    struct world *world;
    struct operation_list *loads;
    struct error *error;
    struct map known; /* by the hash of kind, namespace and name */
    bool is_present[KIND_FIRST_CUSTOM];
    bool is_missing[KIND_FIRST_CUSTOM];
    const struct value *stand_ins[KIND_FIRST_CUSTOM];
    const struct value *place; /* the manifest that is being looked at */
    struct origin first_at;
};

static uint64_t key_of(enum kind kind, symbol namespace, const char *name)
{
    return hash_word(hash_word(kind) + (kind_is_namespaced(kind) ? namespace : 0)) ^
           hash_string(name);
}

/* Whether it is missing, and this is the first time that it was asked for. */
static bool miss(struct gaps *gaps, enum kind kind, symbol namespace, const char *name)
{
    if (!*name || map_put(&gaps->known, key_of(kind, namespace, name), gaps))
        return false;
    gaps->is_missing[kind] = true;
    if (!gaps->first_at.file)
        gaps->first_at = value_origin(gaps->place);
    return true;
}

static const struct value *with_text(struct gaps *gaps, const struct value *manifest,
                                     const char *const *path, const char *text)
{
    struct arena *arena = &gaps->world->decoder->arena;

    return value_with_path(arena, manifest, path, value_of_text(arena, text, gaps->place));
}

static const struct value *stand_in(struct gaps *gaps, enum kind kind, const char *yaml,
                                    const char *name)
{
    if (!gaps->stand_ins[kind])
        gaps->stand_ins[kind] =
            with_text(gaps,
                      document_parse_value(&gaps->world->decoder->arena, gaps->place->file, yaml,
                                           gaps->error),
                      NAMES("kind"), kind_name(kind));
    return with_text(gaps, gaps->stand_ins[kind], NAMES("metadata", "name"), name);
}

static void add(struct gaps *gaps, const struct value *manifest)
{
    struct operation load = {.type = OPERATION_LOAD, .origin = value_origin(gaps->place)};

    if (manifest_decode(gaps->world->decoder, manifest, &load.object, gaps->error))
        vector_push(gaps->loads, load);
}

static void need_volume(struct gaps *gaps, const char *name, symbol namespace, const char *claim)
{
    if (!miss(gaps, KIND_VOLUME, SYMBOL_EMPTY, name))
        return;

    const struct value *volume = stand_in(gaps, KIND_VOLUME, STAND_IN_VOLUME, name);

    volume = with_text(gaps, volume, NAMES("spec", "claimRef", "name"), claim);
    add(gaps, with_text(gaps, volume, NAMES("spec", "claimRef", "namespace"),
                        world_text(gaps->world, namespace)));
}

static void need_claim(struct gaps *gaps, symbol namespace, const char *name)
{
    char volume[sizeof "stand-in-0123456789abcdef"];

    if (!manifest_name_is_valid(name) || !miss(gaps, KIND_CLAIM, namespace, name))
        return;
    snprintf(volume, sizeof volume, "stand-in-%" PRIx64,
             hash_word(hash_string(world_text(gaps->world, namespace))) ^ hash_string(name));

    const struct value *claim = stand_in(gaps, KIND_CLAIM, STAND_IN_CLAIM, name);

    claim =
        with_text(gaps, claim, NAMES("metadata", "namespace"), world_text(gaps->world, namespace));
    add(gaps, with_text(gaps, claim, NAMES("spec", "volumeName"), volume));
    need_volume(gaps, volume, namespace, name);
}

/* A class may be deleted while its objects live on, so it is a gap only if there is none at all. */
static void need_class(struct gaps *gaps, enum kind kind, symbol name, const char *yaml)
{
    const char *text = name == SYMBOL_ABSENT ? "" : world_text(gaps->world, name);

    if (!gaps->is_present[kind] && miss(gaps, kind, SYMBOL_EMPTY, text) && yaml)
        add(gaps, stand_in(gaps, kind, yaml, text));
}

static void need_owner(struct gaps *gaps, symbol namespace, struct owner owner)
{
    enum kind kind = KIND_POD;

    if (owner.name != SYMBOL_EMPTY && kind_from_name(world_text(gaps->world, owner.kind), &kind) &&
        kind_is_workload(kind) && !gaps->is_present[kind])
        miss(gaps, kind, namespace, world_text(gaps->world, owner.name));
}

/* Its scheduler has said that the claim does not exist. */
static bool waits_for_claim(const struct pod *pod)
{
    FOR_EACH (condition, value_items(value_at(pod->meta.manifest, "status.conditions"))) {
        if (strstr(value_text(value_get(condition, "message"), ""), "persistentvolumeclaim \""))
            return true;
    }
    return false;
}

/* Nothing stands in for devices: which ones a selector wants cannot be guessed. */
static void need_devices(struct gaps *gaps, symbol namespace, const struct pod_claim *entry)
{
    const enum kind kinds[] = {KIND_DEVICE_CLASS, KIND_RESOURCE_SLICE,
                               entry->template ? KIND_RESOURCE_CLAIM_TEMPLATE : KIND_RESOURCE_CLAIM,
                               KIND_RESOURCE_CLAIM};

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!gaps->is_present[kinds[i]])
            miss(gaps, kinds[i], namespace, world_text(gaps->world, entry->name));
    }
}

static void look_at_pod(struct gaps *gaps, const struct pod *pod)
{
    const struct pod_shape *shape = pod->shape;
    bool has_its_claims =
        pod_is_assigned(pod) ||
        (!gaps->is_present[KIND_CLAIM] && manifest_is_dumped(gaps->place) && !waits_for_claim(pod));

    FOR_EACH (volume, shape->volumes) {
        if (volume->source == VOLUME_CLAIM && has_its_claims)
            need_claim(gaps, shape->namespace, world_text(gaps->world, volume->name));
    }
    if (pod_is_assigned(pod)) {
        FOR_EACH (entry, shape->resource_claims)
            need_devices(gaps, shape->namespace, entry);
    }
    need_owner(gaps, shape->namespace, shape->owner);
    need_class(gaps, KIND_RUNTIME_CLASS, shape->runtime_class, "{}");
    /* Admission takes such a class's value from the pods that have it. */
    if (strstr(world_text(gaps->world, shape->priority_class), "system-") == NULL)
        need_class(gaps, KIND_PRIORITY_CLASS, shape->priority_class, NULL);
}

static void look_at(struct gaps *gaps, const struct object *object)
{
    if (object->kind == KIND_POD && !pod_is_terminal(as_pod(object))) {
        look_at_pod(gaps, as_pod(object));
    } else if (object->kind == KIND_REPLICA_SET) {
        need_owner(gaps, object->namespace, as_workload(object)->owner);
    } else if (object->kind == KIND_CLAIM && claim_is_bound(as_claim(object)) &&
               !as_claim(object)->lost) {
        need_volume(gaps, world_text(gaps->world, as_claim(object)->volume), object->namespace,
                    object->name);
        if (gaps->is_missing[KIND_VOLUME])
            need_class(gaps, KIND_STORAGE_CLASS, as_claim(object)->spec.class, STAND_IN_CLASS);
    }
}

static void warn(const struct gaps *gaps)
{
    bool lacks_storage = gaps->is_missing[KIND_CLAIM] || gaps->is_missing[KIND_VOLUME];
    struct text kinds = {0};

    for (enum kind kind = 0; kind < KIND_FIRST_CUSTOM; kind++) {
        if (gaps->is_missing[kind] ||
            (lacks_storage && kind == KIND_STORAGE_CLASS && !gaps->is_present[kind]))
            text_printf(&kinds, "%s%s", kinds.count ? "," : "", kind_descriptor(kind)->plural);
    }
    notes_add(
        gaps->world->notes, NOTE_WARNING, gaps->first_at, 1,
        "the dump lacks objects that its pods name%s; add the output of `kubectl get %s -A -o "
        "json`",
        lacks_storage ? ", so their claims are taken to suit any node" : "", kinds.items);
    text_free(&kinds);
}

bool gaps_fill(struct world *world, struct operation_list *loads, struct error *error)
{
    struct gaps gaps = {world, loads, error};
    bool is_replay = value_get(world->scenario, "trace");
    size_t count = loads->count;

    FOR_EACH (load, *loads) {
        const struct object *object = load->object;

        if (object->kind == KIND_POD || object->kind >= KIND_FIRST_CUSTOM)
            continue;
        gaps.is_present[object->kind] = true;
        map_put(&gaps.known, key_of(object->kind, object->namespace, object->name), &gaps);
    }
    for (size_t i = 0; i < count && !error_is_set(error); i++) {
        gaps.place = loads->items[i].object->manifest;
        if (gaps.place && (is_replay || manifest_is_dumped(gaps.place)))
            look_at(&gaps, loads->items[i].object);
    }
    if (gaps.first_at.file)
        warn(&gaps);
    map_free(&gaps.known);
    return !error_is_set(error);
}
