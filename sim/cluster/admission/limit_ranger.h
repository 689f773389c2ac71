/* The LimitRanger admission plugin: defaults for containers, and bounds on pods and claims. */
#ifndef SCHEDSIM_SIM_CLUSTER_ADMISSION_LIMIT_RANGER_H
#define SCHEDSIM_SIM_CLUSTER_ADMISSION_LIMIT_RANGER_H

#include "core/api/pod.h"
#include "core/api/quota.h"
#include "sim/cluster/admission/barrier.h"
#include "sim/cluster/world.h"

struct limit_ranger {
    struct world *world;
    struct map by_namespace;
};

void limit_ranger_free(struct limit_ranger *ranger);
/* Every change to a LimitRange. Either version may be NULL. */
void limit_ranger_observe(struct limit_ranger *ranger, const struct limit_range *old,
                          const struct limit_range *new);
bool limit_ranger_acts_in(const struct limit_ranger *ranger, symbol namespace);
/* Gives a new pod's containers the requests and limits that they leave out. */
void limit_ranger_set_defaults(struct limit_ranger *ranger, struct pod *pod);
/* Whether a pod or a claim is within bounds; an object of another kind is. */
bool limit_ranger_allows(const struct limit_ranger *ranger, const struct object *object,
                         struct barrier *barrier);

#endif
