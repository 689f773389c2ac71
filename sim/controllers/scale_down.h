/* Which pods a controller deletes when it has too many. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_SCALE_DOWN_H
#define SCHEDSIM_SIM_CONTROLLERS_SCALE_DOWN_H

#include "core/api/pod.h"

struct family;

struct ranked_pod {
    struct heap_key rank;
    const struct pod *pod; /* retained */
};

/* A family's active pods as they were last ranked, the next to be deleted last. */
struct deletion_order {
    VECTOR_OF(struct ranked_pod);
    size_t changes; /* to the pods since then, other than the deletions of one burst */
};

/* Deletes `count` active pods, those first whose loss matters least, or as many as the client may.
 */
void scale_down(struct family *family, int32_t count);
/* Its annotation controller.kubernetes.io/pod-deletion-cost, or 0. */
int64_t pod_deletion_cost(const struct pod *pod);
void deletion_order_free(struct deletion_order *order);

#endif
