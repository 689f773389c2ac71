/*
 * `kubectl drain`: lists the node's pods once, evicts them all at the same time and by name alone,
 * and waits for each to go.
 */
#include "sim/drain/call.h"

#define REFUSAL_RETRY_NS (5 * SECOND_NS)
#define POLL_NS SECOND_NS

/* The removal of one pod. */
struct removal {
    struct call call;
    struct retry retry; /* to the next call, or to the poll that finds the pod gone */
    struct kubectl *kubectl;
    int64_t accepted_ns; /* or NEVER */
};

struct kubectl {
    struct drain *drain;
    struct client client;
    VECTOR(struct removal) removals;
    struct map by_uid;
    size_t unfinished;
    struct timer timeout;
};

static const char *const refusals[KUBECTL_VERDICT_COUNT] = {
    [KUBECTL_REFUSES_DAEMON] = "belongs to a DaemonSet (set ignoreDaemonSets: true)",
    [KUBECTL_REFUSES_EMPTY_DIR] = "has an emptyDir volume (set deleteEmptyDirData: true)",
    [KUBECTL_REFUSES_OWNERLESS] = "has no controller (set force: true)",
};

static bool cordon(const struct drains *drains, struct node *node)
{
    bool was_open = !node->unschedulable;

    (void)drains;
    node->unschedulable = true;
    return was_open;
}

static void add_failure(struct drain *drain, const struct pod *pod, const char *why)
{
    text_printf(&drain->failure, "%spod %s/%s %s", drain->failure.count ? "; " : "",
                world_text(drain->drains->world, pod->meta.namespace), pod->meta.name, why);
}

static void finish_removal(void *context)
{
    struct removal *removal = context;
    struct drain *drain = removal->kubectl->drain;

    call_close(&removal->call);
    if (--removal->kubectl->unfinished == 0)
        drain_end(drain, drain->failure.count ? DRAIN_FAILED : DRAIN_DONE);
}

static void finish_at_next_poll(struct removal *removal)
{
    struct clock *clock = removal->kubectl->drain->drains->world->clock;

    removal->retry.timer.fire = finish_removal;
    timer_set(clock, &removal->retry.timer,
              next_tick_ns(removal->accepted_ns, POLL_NS, clock->now_ns));
}

static void send_call(void *context)
{
    struct removal *removal = context;
    const struct drain_settings *settings = removal->kubectl->drain->settings;

    call_send(&removal->call, settings->disables_eviction ? VERB_DELETE : VERB_EVICT,
              settings->grace_ns);
}

static void on_answer(struct call *call, enum http_status status)
{
    struct removal *removal = CONTAINER_OF(call, struct removal, call);
    struct drain *drain = call->drain;

    if (status == HTTP_TOO_MANY_REQUESTS) {
        retry_after(&drain->drains->retries, &removal->retry, REFUSAL_RETRY_NS);
    } else if (status_ends_removal(status)) {
        removal->accepted_ns = drain_now_ns(drain);
        if (!api_current(drain->drains->world->api, call->pod))
            finish_at_next_poll(removal);
    } else {
        /* The other pods go on; the node fails once they have gone. */
        if (drain->failure.count == 0) {
            add_failure(drain, call->pod,
                        status == HTTP_SERVER_ERROR
                            ? "has more than one PodDisruptionBudget (status 500)"
                            : "has a PodDisruptionBudget in an invalid state (status 403)");
        }
        finish_removal(removal);
    }
}

static void pod_changed(struct drain *drain, const struct change *change)
{
    struct kubectl *kubectl = drain->work;

    if (change->new_pod)
        return;

    struct removal *removal = map_get(&kubectl->by_uid, change->old_pod->meta.uid);

    if (removal && removal->accepted_ns != NEVER)
        finish_at_next_poll(removal);
}

static void time_out(void *context)
{
    struct drain *drain = context;

    text_append(&drain->failure, drain->failure.count ? "; timed out" : "timed out");
    drain_end(drain, DRAIN_FAILED);
}

/* Lists the pods to evict, and names the first pod of each kind that kubectl refuses. */
static void list_pods(struct kubectl *kubectl)
{
    struct drain *drain = kubectl->drain;
    struct drains *drains = drain->drains;
    bool named[KUBECTL_VERDICT_COUNT] = {false};

    LIST_FOR_EACH (link, api_pods_on_node(drains->world->api, drain->node)) {
        const struct pod *pod = pod_on_node_at(link);
        enum kubectl_verdict verdict =
            kubectl_verdict_on(&drains->names, drain->settings->flags, pod);

        if (verdict == KUBECTL_EVICTS) {
            struct call call = {drain, &kubectl->client, object_retain(pod), false, on_answer};

            vector_push(&kubectl->removals,
                        (struct removal){.call = call, .kubectl = kubectl, .accepted_ns = NEVER});
        } else if (refusals[verdict] && !named[verdict]) {
            named[verdict] = true;
            add_failure(drain, pod, refusals[verdict]);
        }
    }
}

static void begin(struct drain *drain)
{
    struct kubectl *kubectl = NEW(struct kubectl);
    const struct drain_settings *settings = drain->settings;

    drain->work = kubectl;
    kubectl->drain = drain;
    kubectl->client = client_make(settings->client);
    kubectl->timeout = (struct timer){.fire = time_out, .context = drain};
    list_pods(kubectl);
    kubectl->unfinished = kubectl->removals.count;
    if (drain->failure.count || kubectl->unfinished == 0) {
        drain_end(drain, drain->failure.count ? DRAIN_FAILED : DRAIN_DONE);
        return;
    }
    FOR_EACH (removal, kubectl->removals) {
        removal->retry.timer = (struct timer){.fire = send_call, .context = removal};
        map_put(&kubectl->by_uid, removal->call.pod->meta.uid, removal);
        send_call(removal);
    }
    if (settings->timeout_ns != NEVER) {
        timer_set(drain->drains->world->clock, &kubectl->timeout,
                  drain_now_ns(drain) + settings->timeout_ns);
    }
}

static void destroy(void *work)
{
    struct kubectl *kubectl = work;

    FOR_EACH (removal, kubectl->removals)
        object_release(removal->call.pod);
    vector_free(&kubectl->removals);
    map_free(&kubectl->by_uid);
    free(kubectl);
}

/* The process exits, and takes its calls with it. */
static void stop(struct drain *drain)
{
    struct kubectl *kubectl = drain->work;

    timer_cancel(drain->drains->world->clock, &kubectl->timeout);
    FOR_EACH (removal, kubectl->removals) {
        call_close(&removal->call);
        retry_cancel(&drain->drains->retries, &removal->retry);
    }
    destroy(kubectl);
    drain->work = NULL;
}

const struct tool kubectl_tool = {cordon, begin, pod_changed, stop, destroy};
