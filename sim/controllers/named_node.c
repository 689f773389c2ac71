#include "sim/controllers/named_node.h"

#include "sim/cluster/api/api_server.h"

static bool has_room(const struct world *world, const struct node *node, const struct pod *pod)
{
    struct resources requested = pod->shape->requests;
    int64_t pods = 1;

    LIST_FOR_EACH (link, api_pods_on_node(world->api, node->name)) {
        const struct pod *other = pod_on_node_at(link);

        if (pod_is_terminal(other))
            continue;
        if (++pods > node->pod_limit || resources_exceed(&requested, &node->allocatable))
            return false;
        resources_add(world->catalog, &requested, &other->shape->requests);
    }
    return !resources_exceed(&requested, &node->allocatable);
}

void note_named_node(const struct world *world, const struct pod *pod)
{
    const struct node *node = api_node(world->api, pod->node);

    if (!node)
        notes_add(world->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "pods never start, since their template's nodeName is %s, which does not exist",
                  world_text(world, pod->node));
    else if (!has_room(world, node, pod))
        notes_add(world->notes, NOTE_NOT_MODELLED, (struct origin){0}, 1,
                  "a kubelet's refusal: pods whose template's nodeName is %s run here, and would "
                  "fail for lack of room",
                  node->meta.name);
}
