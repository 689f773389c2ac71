/* The outcome of one pod's attempt, kept from when it is computed until it has been acted on. */
#ifndef SCHEDSIM_CORE_LOOP_DECISION_H
#define SCHEDSIM_CORE_LOOP_DECISION_H

#include "core/framework/attempt.h"
#include "core/queue/entry.h"

struct scheduler;

struct decision {
    struct queue_entry *entry;
    struct attempt_record record; /* its pod and message are filled in when it is emitted */
    struct explanation *explanation;

    /* Of a failure. */
    plugin_mask rejectors;
    plugin_mask pending; /* those of them that gave STATUS_PENDING */
    struct text message;
    symbol nomination; /* a node, SYMBOL_EMPTY to clear it, or KEEP_NOMINATION */
    struct preemption_plan plan;
    bool preempts_for_gang;
    bool retries_at_once; /* provided that its gang has got its minimum */
};

struct decision_list {
    VECTOR_OF(struct decision);
};

/* Starts a decision for a popped entry. It keeps the buffers of the one that was there. */
void decision_begin(struct scheduler *scheduler, struct decision *decision,
                    struct queue_entry *entry);
/* Filters and scores. Returns whether the pod got a node; if not, the attempt is diagnosed. */
bool decision_place(struct scheduler *scheduler, struct decision *decision);
/* Runs PostFilter, straight after a `decision_place` that failed. */
void decision_post_filter(struct scheduler *scheduler, struct decision *decision);
/* Turns a decision into a failure that clears the nomination. The caller appends the message. */
void decision_refuse(struct decision *decision, enum attempt_result result, plugin_mask rejectors);

/* Adds the cost of the work that the scheduler's attempt has counted since it was last charged. */
void decision_charge(struct scheduler *scheduler, struct decision *decision);
/* Answers `explain`, if it asks about this attempt. */
void decision_explain(struct scheduler *scheduler, struct decision *decision);
void decision_record(struct scheduler *scheduler, struct decision *decision);

/* The status patch that follows a failure. */
struct status_patch {
    const struct pod *pod; /* retained; NULL if the patch would change nothing */
    uint64_t failure;
    symbol nomination;
};

/* Records a failure, and gives the entry back to the queue. */
struct status_patch decision_fail(struct scheduler *scheduler, struct decision *decision);
/* Lets the server handle the patch, and releases its pod. */
void status_patch_apply(struct scheduler *scheduler, struct status_patch *patch);

void decision_free(struct decision *decision);

#endif
