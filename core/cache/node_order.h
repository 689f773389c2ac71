/* Upstream's nodeTree: zones, and the nodes of each, in order of arrival. Private to the cache. */
#ifndef SCHEDSIM_CORE_CACHE_NODE_ORDER_H
#define SCHEDSIM_CORE_CACHE_NODE_ORDER_H

#include "core/cache/cache.h"

struct node_order *node_order_create(void);
void node_order_destroy(struct node_order *order);
/* Either node may be NULL. A node that changes zone goes to the end of its new one. */
void node_order_update(struct node_order *order, node_slot slot, const struct node *old,
                       const struct node *new);
/* Rebuilt, in linear time, only if a node came, went or moved since the last call. */
const struct slot_list *node_order_list(struct node_order *order);

#endif
