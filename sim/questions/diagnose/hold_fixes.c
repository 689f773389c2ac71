/* Guesses what would have admission take a workload's pods. */
#include "core/api/describe.h"
#include "sim/questions/diagnose/fixes.h"

/* Another of its limits may be the next to bind, which the trial then shows. */
static void raise_quota(struct live_cluster *cluster, const struct hold *hold,
                        struct item_list *events, struct text *change)
{
    const struct barrier *barrier = &hold->barrier;
    const struct world *world = cluster->world;
    const void *quota = api_get(world->api, KIND_RESOURCE_QUOTA, barrier->namespace,
                                world_text(world, barrier->name));
    const char *resource = world_text(world, barrier->resource);
    int64_t enough = barrier->used + hold->pods * barrier->asked;
    struct text quantity = {0};

    if (!quota || enough <= barrier->limit)
        return;
    describe_quantity(&quantity, world->catalog, barrier->unit, enough);
    vector_push(events, *live_cluster_patch(cluster, quota, NAMES("spec", "hard", resource),
                                            value_string(&cluster->arena, text_string(&quantity))));
    text_printf(change, "raise %s of ResourceQuota %s to %s", resource,
                world_text(world, barrier->name), text_string(&quantity));
    text_free(&quantity);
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
                          gap->enough + (workloads - 1) * gap->asked);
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

    if (hold->barrier.resource && strcmp(hold->barrier.kind, kind_name(KIND_RESOURCE_QUOTA)) == 0) {
        raise_quota(cluster, hold, &events, &change);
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
