/* Counts the devices that slices offer and claims hold, and records each allocation. */
#include "core/api/devices/claim.h"
#include "core/api/devices/slice.h"
#include "sim/cluster/api/api_server.h"

struct device_usage {
    struct world *world;
    struct map start_times; /* by a claim's UID: when it got the devices that it has */
    int64_t counted_until_ns;
    int64_t offered;
    int64_t allocated;
    int64_t most_allocated;
    double offered_seconds;
    double allocated_seconds;
};

static void count_time(struct device_usage *usage)
{
    int64_t now_ns = world_now_ns(usage->world);
    double seconds = (double)(now_ns - usage->counted_until_ns) / SECOND_NS;

    usage->offered_seconds += seconds * (double)usage->offered;
    usage->allocated_seconds += seconds * (double)usage->allocated;
    usage->counted_until_ns = now_ns;
}

static void on_slice(void *context, const struct change *change)
{
    struct device_usage *usage = context;

    count_time(usage);
    if (change->old_object)
        usage->offered -= (int64_t)as_resource_slice(change->old_object)->devices.count;
    if (change->new_object)
        usage->offered += (int64_t)as_resource_slice(change->new_object)->devices.count;
}

static void emit_allocations(const struct device_usage *usage, const struct resource_claim *claim,
                             int64_t end_ns)
{
    const struct world *world = usage->world;
    const int64_t *start_ns = map_get(&usage->start_times, claim->meta.uid);

    FOR_EACH (device, claim->devices) {
        struct cell cells[] = {
            COLUMN("namespace", TEXT_CELL(world_text(world, claim->meta.namespace))),
            COLUMN("claim", TEXT_CELL(claim->meta.name)),
            COLUMN("request", TEXT_CELL(world_text(world, device->request))),
            COLUMN("driver", TEXT_CELL(world_text(world, device->driver))),
            COLUMN("pool", TEXT_CELL(world_text(world, device->pool))),
            COLUMN("device", TEXT_CELL(world_text(world, device->device))),
            COLUMN("admin_access", INTEGER_CELL(device->admin_access)),
            COLUMN("start_ns", INTEGER_CELL(*start_ns)),
            COLUMN("end_ns", TIME_CELL(end_ns)),
        };

        recorder_emit(world->recorder,
                      &(struct record){RECORD_ROW, world_now_ns(world),
                                       .row = {"device_allocations", cells, COUNT_OF(cells),
                                               .is_per_pod = true}});
    }
}

static int64_t held_by(const struct resource_claim *claim)
{
    int64_t held = 0;

    FOR_EACH (device, claim->devices)
        held += !device->admin_access;
    return held;
}

static void on_claim(void *context, const struct change *change)
{
    struct device_usage *usage = context;
    const struct resource_claim *old = as_resource_claim(change->old_object);
    const struct resource_claim *new = as_resource_claim(change->new_object);

    if (old && new != NULL && SLICES_EQUAL(old->devices, new->devices))
        return;
    count_time(usage);
    if (old && old->devices.count) {
        emit_allocations(usage, old, usage->counted_until_ns);
        free(map_remove(&usage->start_times, old->meta.uid));
        usage->allocated -= held_by(old);
    }
    if (new &&new->devices.count) {
        int64_t *start_ns = NEW(int64_t);

        *start_ns = usage->counted_until_ns;
        map_put(&usage->start_times, new->meta.uid, start_ns);
        usage->allocated += held_by(new);
        usage->most_allocated = MAX(usage->most_allocated, usage->allocated);
    }
}

static void *create(struct world *world, struct error *error)
{
    struct device_usage *usage = NEW(struct device_usage);

    (void)error;
    usage->world = world;
    api_subscribe(world->api, KIND_BIT(KIND_RESOURCE_SLICE), on_slice, usage);
    api_subscribe(world->api, KIND_BIT(KIND_RESOURCE_CLAIM), on_claim, usage);
    return usage;
}

static void finish(void *state)
{
    struct device_usage *usage = state;
    const struct world *world = usage->world;
    const struct store *store = api_store(world->api);

    if (!store->revisions[KIND_RESOURCE_SLICE] && !store->revisions[KIND_RESOURCE_CLAIM])
        return;
    count_time(usage);
    LIST_FOR_EACH (link, store->of_kind[KIND_RESOURCE_CLAIM])
        emit_allocations(usage, as_resource_claim(store_object_at(link)), NEVER);
    world_emit_total(world, "devices", (double)usage->offered);
    world_emit_total(world, "devices_allocated", (double)usage->allocated);
    world_emit_total(world, "devices_allocated_peak", (double)usage->most_allocated);
    if (usage->offered_seconds > 0)
        world_emit_total(world, "device_utilization",
                         usage->allocated_seconds / usage->offered_seconds);
}

static void destroy(void *state)
{
    struct device_usage *usage = state;

    map_free_with(&usage->start_times, free);
    free(usage);
}

const struct world_part device_usage_part = {
    .create = create, .destroy = destroy, .finish = finish};
