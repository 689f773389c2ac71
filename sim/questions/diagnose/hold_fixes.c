/* Guesses what would have admission take a workload's pods. */
#include "core/api/describe.h"
#include "sim/cluster/admission/quota_usage.h"
#include "sim/questions/diagnose/fixes.h"

/* The least amount from `amount` on that `describe_quantity` does not round down. */
static int64_t rounded_up(symbol unit, int64_t amount)
{
    enum { BINARY_STEP = 1024, MOST_UNITS = 10 * BINARY_STEP };
    int64_t step = 1;

    while ((unit == SYMBOL_MEMORY || unit == SYMBOL_EPHEMERAL_STORAGE) &&
           amount / step >= MOST_UNITS)
        step *= BINARY_STEP;
    return (amount + step - 1) / step * step;
}

static int64_t used_of(const struct world *world, const struct resource_quota *quota,
                       const struct hard_limit *limit)
{
    int64_t used = 0;

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[limit->kind]) {
        const struct object *object = store_object_at(link);

        if (object->namespace == quota->meta.namespace && quota_covers(quota, object))
            used += quota_usage(world->catalog, limit, object);
    }
    return used;
}

/* Raises each limit that has no room for `copies` more of the object. */
static void raise_quota(struct live_cluster *cluster, const struct resource_quota *quota,
                        const struct object *object, int64_t copies, struct item_list *events,
                        struct text *change)
{
    const struct world *world = cluster->world;
    const struct value *hard = NULL;

    FOR_EACH (limit, quota->hard) {
        int64_t asked = quota_usage(world->catalog, limit, object);
        int64_t enough = asked ? used_of(world, quota, limit) + copies * asked : 0;
        symbol unit = quota_unit(limit);
        const char *resource = world_text(world, limit->name);
        struct text quantity = {0};

        if (enough <= limit->amount)
            continue;
        describe_quantity(&quantity, world->catalog, unit, rounded_up(unit, enough));
        text_printf(change, "%s%s", change->count ? ", and " : "raise ", resource);
        if (!hard)
            text_printf(change, " of ResourceQuota %s", quota->meta.name);
        text_printf(change, " to %s", text_string(&quantity));
        hard =
            value_with_text(&cluster->arena, hard, resource, live_cluster_keep(cluster, &quantity));
    }
    if (hard)
        vector_push(events, *live_cluster_patch(cluster, quota, NAMES("spec", "hard"), hard));
}

/* The barrier names only the first limit in the way. */
static void raise_quotas(struct live_cluster *cluster, const struct hold *hold,
                         struct item_list *events, struct text *change)
{
    struct api_server *api = cluster->world->api;
    struct object *object = object_clone(hold->refused);

    if (object->kind == KIND_POD)
        api_complete_pod(api, as_editable_pod(object));
    LIST_FOR_EACH (link, api_store(api)->of_kind[KIND_RESOURCE_QUOTA]) {
        const struct resource_quota *quota = store_object_at(link);

        if (quota->meta.namespace == hold->namespace && quota_covers(quota, object))
            raise_quota(cluster, quota, object, hold->pods, events, change);
    }
    object_release(object);
}

struct quota_edit {
    struct arena *arena;
    const char *names[2]; /* of the flavour, and of the resource */
    const char *quantity;
};

/* A merge patch replaces a list whole. `depth` counts the lists above, from `resourceGroups` on. */
static const struct value *with_quota(const struct quota_edit *edit, const struct value *list,
                                      size_t depth)
{
    static const char *const keys[] = {"flavors", "resources"};
    struct item_list items = {0};

    FOR_EACH (item, value_items(list)) {
        if (depth && strcmp(value_text(value_get(item, "name"), ""), edit->names[depth - 1]) != 0)
            vector_push(&items, *item);
        else if (depth == COUNT_OF(keys))
            vector_push(&items,
                        *value_with_text(edit->arena, item, "nominalQuota", edit->quantity));
        else
            vector_push(&items,
                        *value_with(edit->arena, item, keys[depth],
                                    with_quota(edit, value_get(item, keys[depth]), depth + 1)));
    }
    return value_list(edit->arena, &items);
}

/* For `workloads` that each ask for the same. */
static void raise_queue(struct live_cluster *cluster, const struct barrier *barrier,
                        int64_t workloads, struct item_list *events, struct text *change)
{
    const struct world *world = cluster->world;
    const char *name = world_text(world, barrier->name);
    const struct object *queue = api_get(world->api, KIND_CLUSTER_QUEUE, SYMBOL_EMPTY, name);
    const struct value *groups = queue ? value_at(queue->manifest, "spec.resourceGroups") : NULL;
    struct text quantity = {0};

    if (!groups)
        return;
    text_printf(change, "raise the nominalQuota of ClusterQueue %s to ", name);
    for (size_t i = 0; i < barrier->gaps.count; i++) {
        const struct quota_gap *gap = &barrier->gaps.items[i];
        struct quota_edit edit = {
            &cluster->arena, {world_text(world, gap->flavor), world_text(world, gap->resource)}};

        describe_quantity(&quantity, world->catalog, gap->unit,
                          rounded_up(gap->unit, gap->enough + (workloads - 1) * gap->asked));
        edit.quantity = live_cluster_keep(cluster, &quantity);
        groups = with_quota(&edit, groups, 0);
        describe_separator(change, i, barrier->gaps.count);
        text_printf(change, "%s %s of flavor %s", edit.quantity, edit.names[1], edit.names[0]);
    }
    vector_push(events,
                *live_cluster_patch(cluster, queue, NAMES("spec", "resourceGroups"), groups));
}

void guess_for_hold(struct live_cluster *cluster, struct pending_group *group,
                    const struct hold *hold)
{
    const struct workload *workload = group->workload ? group->workload->object : NULL;
    struct item_list events = {0};
    struct text change = {0};

    if (hold->refused && hold->barrier.resource &&
        strcmp(hold->barrier.kind, kind_name(KIND_RESOURCE_QUOTA)) == 0) {
        raise_quotas(cluster, hold, &events, &change);
    } else if (hold->barrier.gaps.count) {
        raise_queue(cluster, &hold->barrier, MAX(group->size / MAX(hold->pods, 1), 1), &events,
                    &change);
    } else if (workload && workload->job.suspended && !workload->job.is_queued) {
        vector_push(&events,
                    *live_cluster_patch(cluster, workload, NAMES("spec", "suspend"), &value_false));
        text_append(&change, "resume the Job");
    }
    add_guess(cluster, group, &change, &events);
}
