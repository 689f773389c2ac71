/*
 * `trace.pack`: fills the cluster with the trace's pods, in random order and once over, to see how
 * much of its GPUs a scheduler can allocate.
 */
#ifndef SCHEDSIM_SIM_TRACES_REPLAY_PACK_H
#define SCHEDSIM_SIM_TRACES_REPLAY_PACK_H

#include "sim/traces/replay/replay.h"

/* It takes the place of the trace's arrivals. */
struct source *pack_source_open(const struct trace *trace);

#endif
