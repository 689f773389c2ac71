/* Move requests: putting one event to the pods in the pool, and counting what came of it. */
#ifndef SCHEDSIM_CORE_QUEUE_WAKE_H
#define SCHEDSIM_CORE_QUEUE_WAKE_H

#include "core/queue/queue.h"

struct move_request {
    struct labelled_event what;
    bool asks_rejectors; /* otherwise every pod that `concerns` admits is moved */
    /* If not NULL, pods that it refuses stay without a word from their rejectors. */
    bool (*concerns)(const struct queue *queue, const struct move_request *request,
                     const struct pool_key *pods);
    const char *refused_by;   /* what to call that in the audit */
    int32_t highest_priority; /* for `wake_concerns_lower_priority` */
};

/* Whether any plugin of any profile registered the event. Upstream drops the others unseen. */
bool wake_is_registered(const struct queue *queue, const struct cluster_event *event);
void wake_pool(struct queue *queue, const struct move_request *request);
/* Puts an event to one pod's rejectors and counts the answer. If one queues, sets `*cause`. */
bool wake_asks_for(struct queue *queue, struct queue_entry *entry,
                   const struct labelled_event *what, struct cause *cause);

/* Tests for `concerns`. */
bool wake_concerns_lower_priority(const struct queue *queue, const struct move_request *request,
                                  const struct pool_key *pods);
bool wake_concerns_affine(const struct queue *queue, const struct move_request *request,
                          const struct pool_key *pods);

/* A request that asks the rejectors; with preCheck, if that is on and a node came or changed. */
struct move_request wake_request(const struct queue *queue, struct labelled_event what);
/* Where a pod goes that the event wakes: past its backoff, if a pending plugin's hint queues it. */
enum destination wake_destination(struct queue *queue, const struct queue_entry *entry,
                                  const struct labelled_event *what, struct cause cause);

#endif
