/* A fleet: alike nodes, numbered from 0 and dealt round its zones. */
#ifndef SCHEDSIM_SIM_GENERATORS_FLEET_H
#define SCHEDSIM_SIM_GENERATORS_FLEET_H

#include "core/api/node.h"
#include "sim/generators/generator.h"

struct fleet {
    int64_t count; /* at time 0 */
    struct symbols zones;
    const struct value *template;
    const struct value *devices; /* or NULL */
};

/* Each appends the source for one kind of change to the fleet's first `count` nodes. */
bool node_failures_open(const struct generator_setup *setup, const struct fleet *fleet);
bool label_churn_open(const struct generator_setup *setup, const struct fleet *fleet);

#endif
