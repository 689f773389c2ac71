/*
 * Karpenter's drain of one node: a pass every second, which queues the first group that still has
 * pods and sees to the deadline. Only the passes that can find something new are run.
 */
#include "sim/drain/karpenter_queue.h"

#define PASS_INTERVAL_NS SECOND_NS
#define MINIMUM_DRAIN_NS (5 * SECOND_NS)

/* A controller that sets nodeName would bring evicted pods back to the node for ever. */
enum { MOST_ARRIVALS = 1000 };

static bool cordon(const struct drains *drains, struct node *node)
{
    struct taints before = node->taints;

    node->taints = taints_with(drains->world->catalog, before, drains->names.disrupted);
    return !SLICES_EQUAL(before, node->taints);
}

void karpenter_pass_by(struct karpenter_node *node, int64_t at_ns)
{
    struct drain *drain = node->drain;

    if (at_ns != NEVER && drain->outcome == DRAIN_OPEN) {
        timer_set_by(
            drain->drains->world->clock, &node->pass,
            next_tick_ns(drain->evicting_ns, PASS_INTERVAL_NS, MAX(at_ns, node->last_pass_ns + 1)));
    }
}

/* Whether that instant has come. If not, a pass will follow it. */
static bool has_come(struct karpenter_node *node, int64_t at_ns)
{
    if (drain_now_ns(node->drain) >= at_ns)
        return true;
    karpenter_pass_by(node, at_ns);
    return false;
}

static bool is_overdue(struct karpenter_node *node, const struct pod *pod)
{
    if (pod_is_terminating(pod) && !karpenter_is_current(node->karpenter))
        return false;
    return has_come(node, karpenter_must_delete_from_ns(pod, node->deadline_ns));
}

static void on_pass_delete(struct call *call, enum http_status status)
{
    struct karpenter_node *node = CONTAINER_OF(call, struct karpenter_node, pass_delete);

    (void)status;
    if (node->drain->outcome == DRAIN_OPEN)
        timer_set(node->drain->drains->world->clock, &node->pass, drain_now_ns(node->drain));
}

static void delete_overdue(struct karpenter_node *node, const struct pod *pod)
{
    struct call *call = &node->pass_delete;
    int64_t time_left_ns = karpenter_time_left_ns(node);

    if (karpenter_is_current(node->karpenter)) {
        karpenter_enqueue(node, pod);
    } else if (!call_is_in_flight(call)) {
        object_release(call->pod);
        call->pod = object_retain(pod);
        /* The API server reads a negative grace period as one second. */
        call_send(call, VERB_DELETE, time_left_ns < 0 ? SECOND_NS : time_left_ns);
    }
}

static void queue_in_turn(struct karpenter_node *node, const struct pod *pod)
{
    struct drain *drain = node->drain;
    bool current = karpenter_is_current(node->karpenter);

    if (pod_is_terminating(pod))
        return;

    bool is_protected = !has_come(node, karpenter_may_evict_from_ns(pod, current));

    if (is_protected)
        blockers_hold(&drain->blockers, BLOCKER_DO_NOT_DISRUPT, pod, drain_now_ns(drain));
    if (current || !is_protected)
        karpenter_enqueue(node, pod);
}

/* Returns whether the drain still waits for any pod. */
static bool visit_pods(struct karpenter_node *node)
{
    struct drain *drain = node->drain;
    const struct drain_names *names = &drain->drains->names;
    struct pod_list graceful = {0};
    enum drain_group first = GROUP_NONE;
    bool waits = false;

    LIST_FOR_EACH (link, api_pods_on_node(drain->drains->world->api, drain->node)) {
        const struct pod *pod = pod_on_node_at(link);

        if (has_come(node, karpenter_ignores_from_ns(names, pod)))
            continue;
        waits = true;
        if (is_overdue(node, pod)) {
            delete_overdue(node, pod);
        } else {
            vector_push(&graceful, pod);
            first = MIN(first, karpenter_group(names, pod));
        }
    }
    FOR_EACH (pod, graceful) {
        if (karpenter_group(names, *pod) == first && !call_is_in_flight(&node->pass_delete))
            queue_in_turn(node, *pod);
    }
    vector_free(&graceful);
    return waits;
}

static void pass(void *context)
{
    struct karpenter_node *node = context;
    struct drain *drain = node->drain;
    int64_t shortest_ns = karpenter_is_current(node->karpenter) ? MINIMUM_DRAIN_NS : 0;

    if (drain->failure.count) {
        drain_end(drain, DRAIN_FAILED);
        return;
    }
    node->last_pass_ns = drain_now_ns(drain);
    retries_wake(&drain->drains->retries);
    blockers_release_kind(&drain->blockers, BLOCKER_DO_NOT_DISRUPT, drain_now_ns(drain));
    if (!visit_pods(node) && has_come(node, drain->evicting_ns + shortest_ns))
        drain_end(drain, DRAIN_DONE);
}

static void pod_changed(struct drain *drain, const struct change *change)
{
    struct karpenter_node *node = drain->work;
    const struct pod *pod = change->new_pod;
    bool arrived = pod && !(change->old_pod && pod_is_assigned(change->old_pod));

    if (arrived && karpenter_ignores_from_ns(&drain->drains->names, pod) > 0 &&
        ++node->arrivals == MOST_ARRIVALS) {
        text_printf(&drain->failure, "pods such as %s/%s keep coming back to the node",
                    world_text(drain->drains->world, pod->meta.namespace), pod->meta.name);
    }
    karpenter_pass_by(node, drain_now_ns(drain));
}

static void begin(struct drain *drain)
{
    struct karpenter_node *node = NEW(struct karpenter_node);
    int64_t grace_ns = drain->settings->termination_grace_ns;

    drain->work = node;
    node->drain = drain;
    node->karpenter = karpenter_for(drain->drains, drain->settings);
    node->deadline_ns = grace_ns == NEVER ? NEVER : drain->evicting_ns + grace_ns;
    node->pass = (struct timer){.fire = pass, .context = node};
    node->pass_delete = (struct call){drain, &node->karpenter->client, NULL, false, on_pass_delete};
    pass(node);
}

/* The node's pods stay in the queue, which knows nothing of nodes. */
static void stop(struct drain *drain)
{
    struct karpenter_node *node = drain->work;

    timer_cancel(drain->drains->world->clock, &node->pass);
    call_close(&node->pass_delete);
}

static void destroy(void *work)
{
    struct karpenter_node *node = work;

    object_release(node->pass_delete.pod);
    free(node);
}

const struct tool karpenter_tool = {cordon, begin, pod_changed, stop, destroy};
