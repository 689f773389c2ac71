/* For tools that test a scheduler's hints: what it listens to, and how its waiting pods stand. */
#ifndef SCHEDSIM_CORE_LOOP_INSPECTION_H
#define SCHEDSIM_CORE_LOOP_INSPECTION_H

#include "core/loop/scheduler.h"

struct cause_list {
    VECTOR_OF(struct cause);
};

/*
 * Appends each event that a plugin of the first profile has registered, and an empty one for a
 * plugin that can hold pods back and has registered none.
 */
void scheduler_list_registrations(struct scheduler *scheduler, struct cause_list *registered);

/*
 * Takes a loaded plugin's hints out of the picture, before the run starts. If `plugin` is a loaded
 * one, every event wakes the pods that it rejected; if it is built in, every event does whose hint
 * has been replaced. Returns false if that changes nothing.
 */
bool scheduler_bypass_loaded_hints(struct scheduler *scheduler, symbol plugin);

struct stranding {
    symbol node; /* where it fits; empty for a gang */
    symbol gate; /* the PreEnqueue plugin that sent it to the pool, or empty */
};

/*
 * Whether the pod is in the pool although it could be placed now. A gang short of its minimum
 * counts only at a gate: whether it fits depends on how ties fall.
 */
bool scheduler_strands(struct scheduler *scheduler, uint64_t uid, struct stranding *stranding);

#endif
