#include "core/api/volume.h"

#include <string.h>

static const void *get_named(const struct store *store, const struct catalog *catalog,
                             enum kind kind, symbol namespace, symbol name)
{
    if (name == SYMBOL_EMPTY || name == SYMBOL_ABSENT)
        return NULL;
    return store_get(store, kind, namespace, symbol_text(catalog, name));
}

const struct claim *store_get_claim(const struct store *store, const struct catalog *catalog,
                                    symbol namespace, symbol name)
{
    return get_named(store, catalog, KIND_CLAIM, namespace, name);
}

const struct volume *store_get_volume(const struct store *store, const struct catalog *catalog,
                                      symbol name)
{
    return get_named(store, catalog, KIND_VOLUME, SYMBOL_EMPTY, name);
}

const struct storage_class *store_get_storage_class(const struct store *store,
                                                    const struct catalog *catalog, symbol name)
{
    return get_named(store, catalog, KIND_STORAGE_CLASS, SYMBOL_EMPTY, name);
}

static bool reads(const struct catalog *catalog, symbol name, const char *text)
{
    return strcmp(symbol_text(catalog, name), text) == 0;
}

bool volume_is_reserved_for(const struct catalog *catalog, const struct volume *volume,
                            const struct claim *claim)
{
    return volume->claim_namespace == claim->meta.namespace &&
           reads(catalog, volume->claim_name, claim->meta.name);
}

struct volume *volume_reserve_for(struct catalog *catalog, const struct volume *volume,
                                  const struct claim *claim)
{
    struct volume *next = object_clone(volume);

    next->claim_namespace = claim->meta.namespace;
    next->claim_name = symbol_intern(catalog, claim->meta.name);
    return next;
}

bool claim_is_owned_by(const struct catalog *catalog, const struct claim *claim,
                       const struct pod *pod)
{
    if (claim->owner_uid)
        return claim->owner_uid == pod->meta.uid;
    return reads(catalog, claim->owner.kind, kind_name(KIND_POD)) &&
           reads(catalog, claim->owner.name, pod->meta.name);
}

bool shape_mounts_claim(const struct catalog *catalog, const struct pod_shape *shape,
                        const struct claim *claim, bool ephemeral_too)
{
    if (shape->namespace != claim->meta.namespace)
        return false;
    FOR_EACH (volume, shape->volumes) {
        if ((ephemeral_too ? pod_volume_is_claim(volume) : volume->source == VOLUME_CLAIM) &&
            reads(catalog, volume->name, claim->meta.name))
            return true;
    }
    return false;
}
