/* The file that a scenario's `instanceTypes` names. sim/cluster/costs/catalogue.h reads its items.
 */
#ifndef SCHEDSIM_SIM_SCENARIO_INSTANCE_TYPES_H
#define SCHEDSIM_SIM_SCENARIO_INSTANCE_TYPES_H

#include "sim/scenario/scenario.h"

/* Puts the file's list in the place of its path. A table's rows become maps. */
bool scenario_inline_instance_types(struct scenario *scenario, struct error *error);

#endif
