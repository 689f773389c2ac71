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
#define DEFAULT_CLASS_MARK \
    NAMES("metadata", "annotations", "storageclass.kubernetes.io/is-default-class")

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

static void mark_missing(struct gaps *gaps, enum kind kind)
{
    gaps->is_missing[kind] = true;
    if (!gaps->first_at.file)
        gaps->first_at = value_origin(gaps->place);
}

/* Whether it is missing, and this is the first time that it was asked for. */
static bool miss(struct gaps *gaps, enum kind kind, symbol namespace, const char *name)
{
    if (!*name || map_put(&gaps->known, key_of(kind, namespace, name), gaps))
        return false;
    mark_missing(gaps, kind);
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

/* An object may be deleted while others name it, so it is a gap only if its kind is absent. */
static bool miss_kind(struct gaps *gaps, enum kind kind, const char *name)
{
    return !gaps->is_present[kind] && miss(gaps, kind, SYMBOL_EMPTY, name);
}

/* The same where nothing stands in. */
static void need_kind(struct gaps *gaps, enum kind kind)
{
    if (!gaps->is_present[kind])
        mark_missing(gaps, kind);
}

/* SYMBOL_ABSENT stands for the default class. */
static void need_storage_class(struct gaps *gaps, symbol class)
{
    const char *name = class == SYMBOL_ABSENT ? "stand-in" : world_text(gaps->world, class);

    if (!miss_kind(gaps, KIND_STORAGE_CLASS, name))
        return;

    const struct value *manifest = stand_in(gaps, KIND_STORAGE_CLASS, STAND_IN_CLASS, name);

    add(gaps,
        class == SYMBOL_ABSENT ? with_text(gaps, manifest, DEFAULT_CLASS_MARK, "true") : manifest);
}

/* The pod shows its overhead. Its tolerations and selector reach new pods as a webhook's would. */
static void need_runtime_class(struct gaps *gaps, symbol class)
{
    const char *name = world_text(gaps->world, class);

    if (miss_kind(gaps, KIND_RUNTIME_CLASS, name))
        add(gaps, value_with_path(
                      &gaps->world->decoder->arena, stand_in(gaps, KIND_RUNTIME_CLASS, "{}", name),
                      NAMES("overhead", "podFixed"), value_at(gaps->place, "spec.overhead")));
}

static void need_owner(struct gaps *gaps, struct owner owner)
{
    enum kind kind = KIND_POD;

    if (owner.name != SYMBOL_EMPTY && kind_from_name(world_text(gaps->world, owner.kind), &kind) &&
        kind_is_workload(kind))
        need_kind(gaps, kind);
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
static void need_devices(struct gaps *gaps, const struct pod_claim *entry)
{
    const enum kind kinds[] = {KIND_DEVICE_CLASS, KIND_RESOURCE_SLICE,
                               entry->template ? KIND_RESOURCE_CLAIM_TEMPLATE : KIND_RESOURCE_CLAIM,
                               KIND_RESOURCE_CLAIM};

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        need_kind(gaps, kinds[i]);
}

static void need_namespaces(struct gaps *gaps, struct pod_terms terms)
{
    FOR_EACH (term, terms) {
        if (term->namespace_selector.count &&
            !SLICES_EQUAL(term->namespace_selector, selector_of_nothing()))
            need_kind(gaps, KIND_NAMESPACE);
    }
}

/* For a shape whose volumes the real cluster is known to have. */
static void need_storage(struct gaps *gaps, const struct pod_shape *shape)
{
    FOR_EACH (volume, shape->volumes) {
        if (volume->source == VOLUME_CLAIM)
            need_claim(gaps, shape->namespace, world_text(gaps->world, volume->name));
        else if (volume->source == VOLUME_EPHEMERAL_CLAIM && !gaps->is_present[KIND_CLAIM])
            need_storage_class(gaps, volume->template->class);
    }
}

static void look_at_pod(struct gaps *gaps, const struct pod *pod)
{
    const struct pod_shape *shape = pod->shape;
    const char *priority_class = world_text(gaps->world, shape->priority_class);

    if (pod_is_assigned(pod) ||
        (!gaps->is_present[KIND_CLAIM] && manifest_is_dumped(gaps->place) && !waits_for_claim(pod)))
        need_storage(gaps, shape);
    if (pod_is_assigned(pod)) {
        FOR_EACH (entry, shape->resource_claims)
            need_devices(gaps, entry);
    }
    need_namespaces(gaps, shape->affinity.required);
    need_namespaces(gaps, shape->anti_affinity.required);
    need_owner(gaps, shape->owner);
    need_runtime_class(gaps, shape->runtime_class);
    /* Admission takes such a class's value from the pods that have it. */
    if (*priority_class && !strstr(priority_class, "system-"))
        need_kind(gaps, KIND_PRIORITY_CLASS);
}

static void look_at_claim(struct gaps *gaps, const struct claim *claim)
{
    const struct value *annotations = value_at(gaps->place, "metadata.annotations");
    bool is_bound = claim_is_bound(claim) && !claim->lost;

    if (is_bound)
        need_volume(gaps, world_text(gaps->world, claim->volume), claim->meta.namespace,
                    claim->meta.name);
    if (claim->spec.class == SYMBOL_ABSENT)
        return;
    /* Volumes that were made by hand need no class. A waiting claim's may really be missing. */
    if (is_bound && (gaps->is_missing[KIND_VOLUME] ||
                     value_get(annotations, "volume.kubernetes.io/storage-provisioner")))
        need_storage_class(gaps, claim->spec.class);
    else if (!is_bound && claim->spec.class != SYMBOL_EMPTY && manifest_is_dumped(gaps->place))
        need_kind(gaps, KIND_STORAGE_CLASS);
}

/* Once the pods and claims have shown what is missing. */
static void look_at_workload(struct gaps *gaps, const struct workload *workload)
{
    if (workload->meta.kind == KIND_REPLICA_SET)
        need_owner(gaps, workload->owner);
    if (!gaps->is_present[KIND_POD] && workload->template &&
        value_at(gaps->place, "status.readyReplicas"))
        need_storage(gaps, workload->template);
    if (gaps->is_present[KIND_CLAIM] ||
        (!gaps->is_missing[KIND_CLAIM] && !value_at(gaps->place, "status.readyReplicas")))
        return;
    FOR_EACH (template, value_items(value_at(gaps->place, "spec.volumeClaimTemplates"))) {
        const char *class = value_text(value_at(template, "spec.storageClassName"), NULL);

        need_storage_class(gaps,
                           class ? symbol_intern(gaps->world->catalog, class) : SYMBOL_ABSENT);
    }
}

/* Among the first `count` loads, since stand-ins are appended. */
static void look_at_loads(struct gaps *gaps, size_t count, bool at_workloads)
{
    bool is_replay = value_get(gaps->world->scenario, "trace");

    for (size_t i = 0; i < count && !error_is_set(gaps->error); i++) {
        const struct object *object = gaps->loads->items[i].object;

        gaps->place = object->manifest;
        if (kind_is_workload(object->kind) != at_workloads || !gaps->place ||
            !(is_replay || manifest_is_dumped(gaps->place)))
            continue;
        if (at_workloads)
            look_at_workload(gaps, as_workload(object));
        else if (object->kind == KIND_POD && !pod_is_terminal(as_pod(object)))
            look_at_pod(gaps, as_pod(object));
        else if (object->kind == KIND_CLAIM)
            look_at_claim(gaps, as_claim(object));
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
    size_t count = loads->count;

    FOR_EACH (load, *loads) {
        const struct object *object = load->object;

        if (object->kind >= KIND_FIRST_CUSTOM)
            continue;
        gaps.is_present[object->kind] = true;
        if (object->kind != KIND_POD)
            map_put(&gaps.known, key_of(object->kind, object->namespace, object->name), &gaps);
    }
    look_at_loads(&gaps, count, false);
    look_at_loads(&gaps, count, true);
    if (gaps.first_at.file)
        warn(&gaps);
    map_free(&gaps.known);
    return !error_is_set(error);
}
