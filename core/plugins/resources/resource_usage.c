#include "core/plugins/resources/resource_usage.h"

void scored_resources_fill(struct scored_resources *list, struct cache *cache,
                           struct weighted_names configured, const struct resources *requests)
{
    list->count = 0;
    FOR_EACH (entry, configured) {
        struct scored_resource resource = {entry->name, MAX(entry->weight, 1),
                                           (double)resources_get(requests, entry->name)};

        if (entry->name != SYMBOL_CPU && entry->name != SYMBOL_MEMORY) {
            if (!resource.request && entry->name != SYMBOL_EPHEMERAL_STORAGE)
                continue;
            resource.column = cache_scalar(cache, entry->name);
        }
        vector_push(list, resource);
    }
}
