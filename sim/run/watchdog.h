/* A run's signs of life, by which one that would never end is stopped with a warning. */
#ifndef SCHEDSIM_SIM_RUN_WATCHDOG_H
#define SCHEDSIM_SIM_RUN_WATCHDOG_H

#include "core/loop/scheduler.h"
#include "sim/cluster/world.h"

struct watchdog {
    struct world *world;
    int64_t changed_ns; /* when an object last changed, or input came */
    int64_t work_done;
    size_t pods_created; /* since `work_done` last rose */
    size_t most_pods;

    /* Where the run last got on: by a second, or by work done. */
    struct watchdog_mark {
        int64_t at_ns;
        int64_t work_done;
        uint64_t steps;
        size_t most_objects;
    } mark;
};

void watchdog_init(struct watchdog *watchdog, struct world *world);
/* For a run without an end time whose input is over: whether it would go on for ever. */
bool watchdog_shows_no_end(const struct watchdog *watchdog, const struct scheduler *scheduler);
/* For any run, now and then: whether it takes step after step while its clock hardly moves. */
bool watchdog_shows_standstill(struct watchdog *watchdog, uint64_t steps);

#endif
