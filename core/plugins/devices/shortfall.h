/* Why the allocator found nothing on a node, in the names that the user wrote. */
#ifndef SCHEDSIM_CORE_PLUGINS_DEVICES_SHORTFALL_H
#define SCHEDSIM_CORE_PLUGINS_DEVICES_SHORTFALL_H

#include "core/framework/refusal.h"
#include "core/plugins/devices/allocator.h"

/* After a run on the node that found nothing. */
void shortfall_explain(const struct allocator *allocator, const struct node *node,
                       struct node_refusal *refusal);

#endif
