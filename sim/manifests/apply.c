#include "sim/manifests/apply.h"

#include <string.h>

#include "sim/formats/document.h"
#include "sim/manifests/field.h"
#include "sim/manifests/pods/template_digest.h"

#define LAST_APPLIED_PATH NAMES("metadata", "annotations", LAST_APPLIED_ANNOTATION)

/* The patchMergeKey of each list that has one. */
static const struct {
    const char *list;
    const char *key;
} merge_keys[] = {
    {"containers", "name"},
    {"initContainers", "name"},
    {"env", "name"},
    {"volumes", "name"},
    {"imagePullSecrets", "name"},
    {"schedulingGates", "name"},
    {"resourceClaims", "name"},
    {"ports", "containerPort"},
    {"volumeMounts", "mountPath"},
    {"volumeDevices", "devicePath"},
    {"hostAliases", "ip"},
    {"ownerReferences", "uid"},
    {"topologySpreadConstraints", "topologyKey"},
};

/* One place in the three versions of an object. Any may be NULL. */
struct versions {
    const struct value *last;
    const struct value *wanted;
    const struct value *live;
};

static const struct value *item_with(const struct value *list, const char *key,
                                     const struct value *like)
{
    return manifest_find_item(list, key, value_text(value_get(like, key), ""));
}

static bool tells_items_apart(const struct value *list, const char *key)
{
    if (value_items(list).count > MOST_MAPS_PER_LIST)
        return false;
    FOR_EACH (item, value_items(list)) {
        if (!value_get(item, key) || item_with(list, key, item) != item)
            return false;
    }
    return true;
}

/* NULL for a list that is replaced whole. */
static const char *merge_key_of(struct versions list)
{
    for (size_t i = 0; i < COUNT_OF(merge_keys); i++) {
        const char *key = merge_keys[i].key;

        if (strcmp(list.wanted->key, merge_keys[i].list) == 0)
            return tells_items_apart(list.wanted, key) && tells_items_apart(list.live, key) ? key
                                                                                            : NULL;
    }
    return NULL;
}

static const struct value *patch_of_map(struct arena *arena, struct versions map);

static const struct value *merged_list(struct arena *arena, struct versions list, const char *key)
{
    VECTOR(struct value) items = {0};

    FOR_EACH (item, *list.wanted) {
        struct versions same = {item_with(list.last, key, item), item,
                                item_with(list.live, key, item)};

        /* A volume's new source drops the old one. */
        if (strcmp(list.wanted->key, "volumes") == 0)
            same.last = same.live;
        vector_push(&items, *value_merge(arena, same.live, patch_of_map(arena, same)));
    }
    FOR_EACH (item, value_items(list.live)) {
        if (!item_with(list.wanted, key, item) && !item_with(list.last, key, item))
            vector_push(&items, *item);
    }

    const struct value *merged = value_of_items(arena, items.items, items.count, list.wanted);

    vector_free(&items);
    return merged;
}

static struct value patch_of_member(struct arena *arena, struct versions member)
{
    const struct value *patch = member.wanted;
    const char *key = patch->type == VALUE_LIST ? merge_key_of(member) : NULL;

    /* A new strategy drops the old one's settings, and a selector is replaced whole. */
    if (names_include(NAMES("strategy", "selector"), patch->key))
        member.last = member.live;
    if (patch->type == VALUE_MAP)
        patch = patch_of_map(arena, member);
    else if (key)
        patch = merged_list(arena, member, key);

    struct value keyed = *patch;

    keyed.key = member.wanted->key;
    return keyed;
}

/* An RFC 7386 patch. */
static const struct value *patch_of_map(struct arena *arena, struct versions map)
{
    struct value last = map.last && map.last->type == VALUE_MAP ? *map.last : (struct value){0};
    struct value patch = *map.wanted;
    struct value *members = arena_alloc(arena, (patch.count + last.count) * sizeof *members);

    patch.items = members;
    patch.count = 0;
    FOR_EACH (wanted, *map.wanted)
        members[patch.count++] =
            patch_of_member(arena, (struct versions){value_get(map.last, wanted->key), wanted,
                                                     value_get(map.live, wanted->key)});
    FOR_EACH (dropped, last) {
        if (!value_member(map.wanted, dropped->key))
            members[patch.count++] = (struct value){
                .key = dropped->key, .file = patch.file, .text = "null", .line = patch.line};
    }
    return arena_copy(arena, &patch, sizeof patch);
}

bool manifest_is_dumped(const struct value *manifest)
{
    const struct value *metadata = value_get(manifest, "metadata");

    return *value_text(value_get(metadata, "uid"), "") ||
           *value_text(value_get(metadata, "resourceVersion"), "");
}

static const struct value *without(struct arena *arena, const struct value *map,
                                   const char *const *keys)
{
    for (; *keys; keys++)
        map = value_with(arena, map, *keys, NULL);
    return map;
}

const struct value *manifest_as_written(struct arena *arena, const struct value *manifest)
{
    manifest = value_with_path(arena, manifest, LAST_APPLIED_PATH, NULL);

    const struct value *metadata = without(
        arena, value_get(manifest, "metadata"),
        NAMES("uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
              "deletionGracePeriodSeconds", "managedFields", "selfLink"));

    if (!value_items(value_get(metadata, "annotations")).count)
        metadata = value_with(arena, metadata, "annotations", NULL);
    return value_with(arena, value_with(arena, manifest, "status", NULL), "metadata", metadata);
}

const struct value *manifest_marked_as_applied(struct arena *arena, const struct value *manifest)
{
    struct text json = {0};

    value_write_json(manifest_as_written(arena, manifest), &json);
    manifest = value_with_path(arena, manifest, LAST_APPLIED_PATH,
                               value_of_text(arena, json.items, manifest));
    text_free(&json);
    return manifest;
}

/* NULL if there is none. */
static const struct value *last_applied(struct arena *arena, const struct value *live)
{
    const char *json =
        value_text(value_get(value_at(live, "metadata.annotations"), LAST_APPLIED_ANNOTATION), "");
    struct error ignored = {0};

    if (*json)
        return document_only(document_parse(arena, live->file, json, strlen(json), &ignored),
                             &ignored);
    return manifest_is_dumped(live) ? NULL : live;
}

/* Takes out of the last applied configuration what stays even if the manifest lacks it. */
static const struct value *removable_part(struct arena *arena, struct versions object)
{
    const struct value *last = manifest_as_written(arena, object.last);
    const struct value *spec = value_with(
        arena, value_get(object.wanted, "spec") ? value_get(last, "spec") : NULL, "replicas", NULL);

    if (!value_at(object.wanted, "spec.template"))
        spec = value_get(spec, "template") ? NULL : spec;
    last = value_with(arena, last, "spec", without(arena, spec, NAMES("nodeName")));
    return value_with(arena, last, "metadata",
                      without(arena, value_get(last, "metadata"),
                              NAMES("namespace", "ownerReferences", "finalizers")));
}

#define NEVER_APPLIED "which stays, since the object was never made with kubectl apply"

static bool bears_on_placement(const struct value *member, const char *parent)
{
    if (!value_is_scalar(member) && !member->count)
        return false;
    return names_include(PLACEMENT_KEYS, member->key) || strcmp(member->key, "resources") == 0 ||
           names_include(NAMES("affinity", "nodeAffinity", "podAffinity", "podAntiAffinity",
                               "nodeSelector", "resources", "requests", "limits"),
                         parent);
}

static void note_kept_members(struct notes *notes, const struct value *live,
                              const struct value *wanted)
{
    FOR_EACH (member, value_items(live)) {
        const struct value *written = value_member(wanted, member->key);

        if (written && written->type == VALUE_MAP && member->type == VALUE_MAP)
            note_kept_members(notes, member, written);
        else if (!written && bears_on_placement(member, live->key ? live->key : ""))
            notes_add(notes, NOTE_WARNING, value_origin(wanted), 1,
                      "an applied template omits %s, " NEVER_APPLIED
                      "; write `%s: null` to remove it",
                      member->key, member->key);
    }
}

static void note_kept_containers(struct notes *notes, const struct value *live,
                                 const struct value *wanted, const char *list)
{
    FOR_EACH (container, value_items(value_get(live, list))) {
        const struct value *written = item_with(value_get(wanted, list), "name", container);

        if (written && written->type == VALUE_MAP)
            note_kept_members(notes, container, written);
        else if (value_get(wanted, list) || !value_member(wanted, list))
            notes_add(notes, NOTE_WARNING, value_origin(wanted), 1,
                      "an applied template omits the container %s, " NEVER_APPLIED,
                      value_text(value_get(container, "name"), ""));
    }
}

/* Where kubectl does what its user may not expect, or we do otherwise than kubectl. */
static void note_surprises(struct notes *notes, struct versions object)
{
    const struct value *live = value_at(object.live, "spec.template.spec");
    const struct value *wanted = value_at(object.wanted, "spec.template.spec");

    if (object.last != object.live && wanted && value_at(object.last, "spec.replicas") &&
        !value_at(object.wanted, "spec.replicas"))
        notes_add(notes, NOTE_WARNING, value_origin(object.wanted), 1,
                  "an applied manifest omits replicas, so the live count is kept; kubectl apply "
                  "would reset it to 1, since the last applied configuration has it");
    if (object.last || !wanted)
        return;
    note_kept_members(notes, live, wanted);
    /* A manifest without its selector is a patch, which names only the containers it changes. */
    if (value_at(object.wanted, "spec.selector")) {
        note_kept_containers(notes, live, wanted, "initContainers");
        note_kept_containers(notes, live, wanted, "containers");
    }
}

static void note_ignored_size(struct notes *notes, const struct value *live,
                              const struct value *manifest)
{
    const struct value *size = value_at(manifest, "status.allocatable");

    if (size && template_digest(size) != template_digest(value_at(live, "status.allocatable")))
        notes_add(notes, NOTE_WARNING, value_origin(size), 1,
                  "an applied Node keeps its size, since kubectl apply leaves the status alone; a "
                  "`patch` event can change it");
}

struct object *manifest_apply(struct decoder *decoder, const struct object *current,
                              const struct value *manifest, struct error *error)
{
    struct arena *arena = &decoder->arena;
    struct versions object = {
        last_applied(arena, current->manifest),
        manifest_marked_as_applied(arena, manifest_as_written(arena, manifest)), current->manifest};

    note_surprises(decoder->notes, object);
    note_ignored_size(decoder->notes, current->manifest, manifest);
    object.last = removable_part(arena, object);
    if (!kind_is_namespaced(current->kind))
        object.wanted = value_with_path(arena, object.wanted, NAMES("metadata", "namespace"), NULL);
    return manifest_patch(decoder, current, patch_of_map(arena, object), error);
}
