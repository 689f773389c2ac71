/* The scheduler's watch: every change, in order, a fixed time after the API server made it. */
#ifndef SCHEDSIM_SIM_CLUSTER_API_WATCH_H
#define SCHEDSIM_SIM_CLUSTER_API_WATCH_H

#include "sim/cluster/api/api_server.h"

/* `old` is NULL for a creation and `new` for a removal. */
typedef void observer_fn(void *context, const void *old, const void *new);

/* Loaded objects arrive at once, as an informer lists them before the scheduler starts. */
struct watch *watch_create(struct world *world, int64_t delay_ns, observer_fn *observe,
                           void *context);
void watch_destroy(struct watch *watch);

#endif
