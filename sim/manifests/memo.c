#include "sim/manifests/memo.h"

#include <string.h>

#include "core/api/pod.h"
#include "sim/manifests/readers.h"

enum difference { DIFFERS_IN_NAME = 1, DIFFERS_IN_SIZE = 2, DIFFERS_OTHERWISE = 4 };

/* A member that may differ, or that leads to some; those of a list are in each of its items. */
struct variable {
    const char *key; /* NULL at the end of an array */
    const struct variable *within;
    enum difference difference;
};

static const struct variable in_metadata[] = {{"name", NULL, DIFFERS_IN_NAME}, {0}};
static const struct variable in_container[] = {{"resources", NULL, DIFFERS_IN_SIZE}, {0}};
static const struct variable in_spec[] = {{"containers", in_container}, {0}};
static const struct variable in_pod[] = {{"metadata", in_metadata}, {"spec", in_spec}, {0}};

static const struct variable in_sibling_spec[] = {{"nodeName", NULL, DIFFERS_IN_NAME}, {0}};

static unsigned compare(const struct value *a, const struct value *b,
                        const struct variable *variables);

static unsigned compare_members(const struct value *a, const struct value *b,
                                const struct variable *variable)
{
    if (a->key != b->key && strcmp(a->key, b->key) != 0)
        return DIFFERS_OTHERWISE;
    while (variable->key && (*variable->key != *a->key || strcmp(variable->key, a->key) != 0))
        variable++;
    if (variable->within)
        return compare(a, b, variable->within);
    if (value_equal(a, b))
        return 0;
    return variable->key ? variable->difference : DIFFERS_OTHERWISE;
}

/* The ways in which two values differ, as a mask. */
static unsigned compare(const struct value *a, const struct value *b,
                        const struct variable *variables)
{
    unsigned differences = 0;

    if (a->type != b->type || a->count != b->count || value_is_scalar(a))
        return value_equal(a, b) ? 0 : DIFFERS_OTHERWISE;
    for (size_t i = 0; i < a->count && !(differences & DIFFERS_OTHERWISE); i++)
        differences |= a->type == VALUE_MAP ? compare_members(&a->items[i], &b->items[i], variables)
                                            : compare(&a->items[i], &b->items[i], variables);
    return differences;
}

/* NULL where only the whole reader can tell the name, or what is wrong with it. */
static const char *plain_name_of(const struct value *manifest)
{
    const struct value *name = value_get(value_get(manifest, "metadata"), "name");
    bool is_plain =
        name && name->type == VALUE_STRING && *name->text && manifest_name_is_valid(name->text);

    return is_plain ? name->text : NULL;
}

static bool resize(struct decoder *decoder, struct pod *pod, struct error *error)
{
    struct pod_shape draft = *pod->shape;

    if (!manifest_read_requests(decoder, field_of(pod->meta.manifest), &draft, error))
        return false;
    pod_reshape(decoder->catalog, pod, &draft);
    return true;
}

static bool is_alike_at(const struct value *a, const struct value *b, const char *path)
{
    return value_equal(value_at(a, path), value_at(b, path));
}

static bool names_label_keys(const struct value *value)
{
    FOR_EACH (item, value_items(value)) {
        if ((item->key && names_include(NAMES("matchLabelKeys", "mismatchLabelKeys"), item->key)) ||
            names_label_keys(item))
            return true;
    }
    return false;
}

/* The requests of a pod with a RuntimeClass are read again only together with its spec. */
static bool is_sibling(const struct value *manifest, const struct pod *pod)
{
    const struct value *other = pod->meta.manifest;
    const struct value *spec = value_get(manifest, "spec");
    const struct value *other_spec = value_get(other, "spec");

    return spec && other_spec && pod->shape->runtime_class == SYMBOL_EMPTY &&
           !(compare(spec, other_spec, in_sibling_spec) & DIFFERS_OTHERWISE) &&
           is_alike_at(manifest, other, "kind") && is_alike_at(manifest, other, "apiVersion") &&
           is_alike_at(manifest, other, "metadata.namespace") &&
           (is_alike_at(manifest, other, "metadata.labels") ||
            !(names_label_keys(value_get(spec, "affinity")) ||
              names_label_keys(value_get(spec, "topologySpreadConstraints"))));
}

bool manifest_memo_decode(struct manifest_memo *memo, struct decoder *decoder,
                          const struct value *manifest, struct object **object, struct error *error)
{
    uint64_t notes_before = decoder->notes->additions;
    const char *name = plain_name_of(manifest);
    const struct pod *last =
        name && decoder->catalog->takes_shortcuts ? as_pod(memo->last_pod) : NULL;
    unsigned differences =
        last ? compare(manifest, last->meta.manifest, in_pod) : DIFFERS_OTHERWISE;

    if (!(differences & DIFFERS_OTHERWISE)) {
        struct pod *pod = object_clone_as(memo->last_pod, name);

        pod->meta.manifest = manifest;
        *object = &pod->meta;
        if (!(differences & DIFFERS_IN_SIZE) || resize(decoder, pod, error))
            return true;
        object_release(pod);
        *object = NULL;
        return false;
    }
    if (last && is_sibling(manifest, last)) {
        *object = (struct object *)manifest_decode_sibling(decoder, manifest, last, error);
        if (!*object)
            return false;
    } else if (!manifest_decode(decoder, manifest, object, error)) {
        return false;
    }
    /* A pod that has earned a note is decoded each time, so that each is counted. */
    if (*object && (*object)->kind == KIND_POD && decoder->notes->additions == notes_before) {
        object_release(memo->last_pod);
        memo->last_pod = object_clone(*object);
    }
    return true;
}

void manifest_memo_free(struct manifest_memo *memo)
{
    object_release(memo->last_pod);
    *memo = (struct manifest_memo){0};
}
