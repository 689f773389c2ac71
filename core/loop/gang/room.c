#include "core/loop/gang/room.h"

#include "core/api/devices/slice.h"
#include "core/loop/scheduler_state.h"
#include "core/plugins/plugins.h"

static bool checks_every_resource(const struct profile *profile)
{
    const struct plugin_args *args = profile->handle.args;

    return (profile->filters & profile_bit_of(profile, &node_resources_fit_plugin)) &&
           !args->fit.ignored_resources.count && !args->fit.ignored_resource_groups.count;
}

static double free_on(const struct node_load *load, size_t resource)
{
    return load->allocatable[resource] - load->requested[resource];
}

/* Whether too few pods of this size would fit, if nothing but their requests counted. */
static bool too_few_fit(struct cache *cache, const struct resources *requests, size_t needed)
{
    const int64_t amounts[LOAD_RESOURCES] = {requests->cpu_milli, requests->memory_bytes};
    int64_t fitting = 0;

    FOR_EACH (slot, *cache_node_order(cache)) {
        const struct node_load *load = &cache->loads.items[*slot];
        int64_t here = (int64_t)load->pod_limit - load->pod_count;

        for (size_t i = 0; i < LOAD_RESOURCES; i++) {
            if (amounts[i] > 0 && free_on(load, i) < (double)here * (double)amounts[i])
                here = (int64_t)(MAX(free_on(load, i), 0) / (double)amounts[i]);
        }
        FOR_EACH (scalar, requests->scalars) {
            const struct scalar_column *column = cache_scalar(cache, scalar->name);

            if (scalar->amount > 0 && !device_class_for_resource(&cache->objects, scalar->name))
                here =
                    MIN(here, (column->allocatable.items[*slot] - column->requested.items[*slot]) /
                                  scalar->amount);
        }
        fitting += MAX(here, 0);
    }
    return fitting < (int64_t)needed;
}

bool gang_lacks_room(const struct gang_trial *trial)
{
    /* A launcher tends to come first, and its workers last. */
    const struct queue_entry *worker = trial->members[trial->count - 1].entry;
    const struct resources *requests = &worker->pod->shape->requests;
    size_t others = 0;

    for (size_t i = 0; i < trial->count; i++) {
        const struct queue_entry *member = trial->members[i].entry;

        others += member->profile != worker->profile ||
                  (member->pod->shape != worker->pod->shape &&
                   resources_exceed(requests, &member->pod->shape->requests));
    }
    return others < trial->needed && checks_every_resource(worker->profile) &&
           too_few_fit(&trial->scheduler->cache, requests, trial->needed - others);
}
