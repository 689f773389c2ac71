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

void guess_for_hold(struct live_cluster *cluster, struct pending_group *group)
{
    const struct hold *hold = group->workload->hold;
    const struct workload *workload = group->workload->object;
    struct item_list events = {0};
    struct text change = {0};

    if (hold->barrier.resource && strcmp(hold->barrier.kind, kind_name(KIND_RESOURCE_QUOTA)) == 0) {
        raise_quota(cluster, hold, &events, &change);
    } else if (workload && workload->job.suspended && !workload->job.is_queued) {
        vector_push(&events,
                    *live_cluster_patch(cluster, workload, NAMES("spec", "suspend"), &value_false));
        text_append(&change, "resume the Job");
    }
    add_guess(cluster, group, &change, &events);
}
