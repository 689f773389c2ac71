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

static void hold_name(struct catalog *catalog, symbol *field, const char *text)
{
    symbol old = *field;

    *field = symbol_intern_transient(catalog, text);
    symbol_count_reference(catalog, *field, 1);
    symbol_count_reference(catalog, old, -1);
}

void claim_set_volume(struct catalog *catalog, struct claim *claim, const struct volume *volume)
{
    claim->catalog = catalog;
    hold_name(catalog, &claim->volume, volume->meta.name);
}

void volume_set_claim(struct catalog *catalog, struct volume *volume, const struct claim *claim)
{
    volume->catalog = catalog;
    volume->claim_namespace = claim->meta.namespace;
    hold_name(catalog, &volume->claim_name, claim->meta.name);
}

void volume_set_handle(struct catalog *catalog, struct volume *volume, const char *handle)
{
    volume->catalog = catalog;
    hold_name(catalog, &volume->handle, handle);
}

void claim_count_references(const void *object, int change)
{
    const struct claim *claim = as_claim(object);

    if (claim->catalog)
        symbol_count_reference(claim->catalog, claim->volume, change);
}

void volume_count_references(const void *object, int change)
{
    const struct volume *volume = as_volume(object);

    if (!volume->catalog)
        return;
    symbol_count_reference(volume->catalog, volume->claim_name, change);
    symbol_count_reference(volume->catalog, volume->handle, change);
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

    volume_set_claim(catalog, next, claim);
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
