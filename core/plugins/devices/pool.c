#include "core/plugins/devices/pool.h"

struct device_pool *device_pool_new(const struct catalog *catalog, symbol driver, symbol name)
{
    struct device_pool *pool = NEW(struct device_pool);

    *pool = (struct device_pool){driver, name, symbol_text(catalog, driver),
                                 symbol_text(catalog, name)};
    return pool;
}

void device_pool_destroy(void *pool)
{
    struct device_pool *gone = pool;

    vector_free(&gone->slices);
    vector_free(&gone->held);
    vector_free(&gone->devices);
    vector_free(&gone->counters);
    vector_free(&gone->uses);
    free(gone);
}

void device_pool_add_slice(struct device_pool *pool, const struct resource_slice *slice)
{
    size_t position = pool->slices.count;

    vector_extend(&pool->slices, position + 1);
    for (; position; position--) {
        if (strcmp(pool->slices.items[position - 1].slice->meta.name, slice->meta.name) < 0)
            break;
        pool->slices.items[position] = pool->slices.items[position - 1];
    }
    pool->slices.items[position] = (struct stocked_slice){slice};
    pool->is_fresh = false;
}

void device_pool_remove_slice(struct device_pool *pool, const struct resource_slice *slice)
{
    size_t position = 0;

    while (pool->slices.items[position].slice != slice)
        position++;
    vector_remove(&pool->slices, position);
    pool->is_fresh = false;
}

static void count_holder(struct device_pool *pool, symbol name, int delta)
{
    FOR_EACH (device, pool->devices) {
        if (device->device->name != name)
            continue;
        if (device->holders == (delta > 0 ? 0 : 1))
            stocked_device_consume(device, delta);
        device->holders += delta;
    }
}

void device_pool_hold(struct device_pool *pool, symbol device, int delta)
{
    size_t position = 0;

    if (pool->is_fresh)
        count_holder(pool, device, delta);
    if (delta > 0) {
        vector_push(&pool->held, device);
        return;
    }
    while (pool->held.items[position] != device)
        position++;
    vector_swap_remove(&pool->held, position);
}

/* Up to 1.34 a slice has its own counters; since then they stand in other slices of the pool. */
static struct stocked_counter *find_counter(const struct device_pool *pool,
                                            const struct resource_slice *user,
                                            const struct device_counter *used)
{
    FOR_EACH (stocked, pool->counters) {
        if (stocked->counter->name == used->name && stocked->counter->set == used->set &&
            (user->counters.count ? stocked->slice == user
                                  : stocked->slice->generation == user->generation))
            return stocked;
    }
    return NULL;
}

static void stock_device(struct device_pool *pool, const struct resource_slice *slice,
                         const struct device *device)
{
    struct stocked_device stocked = {device, slice, pool, pool->uses.items + pool->uses.count};

    FOR_EACH (used, device->consumes) {
        struct counter_use use = {find_counter(pool, slice, used), used->thousandths};

        if (use.counter) {
            vector_push(&pool->uses, use);
            stocked.use_count++;
        }
    }
    vector_push(&pool->devices, stocked);
}

static symbol find_duplicate(const struct device_pool *pool)
{
    struct map seen = {0};
    symbol duplicate = SYMBOL_EMPTY;

    FOR_EACH (stocked, pool->devices) {
        if (!duplicate && stocked->slice->generation == pool->generation &&
            map_put(&seen, stocked->device->name, stocked))
            duplicate = stocked->device->name;
    }
    map_free(&seen);
    return duplicate;
}

/* Also makes room for all the devices and uses, which must not move once they are pointed to. */
static void stock_counters(struct device_pool *pool)
{
    size_t devices = 0;
    size_t uses = 0;

    pool->counters.count = 0;
    FOR_EACH (stocked, pool->slices) {
        FOR_EACH (counter, stocked->slice->counters)
            vector_push(&pool->counters,
                        (struct stocked_counter){stocked->slice, counter, counter->thousandths});
        FOR_EACH (device, stocked->slice->devices)
            uses += device->consumes.count;
        devices += stocked->slice->devices.count;
    }
    vector_reserve(&pool->devices, devices);
    vector_reserve(&pool->uses, uses);
}

void device_pool_refresh(struct device_pool *pool)
{
    if (pool->is_fresh)
        return;
    pool->is_fresh = true;
    pool->generation = 0;
    pool->devices.count = 0;
    pool->uses.count = 0;
    stock_counters(pool);
    FOR_EACH (stocked, pool->slices) {
        pool->generation = MAX(pool->generation, stocked->slice->generation);
        stocked->devices = pool->devices.items + pool->devices.count;
        FOR_EACH (device, stocked->slice->devices)
            stock_device(pool, stocked->slice, device);
    }
    pool->duplicate = pool->slices.count > 1 ? find_duplicate(pool) : SYMBOL_EMPTY;
    FOR_EACH (name, pool->held)
        count_holder(pool, *name, 1);
}
