/*
 * Deletes a generated PodGroup once its pods are gone. The generator cannot: when they end depends
 * on when they were scheduled.
 */
#include "core/api/classes.h"
#include "sim/cluster/api/api_server.h"

/* Long enough for a preempted member to be submitted again. */
#define LINGER_NS MINUTE_NS

struct group_collector {
    struct world *world;
    struct map groups; /* namespace and name to struct collected_group */
};

struct collected_group {
    struct world *world;
    const struct pod_group *group; /* a counted reference */
    int64_t members;
    struct timer timer;
};

static uint64_t key_of(symbol namespace, symbol name)
{
    return (uint64_t) namespace << 32 | name;
}

static void collect(void *context)
{
    const struct collected_group *collected = context;
    const struct pod_group *group = object_retain(collected->group);

    api_delete(collected->world->api, group, OWN_GRACE);
    object_release(group);
}

static void free_collected(void *value)
{
    struct collected_group *collected = value;

    object_release(collected->group);
    free(collected);
}

static void on_group(void *context, const struct change *change)
{
    struct group_collector *collector = context;
    const struct pod_group *group = latest_version(change->old_object, change->new_object);

    if (!group->goes_with_members || (change->old_object && change->new_object))
        return;

    uint64_t key =
        key_of(group->meta.namespace, symbol_intern(collector->world->catalog, group->meta.name));
    struct collected_group *collected =
        change->new_object ? NEW(struct collected_group) : map_remove(&collector->groups, key);

    if (change->new_object) {
        *collected = (struct collected_group){
            .world = collector->world,
            .group = object_retain(group),
            .timer = {.fire = collect, .context = collected, .background = true},
        };
        map_put(&collector->groups, key, collected);
    } else {
        timer_cancel(collector->world->clock, &collected->timer);
        free_collected(collected);
    }
}

static void on_pod(void *context, const struct change *change)
{
    struct group_collector *collector = context;
    struct world *world = collector->world;

    if (change->old_pod && change->new_pod)
        return;

    const struct pod *pod = latest_version(change->old_pod, change->new_pod);
    const struct pod_shape *shape = pod->shape;
    struct collected_group *collected =
        map_get(&collector->groups, key_of(shape->namespace, shape->group));

    if (!collected)
        return;
    collected->members += change->new_pod ? 1 : -1;
    if (collected->members > 0)
        timer_cancel(world->clock, &collected->timer);
    else
        timer_set(world->clock, &collected->timer,
                  world_now_ns(world) + world->model.controller_ns + LINGER_NS);
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!value_at(world->scenario, "generate.pods"))
        return NULL;

    struct group_collector *collector = NEW(struct group_collector);

    collector->world = world;
    api_subscribe(world->api, KIND_BIT(KIND_POD_GROUP), on_group, collector);
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, collector);
    return collector;
}

static void destroy(void *state)
{
    struct group_collector *collector = state;

    map_free_with(&collector->groups, free_collected);
    free(collector);
}

const struct world_part group_collector_part = {.create = create, .destroy = destroy};
