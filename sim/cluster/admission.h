/* Admission: what the API server adds to a pod or a group from other objects, and from `whatIf`. */
#ifndef SCHEDSIM_SIM_CLUSTER_ADMISSION_H
#define SCHEDSIM_SIM_CLUSTER_ADMISSION_H

#include "core/api/classes.h"
#include "core/api/store.h"
#include "sim/cluster/world.h"

struct admission *admission_create(struct world *world, const struct store *store,
                                   struct error *error);
void admission_destroy(struct admission *admission);
void admission_finish(struct admission *admission);

/* A pod that writes both a class and a priority tells the value of a class that the input lacks. */
void admission_learn(struct admission *admission, const struct pod_shape *shape);
/* Returns false if the pod names a PriorityClass that does not exist, and writes no priority. */
bool admit_pod(struct admission *admission, struct pod *pod);
/* For a later version, whose priority cannot change. */
void admit_pod_update(struct admission *admission, struct pod *next, const struct pod *current);
void admit_group(struct admission *admission, struct pod_group *group);

#endif
