/*
 * Carries out a plan, whichever evaluator or plugin made it: deletes the victims and clears the
 * lower nominations on the node, either while the scheduling loop waits or beside it.
 */
#ifndef SCHEDSIM_CORE_LOOP_PREEMPTION_EXECUTOR_H
#define SCHEDSIM_CORE_LOOP_PREEMPTION_EXECUTOR_H

#include "core/base/list.h"
#include "core/framework/preemption_plan.h"

struct executor {
    struct scheduler *scheduler;
    struct list tasks;
    struct map gating;    /* a preemptor's key to the list of its tasks that hold its gate */
    struct map preempted; /* the UIDs of victims that are recorded and not yet gone */
};

struct preemption_order {
    const struct pod *preemptor;
    bool for_its_gang; /* the gate then holds every member */
    symbol node;
    struct preemption_plan *plan; /* the executor takes its contents */
    /* If not NULL the preemption is synchronous, and this is called at its end. */
    void (*done)(void *context, bool succeeded);
    void *context;
};

void executor_start(struct executor *executor, const struct preemption_order *order);
/* IsPodRunningPreemption, for the pod or its gang. */
bool executor_is_preempting_for(const struct executor *executor, const struct pod *pod);
bool executor_is_preempting_for_gang(const struct executor *executor,
                                     const struct pod_shape *shape);
void executor_forget_pod(struct executor *executor, const struct pod *pod);
void executor_free(struct executor *executor);

#endif
