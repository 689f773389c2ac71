/* A node. */
#ifndef SCHEDSIM_CORE_API_NODE_H
#define SCHEDSIM_CORE_API_NODE_H

#include "core/api/shape.h"

struct node_image {
    symbol name; /* an image with several names has an entry for each */
    uint32_t unused;
    int64_t size_bytes;
};

struct node {
    struct object meta;
    symbol name; /* meta.name, as pods refer to it */
    bool unschedulable;
    struct labels labels;
    struct taints taints;
    struct resources allocatable;
    int64_t pod_limit;
    struct labels conditions; /* type to status */
    SLICE(struct node_image) images;
    uint64_t annotations; /* a digest, to notice changes without keeping the text */
};

DEFINE_DOWNCASTS(node, kind == KIND_NODE)

struct node *node_new(struct catalog *catalog, const char *name);

/* Whether it has the taint by which an administrator vouches that it is shut down. */
bool node_is_out_of_service(const struct catalog *catalog, const struct node *node);

/* Whether the node meets the shape's nodeSelector and required node affinity. */
bool node_is_selected_by(const struct catalog *catalog, const struct node *node,
                         const struct pod_shape *shape);

#endif
