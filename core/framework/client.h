/*
 * The API calls that the scheduler makes. The scheduler itself spends their latency and its rate
 * limit; a function here runs at the instant when the server handles the call.
 */
#ifndef SCHEDSIM_CORE_FRAMEWORK_CLIENT_H
#define SCHEDSIM_CORE_FRAMEWORK_CLIENT_H

#include "core/api/pod.h"

enum http_status {
    HTTP_OK = 200,
    HTTP_CREATED = 201,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_CONFLICT = 409,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_SERVER_ERROR = 500,
};

/* Pass for a field that a status patch leaves as it is. */
#define KEEP_NOMINATION SYMBOL_ABSENT
#define KEEP_FAILURE UINT64_C(0)

struct api_client {
    void *context;
    /* HTTP_CREATED; or an error if the pod is gone, terminating, bound or has another UID. */
    enum http_status (*bind)(void *context, const struct pod *pod, symbol node);
    /* Sets `failure` and `nominated_node` of the pod with this UID. */
    enum http_status (*patch_status)(void *context, const struct pod *pod, uint64_t failure,
                                     symbol nominated_node);
    /* Marks the pod as preempted and deletes it. A negative grace means the pod's own. */
    enum http_status (*preempt)(void *context, const struct pod *victim, int64_t grace_ns);
    /* Replaces the object of this one's name, such as a claim, and retains it. */
    enum http_status (*update)(void *context, const void *object);
    enum http_status (*create)(void *context, const void *object);
    /* The server's version of the object of this one's name, or NULL. It spares a conflict. */
    const void *(*get)(void *context, const void *object);
};

#endif
