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
    uint16_t declared_features; /* the flags of those `node_features` that it has */
    struct labels labels;
    struct taints taints;
    struct resources allocatable;
    int64_t pod_limit;
    struct labels conditions; /* type to status */
    SLICE(struct node_image) images;
    uint64_t annotations; /* a digest, to notice changes without keeping the text */
};

DEFINE_DOWNCASTS(node, kind == KIND_NODE)

/* The items of status.declaredFeatures that a pod can need, with the flag of such a pod. */
struct node_feature {
    const char *name;
    enum shape_flag flag;
};

extern const struct node_feature node_features[2];

struct node *node_new(struct catalog *catalog, const char *name);

/* Whether it has the taint by which an administrator vouches that it is shut down. */
bool node_is_out_of_service(const struct catalog *catalog, const struct node *node);
/* Whether its kubelet has fallen silent. False for NULL. */
bool node_is_unreachable(const struct node *node);

/* Whether the node meets the shape's nodeSelector and required node affinity. */
bool node_is_selected_by(const struct catalog *catalog, const struct node *node,
                         const struct pod_shape *shape);

#endif
