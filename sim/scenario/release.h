/* The scheduler's `release`, `requeue` and `featureGates`, which bear on each other. */
#ifndef SCHEDSIM_SIM_SCENARIO_RELEASE_H
#define SCHEDSIM_SIM_SCENARIO_RELEASE_H

#include "sim/scenario/scenario.h"

/* The error says which releases are modelled. */
bool read_release_name(const char *name, struct origin origin, enum release *release,
                       struct error *error);

/*
 * Sets the scenario's `release` and `requeue`. A release brings its own policy, unless `requeue`
 * stands beside it: both in the file, or `requeue` in an override.
 */
bool scenario_read_release(struct scenario *scenario, struct error *error);

/* The defaults of the scenario's release and of this policy, and then the scenario's gates. */
bool scenario_read_features(const struct scenario *scenario, enum requeue_policy policy,
                            struct notes *notes, struct features *features, struct error *error);

#endif
