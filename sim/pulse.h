/* A run's signs of life, by which one that would never end is stopped with a warning. */
#ifndef SCHEDSIM_SIM_PULSE_H
#define SCHEDSIM_SIM_PULSE_H

#include "sim/cluster/world.h"

struct pulse {
    struct world *world;
    int64_t changed_ns; /* when an object last changed, or input came */
    int64_t work_done;
    size_t pods_created; /* since `work_done` last rose */
    size_t most_pods;

    /* Where the run last got on: by a second, or by work done. */
    struct pulse_mark {
        int64_t at_ns;
        int64_t work_done;
        uint64_t steps;
        size_t most_objects;
    } mark;
};

void pulse_init(struct pulse *pulse, struct world *world);
/* For a run without an end time whose input is over: whether it would go on for ever. */
bool pulse_shows_no_end(const struct pulse *pulse);
/* For any run, now and then: whether it takes step after step while its clock hardly moves. */
bool pulse_shows_standstill(struct pulse *pulse, uint64_t steps);

#endif
