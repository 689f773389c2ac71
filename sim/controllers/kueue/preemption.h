/* Kueue's choice of victims: whole workloads, by quota alone, whatever their budgets. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_PREEMPTION_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_PREEMPTION_H

#include "sim/controllers/kueue/state.h"

/*
 * Fills the empty `victims` with admitted workloads whose going makes room for `usage`, none of
 * which could stay. Those that are evicted already are taken first. False if there are none.
 */
bool preemption_find_victims(const struct queued *preemptor, const struct amounts *usage,
                             struct queued_list *victims);
/* Adds their usage to their queues, or with a `sign` of -1 takes it away. */
void workloads_use(const struct queued_list *workloads, int sign);

/* The rest is for fair_preemption.c. */

struct candidate {
    struct heap_key order; /* the first to go is least */
    struct queued *workload;
    const struct quota_node *common; /* the lowest cohort above both queues */
    bool only_without_borrowing;
};

struct search {
    const struct queued *preemptor;
    struct quota_node *queue;
    const struct amounts *usage;
    VECTOR(struct candidate) candidates;
    struct queued_list *victims; /* whose usage is taken away meanwhile */
};

void search_take(struct search *search, struct queued *victim);
/* Whether the node borrows any of what only preemption can free. */
bool search_finds_borrowing(const struct search *search, const struct quota_node *node);
/* Takes victims from the highest shares down, until the preemptor fits. Returns whether it does. */
bool search_by_shares(struct search *search);

#endif
