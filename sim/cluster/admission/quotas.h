/*
 * The ResourceQuota admission plugin, with the controller that counts what each quota's objects
 * use. The count follows every change at once, and the passing of time only when it is made anew.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_ADMISSION_QUOTAS_H
#define SCHEDSIM_SIM_CLUSTER_ADMISSION_QUOTAS_H

#include "core/api/store.h"
#include "sim/cluster/admission/barrier.h"
#include "sim/cluster/world.h"

struct quotas {
    struct world *world;
    const struct store *store;
    struct map by_namespace;
    size_t terminating;  /* pods, in all accounts */
    struct timer resync; /* keeps a run going until the last of them would stop counting */
};

void quotas_free(struct quotas *quotas);
/* Every change to the store. Either version may be NULL. */
void quotas_observe(struct quotas *quotas, const struct object *old, const struct object *new);
/*
 * How many more objects like this one the quotas of its namespace take, and which quota ends it.
 * Unless it `explains`, the number tells only whether there is room, and only none sets `barrier`.
 */
int64_t quotas_room(const struct quotas *quotas, const struct object *object, bool explains,
                    struct barrier *barrier);

#endif
