/* Carries the input's operations to the API server, and says so when one cannot be done. */
#ifndef SCHEDSIM_SIM_CLUSTER_OPERATIONS_H
#define SCHEDSIM_SIM_CLUSTER_OPERATIONS_H

#include "sim/cluster/api/api_server.h"

struct operation_list {
    VECTOR_OF(struct operation);
};

/*
 * Loads the cluster of time 0, whatever the order of the input: what pods refer to comes before
 * pods, and placed pods before waiting ones. Takes every object, also after an error.
 */
bool operations_load(struct world *world, struct operation_list *loads, struct error *error);

enum outcome {
    OUTCOME_DONE,
    OUTCOME_FOR_PARTS, /* it is no call of the API, and its target exists */
    OUTCOME_SKIPPED,   /* with a warning */
    OUTCOME_FAILED,
};

/* Takes the operation's object. */
enum outcome operation_apply(struct world *world, const struct operation *operation,
                             struct error *error);

#endif
