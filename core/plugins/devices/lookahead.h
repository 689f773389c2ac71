/*
 * Whether a partial allocation can be completed. Once each request has an alternative and each
 * constraint a value, that is a bipartite matching, so only those two are branched on and devices
 * never are. Counters and admin access are only bounded.
 */
#ifndef SCHEDSIM_CORE_PLUGINS_DEVICES_LOOKAHEAD_H
#define SCHEDSIM_CORE_PLUGINS_DEVICES_LOOKAHEAD_H

#include "core/plugins/devices/allocator.h"

/*
 * False only if the search can neither succeed nor meet an error by giving `option` the rest of its
 * devices, none before `from`, and then the later requests theirs.
 */
bool lookahead_allows(struct allocator *allocator, const struct option *option, size_t from);
/* Accepts NULL. */
void lookahead_destroy(struct lookahead *lookahead);

#endif
