/*
 * Karpenter's eviction queue: one line of pods for all nodes, served by a number of workers.
 *
 * An item is in the queue from `add` until `forget`. Meanwhile it is in line, with a worker, or
 * waiting for a retry, and no second item with its key is admitted. The queue says how long a retry
 * waits; the caller keeps that time, and then calls `put_in_line`.
 */
#ifndef SCHEDSIM_CORE_EVICTION_EVICTION_QUEUE_H
#define SCHEDSIM_CORE_EVICTION_EVICTION_QUEUE_H

#include "core/api/pod.h"
#include "core/base/list.h"
#include "core/base/token_bucket.h"

/* Karpenter's queue has had three forms. */
enum queue_preset { PRESET_SINGLE_WORKER, PRESET_MULTI_WORKER, PRESET_CURRENT };

struct eviction_queue_config {
    enum queue_preset preset;
    int64_t workers;
    bool keyed_by_name; /* a what-if: every release tells pods apart by UID */
};

/* Embedded in the caller's own record; zeroed but for `pod`, which the caller keeps alive. */
struct eviction_item {
    const struct pod *pod; /* as it was when it was queued */
    int64_t backoff_ns;    /* of the last retry */
    int64_t in_line_since_ns;
    struct list_link link;
};

/* A worker has taken the item, and is busy until `eviction_queue_release_worker`. */
typedef void eviction_work_fn(struct eviction_item *item);

struct eviction_queue {
    struct eviction_queue_config config;
    struct clock *clock;
    eviction_work_fn *work;
    struct map items;
    struct list line;
    int64_t busy_workers;
    int64_t idle_since_ns;
    struct token_bucket retries;
    struct timer dispatch;
};

int64_t eviction_queue_default_workers(enum queue_preset preset);

/* The queue must not move afterwards. */
void eviction_queue_init(struct eviction_queue *queue, struct eviction_queue_config config,
                         struct clock *clock, eviction_work_fn *work);
/* Passes the items that remain to `release`. The clock must have stopped. */
void eviction_queue_free(struct eviction_queue *queue, void (*release)(void *item));

/* The item with this pod's key, or NULL. */
struct eviction_item *eviction_queue_find(const struct eviction_queue *queue,
                                          const struct pod *pod);
/* The queue must not have the item's pod yet. A first attempt is never delayed by the limiter. */
void eviction_queue_add(struct eviction_queue *queue, struct eviction_item *item);
void eviction_queue_put_in_line(struct eviction_queue *queue, struct eviction_item *item);
void eviction_queue_release_worker(struct eviction_queue *queue);
/* Charges the limiter for a failed attempt, and returns the wait until the next one. */
int64_t eviction_queue_retry_delay_ns(struct eviction_queue *queue, struct eviction_item *item,
                                      bool refused_by_budget);
/* The item must not be in line. */
void eviction_queue_forget(struct eviction_queue *queue, struct eviction_item *item);

#endif
