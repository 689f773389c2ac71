/*
 * Tells whoever remembers something about a node that the node, its pods or its nominees changed.
 */
#ifndef SCHEDSIM_CORE_FRAMEWORK_NODE_WATCH_H
#define SCHEDSIM_CORE_FRAMEWORK_NODE_WATCH_H

#include "core/cache/cache.h"
#include "core/cache/nominator.h"

struct node_watcher {
    void *context;
    void (*touched)(void *context, node_slot slot);
};

struct node_watch {
    struct cache *cache;
    VECTOR(struct node_watcher) watchers;
};

void node_watch_init(struct node_watch *watch, struct cache *cache, struct nominator *nominator);
/* Does nothing for NO_SLOT. */
void node_watch_touch(const struct node_watch *watch, node_slot slot);

#endif
