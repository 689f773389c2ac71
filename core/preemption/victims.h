/* What the pod evaluator and the group evaluator share: eligibility, importance and budgets. */
#ifndef SCHEDSIM_CORE_PREEMPTION_VICTIMS_H
#define SCHEDSIM_CORE_PREEMPTION_VICTIMS_H

#include "core/cache/cache.h"
#include "core/framework/config.h"
#include "core/framework/preemption_plan.h"
#include "core/gang/gangs.h"

#define NOT_ELIGIBLE_BY_POLICY "not eligible due to preemptionPolicy=Never."
#define NOT_ELIGIBLE_WHILE_VICTIMS_END \
    "not eligible due to a terminating pod on the nominated node."

struct budget_spent {
    const struct budget *budget;
    int32_t disruptions;
};

/* What an evaluator reads, and room for its work. */
struct victim_rules {
    const struct scheduler_config *config;
    struct cache *cache;
    const struct clock *clock;
    const struct gangs *gangs;

    VECTOR(struct budget_spent) spent;
    struct map budgets_by_namespace;
    uint64_t budgets_revision;
};

/* Whether a pod of lower priority is ending by preemption on the node that this one is nominated
 * to. */
bool victims_are_still_ending(const struct victim_rules *rules, const struct pod *preemptor,
                              int32_t priority);

/* When the pod started; now, if it has not. */
int64_t victim_start_ns(const struct victim_rules *rules, const struct pod *pod);
/* The CPU-seconds that the pod has run for. */
double victim_work(const struct victim_rules *rules, const struct pod *pod);

/* Sets `breaks_budget` of each, spending fresh copies of the budgets in the order given. */
void victims_charge_budgets(struct victim_rules *rules, struct victim *victims, size_t count);

/* The pod's gang, if workload-aware preemption takes its pods all together; or NULL. */
const struct gang *victim_unit_of(const struct victim_rules *rules, const struct pod *pod);
/* Under workload-aware preemption a group's priority stands for its pods'. */
int32_t victim_priority(const struct victim_rules *rules, const struct pod *pod);

void victim_rules_free(struct victim_rules *rules);

#endif
