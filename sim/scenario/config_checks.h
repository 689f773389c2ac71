/* What kube-scheduler refuses in the parts of its configuration that a run does not use. */
#ifndef SCHEDSIM_SIM_SCENARIO_CONFIG_CHECKS_H
#define SCHEDSIM_SIM_SCENARIO_CONFIG_CHECKS_H

#include "sim/values/value.h"

/* Checks extenders, leaderElection, the switches, removed plugins, and that all profiles sort the
 * queue alike. */
bool config_check_unused_parts(const struct value *config, struct error *error);
/* Refuses a number in quotes, a duration without a unit and the like, outside plugins' `args`. */
bool config_check_types(const struct value *value, struct error *error);
/* That of a resource or a label. Succeeds for an absent value. */
bool config_check_qualified_name(const struct value *value, struct error *error);

#endif
