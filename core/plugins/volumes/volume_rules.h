/* What the volume plugins share. */
#ifndef SCHEDSIM_CORE_PLUGINS_VOLUMES_VOLUME_RULES_H
#define SCHEDSIM_CORE_PLUGINS_VOLUMES_VOLUME_RULES_H

#include "core/api/volume.h"
#include "core/framework/plugin.h"

static inline const struct claim *cache_claim(const struct cache *cache, symbol namespace,
                                              symbol name)
{
    return store_get_claim(&cache->objects, cache->catalog, namespace, name);
}

static inline const struct volume *cache_volume(const struct cache *cache, symbol name)
{
    return store_get_volume(&cache->objects, cache->catalog, name);
}

static inline const struct storage_class *cache_class_of(const struct cache *cache,
                                                         const struct claim *claim)
{
    return store_get_storage_class(&cache->objects, cache->catalog, claim->spec.class);
}

static inline enum status reject_pod(const char *reason, struct pre_filter_result *result)
{
    text_append(result->message, reason);
    return STATUS_UNRESOLVABLE;
}

/* In the words of a lister. */
static inline enum status reject_missing(const struct cache *cache, const char *resource,
                                         symbol name, struct pre_filter_result *result)
{
    text_printf(result->message, "%s \"%s\" not found", resource,
                symbol_text(cache->catalog, name));
    return STATUS_UNRESOLVABLE;
}

#endif
