#include "sim/cluster/volumes/volume_admission.h"

#include <string.h>

#include "core/base/text.h"

symbol default_storage_class(const struct store *store, struct catalog *catalog)
{
    const struct object *newest = NULL;

    LIST_FOR_EACH (link, store->of_kind[KIND_STORAGE_CLASS]) {
        const struct storage_class *class = store_object_at(link);
        const struct object *meta = &class->meta;

        if (class->is_default &&
            (!newest || meta->created_ns > newest->created_ns ||
             (meta->created_ns == newest->created_ns && strcmp(meta->name, newest->name) < 0)))
            newest = meta;
    }
    return newest ? symbol_intern(catalog, newest->name) : SYMBOL_ABSENT;
}

/* The name goes in the shape, so that a hint can tell one waiting pod's claim from another's. */
static void name_ephemeral_claims(struct catalog *catalog, struct pod *pod)
{
    struct pod_shape draft = *pod->shape;
    VECTOR(struct pod_volume) volumes = {0};
    struct text name = {0};

    FOR_EACH (volume, draft.volumes) {
        vector_push(&volumes, *volume);
        if (volume->source != VOLUME_EPHEMERAL_CLAIM)
            continue;
        text_clear(&name);
        text_printf(&name, "%s-%s", pod->meta.name, symbol_text(catalog, volume->template_name));
        volumes.items[volumes.count - 1].name =
            symbol_intern_transient(catalog, text_string(&name));
    }
    if (name.count) {
        shape_set_own_volumes(catalog, &draft, volumes.items, volumes.count);
        pod_reshape(catalog, pod, &draft);
    }
    vector_free(&volumes);
    text_free(&name);
}

void admit_volumes(const struct store *store, struct catalog *catalog, struct object *object)
{
    if (object->kind == KIND_POD && as_editable_pod(object)->shape->volumes.count)
        name_ephemeral_claims(catalog, as_editable_pod(object));
    if (object->kind != KIND_CLAIM)
        return;

    struct claim *claim = as_editable_claim(object);

    if (claim->spec.class == SYMBOL_ABSENT && !claim_is_bound(claim))
        claim->spec.class = default_storage_class(store, catalog);
}
