/*
 * The node-local plugins by their definitions, in upstream's integer arithmetic: every answer is
 * summed afresh from the node and its pods. The fast paths are tested against it.
 */
#ifndef SCHEDSIM_TESTS_SUPPORT_NODE_MODEL_H
#define SCHEDSIM_TESTS_SUPPORT_NODE_MODEL_H

#include "core/framework/plugin.h"

struct node_model {
    const struct plugin *plugin;
    /* Either may be NULL. */
    verdict (*filter)(const struct handle *handle, const struct pod_shape *shape,
                      const struct node_info *info);
    int64_t (*score)(const struct handle *handle, const struct pod_shape *shape,
                     const struct node_info *info);
    enum { SCALED_ALREADY, SCALED_TO_HIGHEST, SCALED_AND_REVERSED } scaling;
};

enum { NODE_MODEL_COUNT = 7 };

extern const struct node_model node_models[NODE_MODEL_COUNT];

#endif
