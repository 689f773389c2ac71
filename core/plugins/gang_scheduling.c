/*
 * GangScheduling: no pod of a PodGroup is bound until enough of them hold a node.
 *
 * It gates pods until their group is complete. Gangs that are not placed in one cycle wait here at
 * Permit: as under scheduler-plugins' Coscheduling if the group has that form, and otherwise as
 * under the plugin of Kubernetes 1.35.
 */
#include <string.h>

#include "core/plugins/plugins.h"
#include "core/scheduler_state.h"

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

static bool is_coscheduled(const struct gang *gang)
{
    return gang->group->form == GROUP_SCHEDULER_PLUGINS;
}

/* The pod's gang, if that is gathering at Permit. */
static struct gang *gathering_gang(const struct scheduler *scheduler, const struct pod *pod)
{
    struct gang *gang = gangs_of(&scheduler->gangs, pod->shape);

    return gang && gang->group && !gang_takes_one_cycle(&scheduler->gangs, gang) ? gang : NULL;
}

static int64_t timeout_of(const struct scheduler *scheduler, const struct gang *gang)
{
    if (gang->group->timeout_ns != NEVER)
        return gang->group->timeout_ns;
    if (scheduler->config->gang_timeout_ns != NEVER)
        return scheduler->config->gang_timeout_ns;
    return is_coscheduled(gang) ? COSCHEDULING_TIMEOUT_NS : IN_TREE_TIMEOUT_NS;
}

static void activate_unplaced(struct scheduler *scheduler, const struct gang *gang)
{
    LIST_FOR_EACH (link, gang->members) {
        if (!cache_pod(&scheduler->cache, gang_member_at(link)->meta.uid))
            queue_activate(&scheduler->queue, gang_member_at(link));
    }
}

static enum status permit(void *self, const struct pod *pod, int64_t *timeout_ns)
{
    struct scheduler *scheduler = scheduler_of(self);
    struct gang *gang = gathering_gang(scheduler, pod);
    int64_t now_ns = scheduler->host.clock->now_ns;

    if (!gang)
        return STATUS_SUCCESS;
    if (!gang_shortfall(gang)) {
        LIST_FOR_EACH (link, gang->members)
            bindings_allow_waiting(&scheduler->bindings, gang_member_at(link));
        return STATUS_SUCCESS;
    }
    if (is_coscheduled(gang) || gang->deadline_ns <= now_ns)
        gang->deadline_ns = now_ns + timeout_of(scheduler, gang);
    *timeout_ns = gang->deadline_ns - now_ns;
    if (!is_coscheduled(gang) || gang->placed == 1)
        activate_unplaced(scheduler, gang);
    return STATUS_WAIT;
}

static void reject_waiters(struct scheduler *scheduler, const struct gang *gang, const char *reason)
{
    LIST_FOR_EACH (link, gang->members)
        bindings_reject_waiting(&scheduler->bindings, gang_member_at(link), NULL, reason);
}

static void unreserve(void *self, const struct pod *pod)
{
    const struct gang *gang = gathering_gang(scheduler_of(self), pod);

    if (gang && is_coscheduled(gang))
        reject_waiters(scheduler_of(self), gang, "a sibling lost its node");
}

static enum status post_filter(void *self, struct attempt *attempt)
{
    const struct gang *gang = gathering_gang(scheduler_of(self), attempt->pod);

    if (gang && is_coscheduled(gang) && !scheduler_of(self)->trials.open &&
        (int64_t)gang_shortfall(gang) * TOLERATED_GAP_DIVISOR > gang->group->min_count)
        reject_waiters(scheduler_of(self), gang, "a sibling fits nowhere");
    return STATUS_SKIP;
}

static enum hint on_pod_added(void *self, const struct pod_shape *waiting,
                              const struct cluster_event *event)
{
    const struct pod_shape *added = event->new_pod->shape;

    (void)self;
    return added->group == waiting->group && added->namespace == waiting->namespace ? HINT_QUEUE
                                                                                    : HINT_SKIP;
}

static enum hint on_group_changed(void *self, const struct pod_shape *waiting,
                                  const struct cluster_event *event)
{
    const struct handle *handle = self;
    const struct object *group = event->new_object;
    bool is_its_own = group->namespace == waiting->namespace &&
                      strcmp(group->name, symbol_text(handle->catalog, waiting->group)) == 0;

    return is_its_own ? HINT_QUEUE : HINT_SKIP;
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
