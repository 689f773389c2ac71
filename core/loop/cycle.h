/*
 * The scheduling loop. It pops a pod, computes the attempt at once on the cache as it is then, lets
 * the attempt's cost pass, and acts: it starts a binding cycle, or preempts and handles the
 * failure.
 */
#ifndef SCHEDSIM_CORE_LOOP_CYCLE_H
#define SCHEDSIM_CORE_LOOP_CYCLE_H

#include "core/loop/decision.h"

enum cycle_stage { CYCLE_IDLE, CYCLE_POPPING, CYCLE_COMPUTING, CYCLE_PREEMPTING, CYCLE_PATCHING };

struct cycle {
    struct scheduler *scheduler;
    enum cycle_stage stage;
    struct timer timer;

    struct decision_list decisions; /* kept for their buffers; the first `decided` are current */
    size_t decided;                 /* 1, or a gang's members */
    size_t acted_on;
    VECTOR(struct status_patch) patches; /* of the failures; the loop waits for each */
    size_t patched;

    size_t cursor; /* where the next search for nodes starts */
    struct random ties;
    int64_t awake_since_ns;
    int64_t busy_since_ns;
    int64_t busy_ns;
};

void cycle_init(struct cycle *cycle, struct scheduler *scheduler);
/* There may be a pod to pop. `context` is the cycle. */
void cycle_wake(void *context);
/* The time so far in attempts, synchronous preemptions and status patches. */
int64_t cycle_busy_ns(const struct cycle *cycle);
void cycle_free(struct cycle *cycle);

#endif
