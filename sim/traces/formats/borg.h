/* What Google's two traces share: their clock, and joining a task's events into one life. */
#ifndef SCHEDSIM_SIM_TRACES_FORMATS_BORG_H
#define SCHEDSIM_SIM_TRACES_FORMATS_BORG_H

#include "sim/traces/reading/task.h"

enum { BORG_NAME_BYTES = 64 };

enum borg_change {
    BORG_SUBMIT,
    BORG_QUEUE,  /* held back by the batch scheduler */
    BORG_ENABLE, /* and let go */
    BORG_SCHEDULE,
    BORG_STOP, /* evicted, failed, finished, killed or lost */
    BORG_UPDATE,
};

struct borg_event {
    struct origin origin;
    int64_t time_us; /* as written */
    int64_t job;
    int64_t machine; /* 0 or less for none */
    int64_t cpu_milli;
    int64_t memory_bytes;
    int32_t index;
    int32_t priority;
    enum borg_change change;
    bool has_request;
    bool one_per_node;
};

/* The state of either format. */
struct borg {
    struct spool *events;
};

bool borg_begin(struct reading *reading);
void borg_destroy(void *state);

void borg_add_event(struct reading *reading, const struct borg_event *event);
/* Fills in the machine's name and time. */
void borg_add_machine(struct reading *reading, struct machine machine, int64_t id, int64_t time_us);
/* Adds a task for each job and index among the events. */
bool borg_join_events(struct reading *reading, const struct priority_band *bands);

#endif
