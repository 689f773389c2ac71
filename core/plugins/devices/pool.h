/* The slices that one driver publishes under one pool name, and what is left of their devices. */
#ifndef SCHEDSIM_CORE_PLUGINS_DEVICES_POOL_H
#define SCHEDSIM_CORE_PLUGINS_DEVICES_POOL_H

#include "core/api/devices/slice.h"

struct stocked_counter {
    const struct resource_slice *slice;
    const struct device_counter *counter;
    int64_t left; /* by the held devices, and during a search by its picks */

    /* Scratch of the lookahead. */
    int64_t users;
    int64_t least_use;
};

struct counter_use {
    struct stocked_counter *counter;
    int64_t thousandths;
};

struct stocked_device {
    const struct device *device;
    const struct resource_slice *slice;
    const struct device_pool *pool;
    const struct counter_use *uses; /* one for each counter that it consumes and that exists */
    uint32_t use_count;
    int32_t holders;
};

struct stocked_slice {
    const struct resource_slice *slice; /* the cache's */
    struct stocked_device *devices;
};

struct device_pool {
    symbol driver;
    symbol name;
    const char *driver_text;
    const char *name_text;
    VECTOR(struct stocked_slice) slices; /* by name */
    VECTOR(symbol) held;                 /* a device's name for each claim that has it */

    /* Worked out from those by `device_pool_refresh`, as are the slices' `devices`. */
    bool is_fresh;
    int64_t generation; /* the newest */
    symbol duplicate;   /* a name that two devices of that generation have, or SYMBOL_EMPTY */
    VECTOR(struct stocked_device) devices;
    VECTOR(struct stocked_counter) counters;
    VECTOR(struct counter_use) uses;
};

struct device_pool *device_pool_new(const struct catalog *catalog, symbol driver, symbol name);
void device_pool_destroy(void *pool);

void device_pool_add_slice(struct device_pool *pool, const struct resource_slice *slice);
void device_pool_remove_slice(struct device_pool *pool, const struct resource_slice *slice);
/* The device need not exist. */
void device_pool_hold(struct device_pool *pool, symbol device, int delta);
void device_pool_refresh(struct device_pool *pool);

/* Takes what the device consumes from its counters (`delta` 1), or gives it back (-1). */
static inline void stocked_device_consume(const struct stocked_device *device, int delta)
{
    for (uint32_t i = 0; i < device->use_count; i++)
        device->uses[i].counter->left -= delta * device->uses[i].thousandths;
}

static inline bool stocked_device_has_room(const struct stocked_device *device)
{
    for (uint32_t i = 0; i < device->use_count; i++) {
        if (device->uses[i].counter->left < device->uses[i].thousandths)
            return false;
    }
    return true;
}

#endif
