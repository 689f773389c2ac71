#include "core/plugins/devices/inventory.h"

static uint64_t key_of(symbol driver, symbol name)
{
    return (uint64_t)driver << 32 | name;
}

static struct device_pool *pool_named(struct device_inventory *inventory, symbol driver,
                                      symbol name)
{
    struct device_pool *pool = map_get(&inventory->pools, key_of(driver, name));

    if (!pool) {
        pool = device_pool_new(inventory->cache->catalog, driver, name);
        map_put(&inventory->pools, key_of(driver, name), pool);
    }
    return pool;
}

/* Before a change to the pool, or after it: whichever has the more slices. */
static void forget_outcomes(struct device_inventory *inventory, const struct device_pool *pool)
{
    FOR_EACH (stocked, pool->slices) {
        if (!stocked->slice->reach.node) {
            node_memo_forget_all(inventory->outcomes);
            return;
        }
        node_memo_forget(inventory->outcomes,
                         cache_slot(inventory->cache, stocked->slice->reach.node));
    }
}

static void drop_if_unused(struct device_inventory *inventory, struct device_pool *pool)
{
    if (!pool->slices.count && !pool->held.count)
        device_pool_destroy(map_remove(&inventory->pools, key_of(pool->driver, pool->name)));
}

void inventory_hold(struct device_inventory *inventory, const struct resource_claim *claim,
                    int delta)
{
    for (size_t i = 0; claim && i < claim->devices.count; i++) {
        const struct allocated_device *device = &claim->devices.items[i];

        if (device->admin_access)
            continue;

        struct device_pool *pool = pool_named(inventory, device->driver, device->pool);

        device_pool_hold(pool, device->device, delta);
        forget_outcomes(inventory, pool);
        drop_if_unused(inventory, pool);
    }
}

static void free_pool_list(void *pools)
{
    vector_free((struct pool_list *)pools);
    free(pools);
}

/* A pool stands in a list once for each of its slices. `node` is SYMBOL_EMPTY for the wide list. */
static void list_pool(struct device_inventory *inventory, symbol node, struct device_pool *pool)
{
    if (node && !map_get(&inventory->local_pools, node))
        map_put(&inventory->local_pools, node, NEW(struct pool_list));

    struct pool_list *pools =
        node ? map_get(&inventory->local_pools, node) : &inventory->wide_pools;

    vector_push(pools, pool);
}

static void unlist_pool(struct device_inventory *inventory, symbol node,
                        const struct device_pool *pool)
{
    struct pool_list *pools =
        node ? map_get(&inventory->local_pools, node) : &inventory->wide_pools;
    size_t index = 0;

    while (pools->items[index] != pool)
        index++;
    vector_swap_remove(pools, index);
    if (node && !pools->count)
        free_pool_list(map_remove(&inventory->local_pools, node));
}

static void track_slice(struct device_inventory *inventory, const struct resource_slice *old,
                        const struct resource_slice *new)
{
    if (old) {
        struct device_pool *pool = pool_named(inventory, old->driver, old->pool);

        forget_outcomes(inventory, pool);
        device_pool_remove_slice(pool, old);
        unlist_pool(inventory, old->reach.node, pool);
        drop_if_unused(inventory, pool);
    }
    if (new) {
        struct device_pool *pool = pool_named(inventory, new->driver, new->pool);

        device_pool_add_slice(pool, new);
        list_pool(inventory, new->reach.node, pool);
        forget_outcomes(inventory, pool);
    }
}

static void replace_holder(struct device_inventory *inventory, const struct resource_claim *old,
                           const struct resource_claim *new)
{
    if (old && new != NULL && SLICES_EQUAL(old->devices, new->devices))
        return;
    inventory_hold(inventory, new, 1);
    inventory_hold(inventory, old, -1);
}

/* The watch brings every version in order, so those before an assumed one are passed over. */
static void track_claim(struct device_inventory *inventory, const struct resource_claim *old,
                        const struct resource_claim *new)
{
    uint64_t uid = as_resource_claim(latest_version(old, new))->meta.uid;
    const struct resource_claim *assumed = map_get(&inventory->assumed, uid);

    if (!assumed) {
        replace_holder(inventory, old, new);
    } else if (!new || new == assumed) {
        replace_holder(inventory, assumed, new);
        object_release(map_remove(&inventory->assumed, uid));
    }
}

/* A class bears on what NodeResourcesFit says of every node, and that is remembered by node. */
static void track_class(struct device_inventory *inventory, const struct device_class *old,
                        const struct device_class *new)
{
    node_memo_forget_all(inventory->outcomes);
    if (!as_device_class(latest_version(old, new))->implicit_resource)
        return;
    FOR_EACH (info, inventory->cache->nodes) {
        if (info->node)
            cache_put_node(inventory->cache, info->node);
    }
}

static void track_object(void *context, const struct object *old, const struct object *new)
{
    struct device_inventory *inventory = context;
    enum kind kind = ((const struct object *)latest_version(old, new))->kind;

    if (kind == KIND_RESOURCE_CLAIM)
        track_claim(inventory, as_resource_claim(old), as_resource_claim(new));
    else if (kind == KIND_RESOURCE_SLICE)
        track_slice(inventory, as_resource_slice(old), as_resource_slice(new));
    else if (kind == KIND_DEVICE_CLASS)
        track_class(inventory, as_device_class(old), as_device_class(new));
    else if (kind == KIND_DEVICE_TAINT_RULE)
        node_memo_forget_all(inventory->outcomes);
}

/* Which extended resources are left to devices depends on what the node has itself. */
static void track_node(void *context, node_slot slot, const struct node *old,
                       const struct node *new)
{
    const struct device_inventory *inventory = context;

    if (old && new != NULL && !SLICES_EQUAL(old->allocatable.scalars, new->allocatable.scalars))
        node_memo_forget(inventory->outcomes, slot);
}

struct device_inventory *inventory_acquire(struct cache *cache)
{
    if (!cache->devices) {
        cache->devices = NEW(struct device_inventory);
        cache->devices->cache = cache;
        cache->devices->outcomes = node_memo_create(cache);
        cache_subscribe(cache, (struct cache_listener){cache->devices, track_node,
                                                       .object_changed = track_object});
    }
    cache->devices->users++;
    return cache->devices;
}

static void release_claim(void *claim)
{
    object_release(claim);
}

void inventory_release(struct device_inventory *inventory)
{
    if (--inventory->users)
        return;
    inventory->cache->devices = NULL;
    map_free_with(&inventory->pools, device_pool_destroy);
    map_free_with(&inventory->local_pools, free_pool_list);
    vector_free(&inventory->wide_pools);
    map_free_with(&inventory->assumed, release_claim);
    map_free(&inventory->pending);
    node_memo_destroy(inventory->outcomes);
    free(inventory);
}

static int by_driver_and_name(const void *a, const void *b)
{
    const struct device_pool *first = *(struct device_pool *const *)a;
    const struct device_pool *second = *(struct device_pool *const *)b;
    int order = strcmp(first->driver_text, second->driver_text);

    return order ? order : strcmp(first->name_text, second->name_text);
}

void inventory_pools_for(struct device_inventory *inventory, symbol node, struct pool_list *pools)
{
    const struct pool_list *local = map_get(&inventory->local_pools, node);
    size_t kept = 0;

    pools->count = 0;
    for (size_t i = 0; local && i < local->count; i++)
        vector_push(pools, local->items[i]);
    FOR_EACH (pool, inventory->wide_pools)
        vector_push(pools, *pool);
    vector_sort(pools, by_driver_and_name);
    FOR_EACH (pool, *pools) {
        if (!kept || pools->items[kept - 1] != *pool)
            pools->items[kept++] = *pool;
    }
    pools->count = kept;
}

const struct resource_claim *inventory_claim(const struct device_inventory *inventory,
                                             symbol namespace, const char *name)
{
    const struct resource_claim *cached = as_resource_claim(
        store_get(&inventory->cache->objects, KIND_RESOURCE_CLAIM, namespace, name));
    const struct resource_claim *assumed =
        cached ? map_get(&inventory->assumed, cached->meta.uid) : NULL;

    return assumed ? assumed : cached;
}

void inventory_assume(struct device_inventory *inventory, const struct resource_claim *written)
{
    const struct object *meta = &written->meta;
    const struct resource_claim *shown = inventory_claim(inventory, meta->namespace, meta->name);

    /* The watch has yet to show a claim that the scheduler created. */
    if (!shown || shown->meta.uid != meta->uid)
        shown = map_get(&inventory->assumed, meta->uid);
    replace_holder(inventory, shown, written);
    object_release(map_put(&inventory->assumed, meta->uid, (void *)object_retain(written)));
}
