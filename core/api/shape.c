#include "core/api/shape.h"

#include <string.h>

#include "core/base/clock.h"
#include "core/base/hash.h"

#define DEFAULT_GRACE_NS (30 * SECOND_NS)

struct counted_shape {
    size_t references;
    uint64_t hash;
    struct catalog *catalog;
    struct pod_shape shape;
};

struct pod_shape shape_draft(symbol namespace)
{
    return (struct pod_shape){
        .namespace = namespace,
        .scheduler_name = SYMBOL_DEFAULT_SCHEDULER,
        .grace_ns = DEFAULT_GRACE_NS,
        .startup_ns = -1,
    };
}

void shape_set_requests(struct pod_shape *draft, struct resources requests)
{
    draft->requests = requests;
    draft->scored_requests = requests;
    draft->placed_cpu_milli = requests.cpu_milli;
    draft->placed_memory_bytes = requests.memory_bytes;
}

static bool is_same_shape(const void *value, const void *key)
{
    return memcmp(&((const struct counted_shape *)value)->shape, key, sizeof(struct pod_shape)) ==
           0;
}

static void count_volume_references(const struct counted_shape *counted, int change)
{
    FOR_EACH (volume, counted->shape.volumes)
        symbol_count_reference(counted->catalog, volume->name, change);
    if (counted->shape.volumes.count)
        catalog_count_reference(counted->catalog, counted->shape.volumes.items, change);
}

void shape_set_own_volumes(struct catalog *catalog, struct pod_shape *draft,
                           const struct pod_volume *volumes, size_t count)
{
    draft->volumes.items = catalog_intern_transient(catalog, volumes, count * sizeof *volumes);
    draft->volumes.count = count;
}

const struct pod_shape *shape_intern(struct catalog *catalog, const struct pod_shape *draft)
{
    uint64_t hash = hash_bytes(draft, sizeof *draft);
    struct counted_shape *counted = map_find(&catalog->shapes, hash, is_same_shape, draft);

    if (!counted) {
        counted = memory_alloc(sizeof *counted);
        *counted = (struct counted_shape){0, hash, catalog, *draft};
        map_insert(&catalog->shapes, hash, counted);
        count_volume_references(counted, 1);
    }
    counted->references++;
    return &counted->shape;
}

const struct pod_shape *shape_retain(const struct pod_shape *shape)
{
    if (shape)
        CONTAINER_OF(shape, struct counted_shape, shape)->references++;
    return shape;
}

void shape_release(const struct pod_shape *shape)
{
    if (!shape)
        return;

    struct counted_shape *counted = CONTAINER_OF(shape, struct counted_shape, shape);

    if (--counted->references)
        return;
    map_erase(&counted->catalog->shapes, counted->hash, counted);
    count_volume_references(counted, -1);
    free(counted);
}

struct catalog *shape_catalog(const struct pod_shape *shape)
{
    return CONTAINER_OF(shape, struct counted_shape, shape)->catalog;
}
