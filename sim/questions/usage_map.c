#include "sim/questions/usage_map.h"

#include "core/api/describe.h"

#define MILLI 1000.0
#define GIBIBYTE 1073741824.0

static struct node_usage usage_of(const struct cache *cache, node_slot slot, symbol resource,
                                  const struct takers *takers, double unit)
{
    const struct node_info *info = &cache->nodes.items[slot];
    symbol zone = labels_get(info->node->labels, SYMBOL_ZONE);
    double asked = takers ? (double)resources_get(&takers->shape->requests, resource) : 0;
    double used = 0;

    FOR_EACH (pod, info->pods)
        used += (double)resources_get(&(*pod)->shape->requests, resource);

    double left = MAX((double)resources_get(&info->node->allocatable, resource) - used, 0);
    double usable = left;

    if (takers && asked)
        usable = takers->count_by_slot ? MIN(asked * (double)takers->count_by_slot[slot], left) : 0;
    return (struct node_usage){info->node->meta.name,
                               zone == SYMBOL_ABSENT ? NULL : symbol_text(cache->catalog, zone),
                               used / unit, (left - usable) / unit, usable / unit};
}

static void add_map(struct document *document, const struct cache *cache, symbol resource,
                    const struct takers *takers, const char *caption)
{
    const char *name = symbol_text(cache->catalog, resource);
    bool in_bytes = resource == SYMBOL_MEMORY || resource == SYMBOL_EPHEMERAL_STORAGE;
    double unit = resource == SYMBOL_CPU ? MILLI : 1;
    VECTOR(struct node_usage) nodes = {0};
    struct sheet model = {.name = document_printf(document, "usage_%s", name), .caption = caption};

    if (resource == SYMBOL_CPU)
        model.title = "CPU, in cores";
    else
        model.title = document_printf(document, "%s%s", resource == SYMBOL_MEMORY ? "Memory" : name,
                                      in_bytes ? ", in GiB" : "");
    for (node_slot slot = 0; slot < cache->nodes.count; slot++) {
        if (cache->nodes.items[slot].node)
            vector_push(&nodes,
                        usage_of(cache, slot, resource, takers, in_bytes ? GIBIBYTE : unit));
    }
    document_add_node_map(document, model, nodes.items, nodes.count);
    vector_free(&nodes);
}

void document_add_usage(struct document *document, struct live_cluster *cluster,
                        const struct takers *takers, const char *caption)
{
    const struct cache *cache = cluster->placement.attempt.cache;

    document_begin_section(document, "usage", "Room on the nodes")->omitted_from_text = true;
    add_map(document, cache, SYMBOL_CPU, takers, caption);
    add_map(document, cache, SYMBOL_MEMORY, takers, caption);
    for (size_t i = 0; takers && i < takers->shape->requests.scalars.count; i++)
        add_map(document, cache, takers->shape->requests.scalars.items[i].name, takers, caption);
}
