/*
 * Binding cycles: from assuming a pod on its node, through Reserve, Permit, PreBind and Bind, until
 * the watch confirms it. They run beside the scheduling loop, each on a timer of its own.
 */
#ifndef SCHEDSIM_CORE_LOOP_BINDING_H
#define SCHEDSIM_CORE_LOOP_BINDING_H

#include "core/loop/decision.h"

struct bindings {
    struct scheduler *scheduler;
    struct list all;
    struct map by_uid;       /* those whose pod is assumed */
    size_t rejected;         /* those of them that Permit has just turned away */
    double idle_cpu_seconds; /* held by pods that wait at Permit */
    double idle_gpu_seconds;
};

/* Takes over a decision for a node. If it is refused at once, makes it a failure. */
void bindings_start(struct bindings *bindings, struct decision *decision);

/* Both do nothing, and return false, unless the pod waits at Permit: for `by`, in the first. */
bool bindings_allow_waiting(struct bindings *bindings, const struct pod *pod,
                            const struct plugin *by);
/* `plugin` names the rejector; if it is NULL, that is the plugin which holds the pod. */
bool bindings_reject_waiting(struct bindings *bindings, const struct pod *pod, const char *plugin,
                             const char *reason);

/* Turns away a victim that is not yet being bound, if the release can. Returns whether it did. */
bool bindings_preempt(struct bindings *bindings, const struct pod *victim);

/* How many of the pod's siblings are turned away, and give up their nodes within this instant. */
int32_t bindings_count_rejected_siblings(const struct bindings *bindings, const struct pod *pod);

/* The watch shows the pod as bound. Returns when it was assumed, or NEVER if it was not. */
int64_t bindings_confirm(struct bindings *bindings, const struct pod *pod);

/* Accounts for the cycles that the end of the run cuts short. */
void bindings_finish(struct bindings *bindings);
void bindings_free(struct bindings *bindings);

#endif
