/* DefaultPreemption: makes room for a pod by removing pods of lower priority. */
#include "core/plugins/default_preemption.h"

#include "core/plugins/plugins.h"
#include "core/preemption/pod_evaluator.h"

bool default_preemption_runs_for(const struct profile *profile)
{
    FOR_EACH (instance, profile->points[POINT_POST_FILTER]) {
        if ((*instance)->plugin == &default_preemption_plugin)
            return !profile->handle.config->preemption.off;
    }
    return false;
}

static bool pre_enqueue(void *self, const struct pod *pod)
{
    const struct handle *handle = self;

    return !handle->loop->is_preempting_for(handle->scheduler, pod);
}

static bool gates_shape(void *self, const struct pod_shape *shape)
{
    const struct handle *handle = self;

    return handle->loop->is_preempting_for_gang(handle->scheduler, shape);
}

static enum status post_filter(void *self, struct attempt *attempt)
{
    const struct handle *handle = self;

    if (handle->config->preemption.off)
        return STATUS_SKIP;
    return pod_evaluator_choose(handle->evaluator, attempt) ? STATUS_SUCCESS : STATUS_UNSCHEDULABLE;
}

/* Registered only so that a victim's deletion reaches the rejectors of a pod that this gated. */
static enum hint on_pod_deleted(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    (void)self;
    (void)waiting;
    (void)event;
    return HINT_SKIP;
}

const struct plugin default_preemption_plugin = {
    .name = "DefaultPreemption",
    .pre_enqueue = pre_enqueue,
    .gates_shape = gates_shape,
    .post_filter = post_filter,
    .hints = {{KIND_POD, ACTION_DELETE, on_pod_deleted}},
};
