/* The victims that an evaluator has chosen, for the executor. A zeroed plan is empty. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_PREEMPTION_PLAN_H
#define SCHEDSIM_CORE_FRAMEWORK_PREEMPTION_PLAN_H

#include "core/api/pod.h"

struct victim {
    const struct pod *pod;
    bool breaks_budget;
};

struct victim_list {
    VECTOR_OF(struct victim);
};

/* The same, but it retains its pods. */
struct preemption_plan {
    VECTOR_OF(struct victim);
};

static inline void preemption_plan_add(struct preemption_plan *plan, struct victim victim)
{
    object_retain(victim.pod);
    vector_push(plan, victim);
}

static inline void preemption_plan_clear(struct preemption_plan *plan)
{
    FOR_EACH (victim, *plan)
        object_release(victim->pod);
    plan->count = 0;
}

static inline void preemption_plan_free(struct preemption_plan *plan)
{
    preemption_plan_clear(plan);
    vector_free(plan);
}

#endif
