#include "core/api/node.h"

#include <string.h>

const struct node_feature node_features[] = {
    {"RestartAllContainersOnContainerExits", SHAPE_RESTARTS_ALL_CONTAINERS},
    {"UserNamespacesHostNetworkSupport", SHAPE_HOST_NETWORK_WITHOUT_HOST_USERS},
};

struct node *node_new(struct catalog *catalog, const char *name)
{
    struct node *node = object_new(KIND_NODE, sizeof *node, SYMBOL_EMPTY, name);

    node->name = symbol_intern(catalog, name);
    return node;
}

bool node_is_selected_by(const struct catalog *catalog, const struct node *node,
                         const struct pod_shape *shape)
{
    return labels_include(node->labels, shape->node_selector) &&
           node_terms_match(catalog, shape->node_affinity.required, node->name, node->labels);
}

bool node_is_out_of_service(const struct catalog *catalog, const struct node *node)
{
    FOR_EACH (taint, node->taints) {
        if (strcmp(symbol_text(catalog, taint->key), "node.kubernetes.io/out-of-service") == 0)
            return true;
    }
    return false;
}

bool node_is_unreachable(const struct node *node)
{
    return node && labels_get(node->conditions, SYMBOL_READY) == SYMBOL_UNKNOWN;
}
