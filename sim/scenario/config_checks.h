/* What kube-scheduler refuses in the parts of its configuration that a run does not use. */
#ifndef SCHEDSIM_SIM_SCENARIO_CONFIG_CHECKS_H
#define SCHEDSIM_SIM_SCENARIO_CONFIG_CHECKS_H

#include "sim/values/value.h"

/* Checks extenders, leaderElection, the switches, removed plugins, and that all profiles sort the
 * queue alike. */
bool config_check_unused_parts(const struct value *config, struct error *error);

#endif
