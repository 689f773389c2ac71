/* One `drain` event: its nodes take turns, a limited number at once. */
#ifndef SCHEDSIM_SIM_DRAIN_ROLLOUT_H
#define SCHEDSIM_SIM_DRAIN_ROLLOUT_H

#include "sim/drain/drain.h"

struct rollout {
    struct drain_settings settings;
    VECTOR(struct drain *) drains;  /* those that have started, and then the rest by node name */
    struct replacement replacement; /* launched for them all beforehand; or all zeros */
    size_t started;
    bool is_held; /* by the nodes' keeper */
    int64_t in_progress;
    struct timer advance;
};

/* Makes a drain for each of the nodes, and starts the first. */
void rollout_start(struct drains *drains, const struct drain_settings *settings,
                   struct symbols nodes, struct replacement replacement);
/* Frees its drains too. */
void rollout_destroy(struct rollout *rollout);

static inline const struct tool *drain_tool(const struct drain *drain)
{
    return drain->settings->tool == TOOL_KUBECTL ? &kubectl_tool : &karpenter_tool;
}

#endif
