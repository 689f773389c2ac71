#include "sim/input/manifest_memo.h"

#include <string.h>

#include "sim/input/manifest.h"

/* Whether two maps are alike but for the member `except` of the first. */
static bool differ_only_in(const struct value *a, const struct value *b, const struct value *except)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const struct value *left = &a->items[i];
        const struct value *right = &b->items[i];

        if ((left->key != right->key && strcmp(left->key, right->key) != 0) ||
            (left != except && !value_equal(left, right)))
            return false;
    }
    return true;
}

static struct object *clone_alike(const struct object *pod, const struct value *manifest)
{
    const struct value *metadata = value_get(manifest, "metadata");
    const struct value *name = value_get(metadata, "name");

    if (!pod || !*value_text(name, "") || !manifest_name_is_valid(name->text) ||
        !differ_only_in(metadata, value_get(pod->manifest, "metadata"), name) ||
        !differ_only_in(manifest, pod->manifest, metadata))
        return NULL;

    struct object *clone = object_clone_as(pod, name->text);

    clone->manifest = manifest;
    return clone;
}

bool manifest_memo_decode(struct manifest_memo *memo, struct decoder *decoder,
                          const struct value *manifest, struct object **object, struct error *error)
{
    uint64_t notes_before = decoder->notes->additions;

    *object = clone_alike(memo->last_pod, manifest);
    if (*object)
        return true;
    if (!manifest_decode(decoder, manifest, object, error))
        return false;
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
