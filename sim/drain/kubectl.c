/*
 * `kubectl drain`: lists the node's pods once, evicts them all at the same time and by name alone,
 * and waits for each to go.
 */
#include "sim/drain/call.h"
#include "sim/drain/reasons.h"

#define REFUSAL_RETRY_NS (5 * SECOND_NS)
#define POLL_NS SECOND_NS

/* The removal of one pod. */
struct removal {
    struct call call;
    struct retry retry; /* to the next call, or to the poll that finds the pod gone */
    struct kubectl *kubectl;
    int64_t accepted_ns; /* or NEVER */
    bool finished;
};

struct kubectl {
    struct drain *drain;
    struct client client;
    VECTOR(struct removal) removals;
    struct map by_uid;
    size_t unfinished;
    size_t polled; /* pods that it waits for to go */
    struct timer timeout;
    bool is_past_timeout;
    bool timed_out; /* some removal has given up */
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

static void count_as_finished(struct removal *removal)
{
    struct kubectl *kubectl = removal->kubectl;
    struct drain *drain = kubectl->drain;

    removal->finished = true;
    kubectl->polled -= removal->accepted_ns != NEVER;
    if (--kubectl->unfinished)
        return;
    if (kubectl->timed_out)
        text_append(&drain->failure, drain->failure.count ? "; timed out" : "timed out");
    drain_end(drain, drain->failure.count ? DRAIN_FAILED : DRAIN_DONE);
}

static void finish_removal(void *context)
{
    struct removal *removal = context;

    call_close(&removal->call);
    count_as_finished(removal);
}

/* What refused it last goes on counting as a blocker, to be named. */
static void give_up(void *context)
{
    struct removal *removal = context;

    removal->kubectl->timed_out = true;
    count_as_finished(removal);
}

static void end_removal_at(struct removal *removal, void (*end)(void *context), int64_t at_ns)
{
    removal->retry.timer.fire = end;
    timer_set(removal->kubectl->drain->drains->world->clock, &removal->retry.timer, at_ns);
}

/*
 * A poll at the instant of the pod's going still finds it, as the kubelet takes a moment. The polls
 * have a rate limit like that of the evictions, which slows them when there are many.
 */
static void finish_at_next_poll(struct removal *removal)
{
    const struct kubectl *kubectl = removal->kubectl;
    int64_t period_ns = MAX(
        POLL_NS, (int64_t)MIN((double)kubectl->polled * (double)kubectl->client.limiter.interval_ns,
                              (double)DAY_NS));

    end_removal_at(removal, finish_removal,
                   next_tick_ns(removal->accepted_ns, period_ns, drain_now_ns(kubectl->drain) + 1));
}

static void send_call(void *context)
{
    struct removal *removal = context;
    const struct drain_settings *settings = removal->kubectl->drain->settings;

    if (removal->kubectl->is_past_timeout)
        give_up(removal);
    else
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
        removal->kubectl->polled++;
        if (!api_current(drain->drains->world->api, call->pod))
            end_removal_at(removal, finish_removal, removal->accepted_ns);
        else if (removal->kubectl->is_past_timeout)
            end_removal_at(removal, give_up, removal->accepted_ns);
    } else {
        /* The other pods go on; the node fails once they have gone. */
        if (drain->failure.count == 0) {
            add_failure(drain, call->pod,
                        status == HTTP_SERVER_ERROR
                            ? "has more than one PodDisruptionBudget (status 500): "
                            : "has a PodDisruptionBudget in an invalid state (status 403): ");
            describe_budgets_of(&drain->failure, drain->drains->world, call->pod);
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

    if (removal && removal->accepted_ns != NEVER && !kubectl->is_past_timeout)
        finish_at_next_poll(removal);
}

/* The polls end at once. A removal that sleeps between calls looks at the time only on waking. */
static void time_out(void *context)
{
    struct drain *drain = context;
    struct kubectl *kubectl = drain->work;

    kubectl->is_past_timeout = true;
    retries_wake(&drain->drains->retries);
    FOR_EACH (removal, kubectl->removals) {
        if (removal->accepted_ns != NEVER && !removal->finished)
            end_removal_at(removal, give_up, drain_now_ns(drain));
    }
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
