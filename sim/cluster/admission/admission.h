/* Admission: what the API server adds to an object from others and from `whatIf`, and refuses. */
#ifndef SCHEDSIM_SIM_CLUSTER_ADMISSION_ADMISSION_H
#define SCHEDSIM_SIM_CLUSTER_ADMISSION_ADMISSION_H

#include "core/api/classes.h"
#include "core/api/store.h"
#include "sim/cluster/admission/quotas.h"

struct admission *admission_create(struct world *world, const struct store *store,
                                   struct error *error);
void admission_destroy(struct admission *admission);
void admission_finish(struct admission *admission);

/* A pod that writes both a class and a priority tells the value of a class that the input lacks. */
void admission_learn(struct admission *admission, const struct pod_shape *shape);
/*
 * A toleration that a dumped pod has and its template lacks. Returns true if it is the work of
 * ExtendedResourceToleration, which is then taken to be on unless the scenario says otherwise.
 */
bool admission_learn_toleration(struct world *world, const struct pod_shape *shape,
                                const struct toleration *toleration);
/* Every change to the store. Either version may be NULL. */
void admission_observe(struct admission *admission, const void *old, const void *new);
bool admission_has_limit_range(const struct admission *admission, symbol namespace);

enum admission_mode {
    ADMIT_LOADED, /* it exists already, so no quota or range applies */
    ADMIT_NEW,
    ADMIT_DRY_RUN,
};

/*
 * Completes a new object. Returns 0, with the barrier and the object as it was, if it is refused.
 * A dry run returns how many such objects there is room for, and what ends it.
 */
int64_t admit(struct admission *admission, struct object *object, enum admission_mode mode,
              struct barrier *barrier);
/* What `admit` adds to a new pod, without its verdict. */
void admission_complete_pod(struct admission *admission, struct pod *pod);
/* For a later version, whose priority cannot change. */
void admit_pod_update(struct admission *admission, struct pod *next, const struct pod *current);
void admit_group(struct admission *admission, struct pod_group *group);

#endif
