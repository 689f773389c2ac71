/* Counts a benchmark's pods by namespace as they change, for its barriers and its throughput. */
#ifndef SCHEDSIM_SIM_TRACES_PERF_CENSUS_H
#define SCHEDSIM_SIM_TRACES_PERF_CENSUS_H

#include "sim/cluster/api/api_server.h"

struct namespace_census {
    int64_t scheduled; /* this and the next count only the pods with `labels` */
    int64_t attempted; /* the scheduled ones too */
    int64_t bindings;  /* ever */
    int64_t awaited;   /* pods that a barrier has yet to wait for */
    bool is_measured;
};

/* Set `world`, and zero the rest. */
struct census {
    struct world *world;
    struct map by_namespace;
    VECTOR(struct namespace_census *) namespaces; /* in order of first mention */
    struct labels labels;

    struct labels measured_labels;
    int64_t measured_since_ns; /* the start of the measurement, or its last binding */
    int64_t measured_ns;
    int64_t measured_bindings;
};

struct namespace_census *census_of(struct census *census, symbol namespace);
/* Counts only pods with these labels from now on. */
void census_select(struct census *census, struct labels labels);
/* Returns the count of the pod's namespace if that has risen; otherwise NULL. */
const struct namespace_census *census_observe(struct census *census, const struct change *change);
void census_free(struct census *census);

#endif
