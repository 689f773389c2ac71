#include "core/plugins/devices/offer.h"

struct gathering {
    const struct catalog *catalog;
    const struct device_features *features;
    const struct node *node;
};

static bool reaches(const struct gathering *gathering, const struct resource_slice *slice)
{
    if (!slice->selects_per_device)
        return node_reach_includes(gathering->catalog, &slice->reach, gathering->node);
    FOR_EACH (device, slice->devices) {
        if (node_reach_includes(gathering->catalog, &device->reach, gathering->node))
            return true;
    }
    return false;
}

/* Up to 1.34, only the slices that reach the node tell the generation and count towards the pool.
 */
static bool counts(const struct gathering *gathering, const struct resource_slice *slice)
{
    return gathering->features->needs_whole_pools || reaches(gathering, slice);
}

static void offer_slice(struct offer *offer, const struct gathering *gathering,
                        const struct stocked_slice *stocked)
{
    for (size_t i = 0; i < stocked->slice->devices.count; i++) {
        if (!stocked->slice->selects_per_device ||
            node_reach_includes(gathering->catalog, &stocked->devices[i].device->reach,
                                gathering->node))
            vector_push(offer, &stocked->devices[i]);
    }
}

static void offer_pool(struct offer *offer, const struct gathering *gathering,
                       const struct device_pool *pool)
{
    const struct resource_slice *newest = NULL;
    size_t offered_before = offer->count;
    int64_t slices = 0;
    bool is_reached = false;

    FOR_EACH (stocked, pool->slices) {
        if ((!newest || stocked->slice->generation > newest->generation) &&
            counts(gathering, stocked->slice))
            newest = stocked->slice;
    }
    for (size_t i = 0; newest && i < pool->slices.count; i++) {
        const struct stocked_slice *stocked = &pool->slices.items[i];

        if (stocked->slice->generation != newest->generation)
            continue;
        slices += counts(gathering, stocked->slice);
        if (reaches(gathering, stocked->slice)) {
            is_reached = true;
            offer_slice(offer, gathering, stocked);
        }
    }
    if (!is_reached)
        return;

    bool is_incomplete = slices != newest->slice_count;

    if (is_incomplete && !offer->incomplete)
        offer->incomplete = pool;
    if (pool->duplicate && !offer->invalid)
        offer->invalid = pool;
    if ((is_incomplete || pool->duplicate) && gathering->features->needs_whole_pools)
        offer->count = offered_before;
}

void offer_gather(struct offer *offer, struct device_inventory *inventory,
                  const struct device_features *features, const struct node *node)
{
    struct gathering gathering = {inventory->cache->catalog, features, node};

    offer->count = 0;
    offer->incomplete = NULL;
    offer->invalid = NULL;
    inventory_pools_for(inventory, node->name, &offer->pools);
    FOR_EACH (pool, offer->pools) {
        device_pool_refresh(*pool);
        offer_pool(offer, &gathering, *pool);
    }
}

void offer_free(struct offer *offer)
{
    vector_free(offer);
    vector_free(&offer->pools);
}
