/* The worst that a workload's pods have been through, from the time that it was first up. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_AVAILABILITY_H
#define SCHEDSIM_SIM_CONTROLLERS_AVAILABILITY_H

#include <stdbool.h>
#include <stdint.h>

struct readiness {
    int64_t at_ns;
    int32_t ready;
    int32_t desired;
};

/* A zeroed one has seen nothing. */
struct availability {
    bool up; /* all of its pods were Ready once, or it was running before the run */
    struct readiness latest;
    struct readiness lowest; /* the least share of the desired pods that a loss left Ready */
    int32_t fewest_ready;    /* since it was last set */
    int64_t degraded_ns;     /* with fewer Ready pods than desired, up to `latest` */
    int64_t down_ns;         /* of that, with none Ready */
    int64_t short_since_ns;  /* if `latest` has too few; also before it was up */
    bool deleted;            /* so it lacks nothing any more */
    int64_t pods_created;
    int64_t pods_disrupted;
};

void availability_observe(struct availability *availability, struct readiness now);
/* Starts the measurement, although not every pod may be Ready. */
void availability_begin(struct availability *availability);

#endif
