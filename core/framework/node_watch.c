#include "core/framework/node_watch.h"

void node_watch_touch(const struct node_watch *watch, node_slot slot)
{
    if (slot == NO_SLOT)
        return;
    FOR_EACH (watcher, watch->watchers)
        watcher->touched(watcher->context, slot);
}

static void on_node_changed(void *context, node_slot slot, const struct node *old,
                            const struct node *new)
{
    (void)old, (void)new;
    node_watch_touch(context, slot);
}

static void on_pod_changed(void *context, node_slot slot, const struct pod *pod, int delta)
{
    (void)pod, (void)delta;
    node_watch_touch(context, slot);
}

static void on_nominee_changed(void *context, symbol node, int delta)
{
    const struct node_watch *watch = context;

    (void)delta;
    node_watch_touch(watch, cache_slot(watch->cache, node));
}

void node_watch_init(struct node_watch *watch, struct cache *cache, struct nominator *nominator)
{
    *watch = (struct node_watch){cache};
    cache_subscribe(cache, (struct cache_listener){watch, on_node_changed, on_pod_changed});
    vector_push(&nominator->listeners, (struct nominator_listener){watch, on_nominee_changed});
}
