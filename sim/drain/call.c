#include "sim/drain/call.h"

#include "core/api/workload.h"

enum { MOST_RETRY_AFTERS = 10 };

struct client client_make(struct client_settings settings)
{
    return (struct client){token_bucket_make(settings.qps, settings.burst), settings.latency_ns};
}

static void set_timer(struct call *call, void (*fire)(void *context), int64_t at_ns)
{
    call->timer.fire = fire;
    call->timer.context = call;
    timer_set(call->drain->drains->world->clock, &call->timer, at_ns);
}

static int column_of(enum http_status status)
{
    switch (status) {
    case HTTP_FORBIDDEN:
        return CALLS_403;
    case HTTP_NOT_FOUND:
        return CALLS_404;
    case HTTP_CONFLICT:
        return CALLS_409;
    case HTTP_TOO_MANY_REQUESTS:
        return CALLS_429;
    case HTTP_SERVER_ERROR:
        return CALLS_500;
    default:
        return CALLS_201;
    }
}

static void release_blocker(struct call *call)
{
    if (call->drain->outcome == DRAIN_OPEN)
        blockers_release(&call->drain->blockers, call->blocker, drain_now_ns(call->drain));
    call->blocker = NULL;
}

static void note_blocker(struct call *call, const struct eviction_response *response)
{
    struct drain *drain = call->drain;
    const struct budget *budget = response->budget;

    release_blocker(call);
    if (!budget || status_ends_removal(response->status))
        return;
    map_put(&drain->drains->refusing_budgets, budget->meta.uid, drain->drains);
    /* A refusal that concerns a later pod of that name holds nothing on this node. */
    if (drain->outcome != DRAIN_OPEN || response->uid != call->pod->meta.uid)
        return;
    if (response->status == HTTP_SERVER_ERROR) {
        call->blocker = blockers_hold(&drain->blockers, BLOCKER_SEVERAL_BUDGETS, call->pod,
                                      drain_now_ns(drain));
    } else {
        call->blocker =
            blockers_hold(&drain->blockers, BLOCKER_BUDGET, budget, drain_now_ns(drain));
    }
    call->blocker->refusals++;
}

static struct eviction_response evict(struct call *call)
{
    const struct object *meant = &call->pod->meta;
    struct eviction_request request = {meant->namespace, meant->name,
                                       call->sends_uid ? meant->uid : 0, call->grace_ns};
    struct eviction_response response = api_evict(call->drain->drains->world->api, &request);

    call->drain->counts.calls[column_of(response.status)]++;
    note_blocker(call, &response);
    return response;
}

static struct eviction_response delete_pod(struct call *call)
{
    struct api_server *api = call->drain->drains->world->api;
    const struct object *meant = &call->pod->meta;
    const struct pod *found = api_get(api, KIND_POD, meant->namespace, meant->name);
    struct eviction_response response = {.status = HTTP_NOT_FOUND};

    if (found) {
        bool was_running = !pod_is_terminating(found);

        response.uid = found->meta.uid;
        response.status = api_delete(api, call->sends_uid ? meant : &found->meta, call->grace_ns);
        call->drain->counts.deletes += was_running && response.status == HTTP_OK;
    }
    release_blocker(call);
    return response;
}

static void deliver(void *context)
{
    struct call *call = context;

    call->answered(call, call->status);
}

static void transmit(void *context);

static void reach_server(void *context)
{
    struct call *call = context;
    struct eviction_response response = call->verb == VERB_EVICT ? evict(call) : delete_pod(call);
    int64_t answer_ns = drain_now_ns(call->drain) + response.held_ns;
    bool removed = response.status == HTTP_OK || response.status == HTTP_CREATED;

    if (removed && response.uid != call->pod->meta.uid)
        call->drain->counts.wrong_pod_evictions++;
    call->status = response.status;
    if (response.retry_after_ns && call->retry_afters++ < MOST_RETRY_AFTERS)
        set_timer(call, transmit, answer_ns + response.retry_after_ns);
    else
        set_timer(call, deliver, answer_ns);
}

static void transmit(void *context)
{
    struct call *call = context;
    int64_t now_ns = drain_now_ns(call->drain);
    int64_t allowed_ns = token_bucket_take(&call->client->limiter, now_ns);

    call->drain->counts.sent++;
    call->drain->counts.client_wait_ns += allowed_ns - now_ns;
    set_timer(call, reach_server, allowed_ns + call->client->latency_ns);
}

void call_send(struct call *call, enum verb verb, int64_t grace_ns)
{
    call->verb = verb;
    call->grace_ns = grace_ns;
    call->retry_afters = 0;
    transmit(call);
}

void call_close(struct call *call)
{
    timer_cancel(call->drain->drains->world->clock, &call->timer);
    release_blocker(call);
}
