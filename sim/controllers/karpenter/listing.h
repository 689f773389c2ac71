/* Makes one pool's options, and their markers, from the catalogue; options.h says what they are. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_LISTING_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_LISTING_H

#include "sim/controllers/karpenter/fleet.h"

/* For a pool that has none. */
void list_pool_options(struct fleet *fleet, struct fleet_pool *pool);
/* Whether a label of this key tells of the instance type, as its size or family does. */
bool label_describes_types(const char *key);

#endif
