/*
 * The scheduling queue: the active queue, the backoff queues and the pool, and the moves between
 * them that every policy shares. Which pods an event moves is the policy's to say (policy.h).
 */
#ifndef SCHEDSIM_CORE_QUEUE_QUEUE_H
#define SCHEDSIM_CORE_QUEUE_QUEUE_H

#include "core/cache/nominator.h"
#include "core/queue/backoff.h"
#include "core/queue/events.h"
#include "core/queue/in_flight.h"
#include "core/queue/pool.h"

struct queue_host {
    const struct scheduler_config *config;
    struct cache *cache;
    struct clock *clock;
    const struct recorder *recorder;
    const struct profile_list *profiles;
    struct probe_plan *probe_plan; /* NULL unless the run is audited or ideal */
};

struct queue {
    struct queue_host host;
    const struct policy *policy;
    struct event_labels labels;

    struct map entries; /* by UID */
    struct heap active;
    struct backoff backoff;
    struct pool pool;
    struct timer pool_flush;
    struct in_flight in_flight;
    struct nominator nominator;

    int64_t sequence;
    int64_t cycle;              /* counts pops */
    int64_t move_request_cycle; /* `cycle` at the last move request */
    uint64_t epoch;             /* rises whenever the cluster changes */
    int64_t epoch_cycle;        /* `cycle` when it last did */
    uint64_t changes;           /* counts the changes audited, to date refusals */
    uint64_t moves;             /* counts the times that a pod has left a place */
    int64_t locked_until_ns;    /* hints run under the queue's lock, and so hold up the next pop */
    int64_t hint_ns;

    VECTOR(struct requeue_record *) totals;
    struct map totals_by_cause;

    /* Called when there may be something to pop. */
    void (*on_ready)(void *context);
    void *context;
};

void queue_init(struct queue *queue, struct queue_host host, void (*on_ready)(void *context),
                void *context);
/* Emits the totals, and the missed wake-ups that are still open. */
void queue_finish(struct queue *queue);
void queue_free(struct queue *queue);

static inline struct queue_entry *queue_find(const struct queue *queue, const struct pod *pod)
{
    return map_get(&queue->entries, pod->meta.uid);
}

/* What the watch says of unassigned pods. */
void queue_add(struct queue *queue, const struct profile *profile, const struct pod *pod);
void queue_update(struct queue *queue, struct queue_entry *entry, const struct pod *pod);
void queue_delete(struct queue *queue, struct queue_entry *entry);

/* A node, an assigned pod or another object changed. */
void queue_observe(struct queue *queue, const void *old, const void *new);
/* A nominated or assumed pod gave up its room: tells the waiters up to this priority. */
void queue_observe_room_freed(struct queue *queue, const struct pod *pod, int32_t highest_priority);

/* The next pod to try, or NULL. The caller owns it until `queue_fail` or `queue_release`. */
struct queue_entry *queue_pop(struct queue *queue);
/* Pops this very entry, for its group's attempt. It must pass PreEnqueue. */
void queue_take(struct queue *queue, struct queue_entry *entry);
/* Permit has passed: no later failure depends on events. */
void queue_leave_flight(struct queue *queue, struct queue_entry *entry);
/* Takes back a pod that failed, which must not be `gone`. `node` may be KEEP_NOMINATION. */
void queue_fail(struct queue *queue, struct queue_entry *entry, plugin_mask rejectors, symbol node);
/* Forgets a popped pod. */
void queue_release(struct queue *queue, struct queue_entry *entry);
/* The same for a pod that is not to be tried: it gives up its nomination too. */
void queue_drop(struct queue *queue, struct queue_entry *entry);

/* Moves the pod to the active queue, whatever its backoff. */
void queue_activate(struct queue *queue, const struct pod *pod);
/* A PreEnqueue plugin may have changed its mind without any event. Only probes take notice. */
void queue_gates_opened(struct queue *queue);
void queue_record_place(const struct queue *queue, const struct queue_entry *entry,
                        enum place place, struct cause cause);
bool queue_is_settled(const struct queue *queue);

/* For policies. */

enum destination { TO_POOL, TO_BACKOFF_IF_DUE, TO_BACKOFF, TO_ACTIVE };

/* Moves an entry from wherever it waits. PreEnqueue may send it to the pool instead. */
void queue_move(struct queue *queue, struct queue_entry *entry, enum destination destination,
                struct cause cause);
/* The same for an entry in the pool, and counted as a requeue. */
void queue_wake(struct queue *queue, struct queue_entry *entry, enum destination destination,
                struct cause cause);
/* The first PreEnqueue plugin that refuses the pod, or NULL. */
const struct plugin_instance *queue_gate_of(const struct queue_entry *entry);
struct requeue_record *queue_totals(struct queue *queue, struct cause cause);

static inline struct cause queue_cause(const struct queue *queue, enum queue_label label)
{
    return (struct cause){queue->labels.of_queue[label], SYMBOL_EMPTY};
}

#endif
