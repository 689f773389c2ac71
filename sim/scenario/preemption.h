/* The what-ifs under `scheduler.preemption` and `scheduler.gangs`. */
#ifndef SCHEDSIM_SIM_SCENARIO_PREEMPTION_H
#define SCHEDSIM_SIM_SCENARIO_PREEMPTION_H

#include "core/framework/config.h"
#include "sim/values/value.h"

/* They override the feature gates and every profile's arguments, so read those first. */
bool scenario_read_preemption(const struct value *section, struct scheduler_config *config,
                              struct error *error);
bool scenario_read_gangs(const struct value *section, struct scheduler_config *config,
                         struct error *error);

#endif
