/*
 * The calls that remove one pod, made as client-go makes them: each waits for the client's rate
 * limit, takes the latency, and sits out a Retry-After. They are counted for the drain of the node
 * that the pod was on.
 */
#ifndef SCHEDSIM_SIM_DRAIN_CALL_H
#define SCHEDSIM_SIM_DRAIN_CALL_H

#include "sim/drain/drain.h"

struct client {
    struct token_bucket limiter;
    int64_t latency_ns;
};

enum verb { VERB_EVICT, VERB_DELETE };

struct call {
    /* Set by the owner, who zeroes the rest. */
    struct drain *drain;
    struct client *client;
    const struct pod *pod; /* the one meant; the owner keeps it alive */
    bool sends_uid;        /* without it, whichever pod has the name is hit */
    /* It may free the call. */
    void (*answered)(struct call *call, enum http_status status);

    enum verb verb;
    int64_t grace_ns;
    int retry_afters;
    enum http_status status;
    struct blocker *blocker; /* what refused last */
    struct timer timer;
};

struct client client_make(struct client_settings settings);

/* No earlier call may be in flight. */
void call_send(struct call *call, enum verb verb, int64_t grace_ns);
/* Drops a call in flight. What refused last no longer counts as blocking the drain. */
void call_close(struct call *call);

static inline bool call_is_in_flight(const struct call *call)
{
    return timer_is_set(&call->timer);
}

/* Whether the pod is on its way out, gone, or no longer the one meant. */
static inline bool status_ends_removal(enum http_status status)
{
    return status == HTTP_OK || status == HTTP_CREATED || status == HTTP_NOT_FOUND ||
           status == HTTP_CONFLICT;
}

#endif
