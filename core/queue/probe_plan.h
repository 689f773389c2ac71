/*
 * Which pods in the pool could be placed now. The audit asks after every change, to find missed
 * wake-ups; the ideal policy asks before every pop.
 *
 * Probing the whole cluster for every group would cost more than the run. So a group is probed only
 * on the nodes that changed or lost a pod, unless a change reaches further for one of the plugins
 * that block it, as a matching pod does for pod affinity.
 */
#ifndef SCHEDSIM_CORE_QUEUE_PROBE_PLAN_H
#define SCHEDSIM_CORE_QUEUE_PROBE_PLAN_H

#include "core/cache/undo_log.h"
#include "core/queue/queue.h"

struct probe_result {
    bool placeable;
    /* If not: who rejects the nodes probed; 0 if the pod's chances depend on more than they do. */
    plugin_mask blockers;
};

/* Judges the pod on `slots`, or on all nodes if that is NULL. It has no effect on the run. */
typedef struct probe_result probe_fn(void *context, struct queue_entry *entry,
                                     const struct slot_list *slots);

struct probe_plan {
    struct queue *queue;
    const struct undo_log *trials; /* changes made under it do not count */
    probe_fn *probe;
    void *context;

    uint64_t view;     /* rises with every change that could matter */
    uint64_t reviewed; /* `view` at the last review */
    struct slot_list relieved;
    VECTOR(bool) is_relieved;               /* by slot */
    VECTOR(const struct pod_shape *) moved; /* of the pods that came or went; retained */
    bool more_changed;                      /* a node, another object, or too many pods to list */
    bool gang_failed; /* and a change during its attempt may have made it placeable */
    symbol last_event;
    int64_t excused_from_ns;
};

/* Sets the fields above `view` first. */
void probe_plan_start(struct probe_plan *plan);
void probe_plan_free(struct probe_plan *plan);

/*
 * Brackets the handling of one watch event, or of an assumed pod that is forgotten. If it confirms
 * a pod that was assumed, `assumed_ns` says when, or else is NEVER: a waiter that this very event
 * wakes has missed nothing since then.
 */
void probe_plan_change_begins(struct probe_plan *plan, const void *old, const void *new,
                              int64_t assumed_ns);
void probe_plan_change_ends(struct probe_plan *plan);

/* Rises with all that a gang's chances depend on: also where its members wait, and how ties fall.
 */
static inline uint64_t probe_plan_gang_view(const struct probe_plan *plan)
{
    return plan->view + plan->queue->epoch + plan->queue->moves;
}

void probe_plan_gates_opened(struct probe_plan *plan);
void probe_plan_pod_pooled(struct probe_plan *plan, struct queue_entry *entry, bool just_failed);
/* Ends a cycle's failures. A gang can be judged only once all its members are back. */
void probe_plan_failures_handled(struct probe_plan *plan);
/* Emits the entry's missed wake-up, which must be open. */
void probe_plan_close_miss(struct probe_plan *plan, struct queue_entry *entry, int64_t woken_ns,
                           symbol woken_by);

/* The first pooled pod that can be placed and comes before `rival`, which may be NULL. */
struct queue_entry *probe_plan_next(struct probe_plan *plan, const struct heap_link *rival,
                                    struct cause *cause);

#endif
