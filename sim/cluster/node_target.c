#include "sim/cluster/node_target.h"

#include <string.h>

#include "sim/cluster/api/api_server.h"

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const struct object *const *)a)->name,
                  (*(const struct object *const *)b)->name);
}

static void select_nodes(const struct world *world, const struct operation *operation,
                         struct node_names *names)
{
    VECTOR(const struct node *) nodes = {0};

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_NODE]) {
        const struct node *node = as_node(store_object_at(link));

        if (selector_matches(operation->selector, node->labels))
            vector_push(&nodes, node);
    }
    vector_sort(&nodes, compare_names);
    FOR_EACH (node, nodes)
        vector_push(names, (*node)->name);
    if (nodes.count == 0)
        notes_add(world->notes, NOTE_WARNING, operation->origin, 1,
                  "an event's selector matched no node");
    vector_free(&nodes);
}

void node_target_find(const struct world *world, const struct operation *operation,
                      struct node_names *names)
{
    if (!operation->name) {
        select_nodes(world, operation, names);
        return;
    }

    const struct node *node = api_get(world->api, KIND_NODE, SYMBOL_EMPTY, operation->name);

    if (node)
        vector_push(names, node->name);
    else
        world_note_missing_target(world, operation);
}
