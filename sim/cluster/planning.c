#include "sim/cluster/planning.h"

#include <inttypes.h>

#include "core/loop/scheduler.h"

struct snapshot *world_snapshot(const struct world *world)
{
    struct snapshot *snapshot = snapshot_create(scheduler_handle(world->scheduler));

    for (enum kind kind = 0; kind < KIND_LIMIT; kind++) {
        LIST_FOR_EACH (link, api_store(world->api)->of_kind[kind])
            snapshot_observe(snapshot, NULL, store_object_at(link));
    }
    return snapshot;
}

struct node *world_next_node(const struct world *world, const struct node *model,
                             const char *prefix, int64_t *number)
{
    struct text name = {0};

    do {
        text_clear(&name);
        text_printf(&name, "%s-new-%" PRId64, prefix, ++*number);
    } while (api_get(world->api, KIND_NODE, SYMBOL_EMPTY, text_string(&name)));

    struct node *node = object_clone_as(model, text_string(&name));

    node->name = symbol_intern(world->catalog, text_string(&name));
    node->labels = labels_with(world->catalog, node->labels, SYMBOL_HOSTNAME, node->name);
    text_free(&name);
    return node;
}
