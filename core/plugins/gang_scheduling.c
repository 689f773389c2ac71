/*
 * GangScheduling: no pod of a PodGroup is bound until enough of them hold a node.
 *
 * It gates pods until their group is complete. Gangs that are not placed in one cycle wait here at
 * Permit: as under scheduler-plugins' Coscheduling if the group has that form, and otherwise as
 * under the plugin of Kubernetes 1.35. The others reach Permit all in one instant, and wait no
 * longer: that stops a gang which has lost a member since its trial.
 */
#include <string.h>

#include "core/loop/scheduler_state.h"
#include "core/plugins/plugins.h"

#define IN_TREE_TIMEOUT_NS (5 * MINUTE_NS)
#define COSCHEDULING_TIMEOUT_NS MINUTE_NS

/* Coscheduling keeps its waiters while no more than this part of the gang is missing. */
enum { TOLERATED_GAP_DIVISOR = 10 };

static struct scheduler *scheduler_of(void *self)
{
    return ((const struct handle *)self)->scheduler;
}

static bool pre_enqueue(void *self, const struct pod *pod)
{
    const struct gang *gang = gangs_of(&scheduler_of(self)->gangs, pod->shape);

    return !gang || gang_is_complete(gang);
}

static bool is_coscheduled(const struct scheduler *scheduler, const struct gang *gang)
{
    return gang && gang->group && gang->group->form == GROUP_SCHEDULER_PLUGINS &&
           !gang_takes_one_cycle(&scheduler->gangs, gang);
}

static int64_t timeout_of(const struct scheduler *scheduler, const struct gang *gang)
{
    if (gang->group->timeout_ns != NEVER)
        return gang->group->timeout_ns;
    if (scheduler->config->gang_timeout_ns != NEVER)
        return scheduler->config->gang_timeout_ns;
    return is_coscheduled(scheduler, gang) ? COSCHEDULING_TIMEOUT_NS : IN_TREE_TIMEOUT_NS;
}

static void activate_unplaced(struct scheduler *scheduler, struct gang *gang)
{
    /* Unless a pod has arrived or failed since the last time, they are all active still. */
    if (gang->activated_at == scheduler->queue.sequence)
        return;
    gang->activated_at = scheduler->queue.sequence;
    LIST_FOR_EACH (link, gang->members) {
        if (!cache_pod(&scheduler->cache, gang_member_at(link)->meta.uid))
            queue_activate(&scheduler->queue, gang_member_at(link));
    }
}

static void allow_waiters(struct scheduler *scheduler, struct gang *gang)
{
    if (!gang->is_gathering)
        return;
    gang->is_gathering = false;
    LIST_FOR_EACH (link, gang->members)
        bindings_allow_waiting(&scheduler->bindings, gang_member_at(link));
}

static void reject_waiters(struct scheduler *scheduler, struct gang *gang, const char *reason)
{
    if (!gang->is_gathering)
        return;
    gang->is_gathering = false;
    LIST_FOR_EACH (link, gang->members)
        bindings_reject_waiting(&scheduler->bindings, gang_member_at(link), NULL, reason);
}

/* Calls the siblings of a pod that is to wait for them, and returns for how long it may. */
static int64_t gather(struct scheduler *scheduler, struct gang *gang)
{
    int64_t now_ns = scheduler->host.clock->now_ns;
    bool coscheduled = is_coscheduled(scheduler, gang);

    gang->is_gathering = true;
    if (gang_takes_one_cycle(&scheduler->gangs, gang))
        return 0;
    if (coscheduled || gang->deadline_ns <= now_ns)
        gang->deadline_ns = now_ns + timeout_of(scheduler, gang);
    if (!coscheduled || gang->placed == 1)
        activate_unplaced(scheduler, gang);
    return gang->deadline_ns - now_ns;
}

static enum status permit(void *self, const struct pod *pod, int64_t *timeout_ns)
{
    struct scheduler *scheduler = scheduler_of(self);
    struct gang *gang = gangs_of(&scheduler->gangs, pod->shape);

    if (!gang)
        return STATUS_SUCCESS;
    if (!gang->group)
        return STATUS_UNRESOLVABLE;
    if (gang->placed - bindings_count_rejected_siblings(&scheduler->bindings, pod) <
        gang->group->min_count) {
        *timeout_ns = gather(scheduler, gang);
        return STATUS_WAIT;
    }
    allow_waiters(scheduler, gang);
    return STATUS_SUCCESS;
}

static void unreserve(void *self, const struct pod *pod)
{
    struct scheduler *scheduler = scheduler_of(self);
    struct gang *gang = gangs_of(&scheduler->gangs, pod->shape);

    if (is_coscheduled(scheduler, gang))
        reject_waiters(scheduler, gang, "a sibling lost its node");
}

static enum status post_filter(void *self, struct attempt *attempt)
{
    struct scheduler *scheduler = scheduler_of(self);
    struct gang *gang = gangs_of(&scheduler->gangs, attempt->pod->shape);

    if (is_coscheduled(scheduler, gang) && !scheduler->trials.open &&
        (int64_t)gang_shortfall(gang) * TOLERATED_GAP_DIVISOR > gang->group->min_count)
        reject_waiters(scheduler, gang, "a sibling fits nowhere");
    return STATUS_SKIP;
}

static enum hint on_pod_added(void *self, const struct pod_shape *waiting,
                              const struct cluster_event *event)
{
    (void)self;
    return hint_if(are_siblings(event->new_pod->shape, waiting));
}

static enum hint on_group_changed(void *self, const struct pod_shape *waiting,
                                  const struct cluster_event *event)
{
    const struct handle *handle = self;
    const struct object *group = event->new_object;
    bool is_its_own = group->namespace == waiting->namespace &&
                      strcmp(group->name, symbol_text(handle->catalog, waiting->group)) == 0;

    return hint_if(is_its_own);
}

const struct plugin gang_scheduling_plugin = {
    .name = "GangScheduling",
    .extends_more_upstream = true,
    .pre_enqueue = pre_enqueue,
    .post_filter = post_filter,
    .unreserve = unreserve,
    .permit = permit,
    .hints = {{KIND_POD, ACTION_ADD, on_pod_added},
              {KIND_POD_GROUP, ACTION_ADD | ACTION_UPDATE, on_group_changed}},
};
