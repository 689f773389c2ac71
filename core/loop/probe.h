/*
 * Could this pod be placed now? A probe draws no random number, moves no cursor and costs nothing.
 */
#ifndef SCHEDSIM_CORE_LOOP_PROBE_H
#define SCHEDSIM_CORE_LOOP_PROBE_H

#include "core/queue/probe_plan.h"

/* `context` is the scheduler. Under the ideal policy, being able to preempt counts too. */
probe_fn probe_pod;

#endif
