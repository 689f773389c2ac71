/*
 * GangScheduling: no pod of a PodGroup is bound until enough of them hold a node.
 *
 * It gates pods until their group is complete. Gangs that are not placed in one cycle wait here at
 * Permit: as under scheduler-plugins' Coscheduling if the group has that form, and otherwise as
 * under the plugin of Kubernetes 1.35. The others reach Permit all in one instant, and wait no
 * longer: that stops a gang which has lost a member since its trial.
 */
#include <string.h>

#include "core/framework/attempt.h"
#include "core/gang/gangs.h"
#include "core/plugins/plugins.h"

#define IN_TREE_TIMEOUT_NS (5 * MINUTE_NS)
#define COSCHEDULING_TIMEOUT_NS MINUTE_NS

/* Coscheduling keeps its waiters while no more than this part of the gang is missing. */
enum { TOLERATED_GAP_DIVISOR = 10 };

static bool pre_enqueue(void *self, const struct pod *pod)
{
    const struct handle *handle = self;
    const struct gang *gang = gangs_of(handle->gangs, pod->shape);

    return !gang || gang_is_complete(gang);
}

static bool is_coscheduled(const struct handle *handle, const struct gang *gang)
{
    return gang && gang->group && gang->group->form == GROUP_SCHEDULER_PLUGINS &&
           !gang_takes_one_cycle(handle->gangs, gang);
}

static int64_t timeout_of(const struct handle *handle, const struct gang *gang)
{
    if (gang->group->timeout_ns != NEVER)
        return gang->group->timeout_ns;
    if (handle->config->gang_timeout_ns != NEVER)
        return handle->config->gang_timeout_ns;
    return is_coscheduled(handle, gang) ? COSCHEDULING_TIMEOUT_NS : IN_TREE_TIMEOUT_NS;
}

static void activate_unplaced(const struct handle *handle, struct gang *gang)
{
    int64_t sequence = handle->loop->queue_sequence(handle->scheduler);

    /* Unless a pod has arrived or failed since the last time, they are all active still. */
    if (gang->activated_at == sequence)
        return;
    gang->activated_at = sequence;
    LIST_FOR_EACH (link, gang->members) {
        if (!cache_pod(handle->cache, gang_member_at(link)->meta.uid))
            handle->loop->activate(handle->scheduler, gang_member_at(link));
    }
}

static void allow_waiters(const struct handle *handle, struct gang *gang)
{
    if (!gang->is_gathering)
        return;
    gang->is_gathering = false;
    LIST_FOR_EACH (link, gang->members)
        handle->loop->allow_waiting(handle->scheduler, gang_member_at(link),
                                    &gang_scheduling_plugin);
}

static void reject_waiters(const struct handle *handle, struct gang *gang, const char *reason)
{
    if (!gang->is_gathering)
        return;
    gang->is_gathering = false;
    LIST_FOR_EACH (link, gang->members)
        handle->loop->reject_waiting(handle->scheduler, gang_member_at(link),
                                     &gang_scheduling_plugin, reason);
}

/* Calls the siblings of a pod that is to wait for them, and returns for how long it may. */
static int64_t gather(const struct handle *handle, struct gang *gang)
{
    int64_t now_ns = handle->clock->now_ns;
    bool coscheduled = is_coscheduled(handle, gang);

    gang->is_gathering = true;
    if (gang_takes_one_cycle(handle->gangs, gang))
        return 0;
    if (coscheduled || gang->deadline_ns <= now_ns)
        gang->deadline_ns = now_ns + timeout_of(handle, gang);
    if (!coscheduled || gang->placed == 1)
        activate_unplaced(handle, gang);
    return gang->deadline_ns - now_ns;
}

static enum status permit(void *self, const struct pod *pod, int64_t *timeout_ns,
                          struct text *message)
{
    const struct handle *handle = self;
    struct gang *gang = gangs_of(handle->gangs, pod->shape);

    (void)message;
    if (!gang)
        return STATUS_SUCCESS;
    if (!gang->group)
        return STATUS_UNRESOLVABLE;
    if (gang->placed - handle->loop->count_rejected_siblings(handle->scheduler, pod) <
        gang->group->min_count) {
        *timeout_ns = gather(handle, gang);
        return STATUS_WAIT;
    }
    allow_waiters(handle, gang);
    return STATUS_SUCCESS;
}

static void unreserve(void *self, const struct pod *pod)
{
    const struct handle *handle = self;
    struct gang *gang = gangs_of(handle->gangs, pod->shape);

    if (is_coscheduled(handle, gang))
        reject_waiters(handle, gang, "a sibling lost its node");
}

static enum status post_filter(void *self, struct attempt *attempt)
{
    const struct handle *handle = self;
    struct gang *gang = gangs_of(handle->gangs, attempt->pod->shape);

    if (is_coscheduled(handle, gang) && !handle->trials->open &&
        (int64_t)gang_shortfall(gang) * TOLERATED_GAP_DIVISOR > gang->group->min_count)
        reject_waiters(handle, gang, "a sibling fits nowhere");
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
