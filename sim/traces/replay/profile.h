/* What `schedsim inspect` tells of a trace's tasks and machines, under its options. */
#ifndef SCHEDSIM_SIM_TRACES_REPLAY_PROFILE_H
#define SCHEDSIM_SIM_TRACES_REPLAY_PROFILE_H

#include "sim/traces/replay/replay.h"

/* The pods of one priority class. */
struct class_profile {
    char *name;
    int32_t lowest;
    int32_t highest;
    int64_t pods;
    bool written; /* some pod has a priority of its own */
};

struct trace_profile {
    int64_t pods;
    int64_t pods_in_gangs;
    int64_t pods_sharing_a_gpu;
    int64_t pods_without_end;
    VECTOR(struct class_profile) classes; /* highest first */
    struct load peak;
    struct load capacity; /* of the nodes at time 0 */
    double peak_fullness; /* of whatever is fullest */

    /* Either makes the peak well over the capacity; 0 if it already is, or none would. */
    int64_t nodes_to_queue;
    double speedup_to_queue;
};

/* Free the profile also after a failure. */
bool trace_profile_measure(const struct trace *trace, struct trace_profile *profile,
                           struct error *error);
void trace_profile_free(struct trace_profile *profile);

#endif
