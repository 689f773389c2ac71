/* The scenario's `loads`: what the metrics of HorizontalPodAutoscalers measure, over time. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_AUTOSCALING_LOADS_H
#define SCHEDSIM_SIM_CONTROLLERS_AUTOSCALING_LOADS_H

#include "sim/cluster/world.h"

struct load_step {
    int64_t at_ns;
    int64_t total_milli; /* over all of the pods */
};

struct load {
    struct origin origin;
    symbol namespace;
    symbol autoscaler;
    symbol metric;
    VECTOR(struct load_step) steps; /* ascending, and at least one */
    bool is_used;
};

struct loads {
    VECTOR_OF(struct load);
};

bool loads_read(const struct world *world, struct loads *loads, struct error *error);
/* Negative before the first step. */
int64_t load_at(const struct load *load, int64_t at_ns);
void loads_free(struct loads *loads);

#endif
