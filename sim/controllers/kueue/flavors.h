/* Kueue's flavour assigner: for each pod set, one flavour of each resource group that it needs. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_FLAVORS_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_FLAVORS_H

#include "sim/controllers/kueue/state.h"

/* From worst to best. */
enum fit { FIT_NONE, FIT_NO_VICTIMS, FIT_PREEMPTING, FIT_RECLAIMING, FIT_NOW };

struct flavor_choice {
    size_t pod_set;
    const struct resource_group *group;
    symbol flavor;
};

/* A zeroed one is ready for use, and may be used again. */
struct assignment {
    enum fit fit;  /* the worst of its parts */
    int borrowing; /* the height of the highest cohort that it borrows from, or 0 */
    bool has_more; /* a search stopped before its last flavour, and the next goes on from there */
    struct amounts usage;
    VECTOR(struct flavor_choice) choices;
};

/* For a waiting workload, in its queue. */
void flavors_assign(struct queued *workload, struct assignment *assignment);
void assignment_free(struct assignment *assignment);
/* The next search starts with the first flavours. */
void flavors_start_over(struct queued *workload);

/* What all of the set's pods ask for. Of `pods`, that is their number. */
int64_t pod_set_amount(const struct kueue *kueue, const struct pod_set_spec *set, symbol resource);
/* A resource that the set asks for and the queue has no quota of, or SYMBOL_ABSENT. */
symbol pod_set_uncovered(const struct queued *workload, const struct pod_set_spec *set);
bool pod_set_needs(const struct kueue *kueue, const struct pod_set_spec *set,
                   const struct resource_group *group);
void pod_set_take_flavor(const struct kueue *kueue, struct pod_set *set,
                         const struct resource_group *group, symbol flavor);
/* The first of the flavour's taints that keeps the pods off, or NULL. */
const struct taint *flavor_repels(const struct resource_flavor *flavor,
                                  const struct pod_set_spec *set);
/* Selectors and affinity are tested only on the flavour's own label keys. */
bool flavor_is_selected(const struct catalog *catalog, const struct resource_flavor *flavor,
                        const struct pod_set_spec *set);
/* Adds the labels and tolerations of a set's flavours. */
void flavors_apply(const struct kueue *kueue, struct labels flavors, struct pod_shape *draft);

#endif
