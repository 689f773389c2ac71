/*
 * PodTopologySpread and InterPodAffinity by their definitions: every answer is counted afresh from
 * all the nodes and pods in the cache. The plugins' indexes are tested against it.
 */
#ifndef SCHEDSIM_TESTS_SUPPORT_TOPOLOGY_MODEL_H
#define SCHEDSIM_TESTS_SUPPORT_TOPOLOGY_MODEL_H

#include "core/framework/plugin.h"

struct model_change {
    const struct pod *pod;
    int delta;
};

/* The pods that a trial has put on a node, or taken off it. The cache does not show them. */
struct model_trial {
    VECTOR_OF(struct model_change);
};

struct topology_model {
    const struct plugin *plugin;
    verdict (*filter)(const struct handle *handle, const struct pod_shape *shape, node_slot slot,
                      const struct model_trial *trial);
    /* Returns false, with all scores 0, if the plugin has nothing to say. */
    bool (*score)(const struct handle *handle, const struct pod_shape *shape,
                  const struct slot_list *slots, int32_t *scores);
};

extern const struct topology_model spread_model;
extern const struct topology_model affinity_model;

#endif
