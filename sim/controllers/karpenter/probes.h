/*
 * A pod as Karpenter sees it. It takes preferences for requirements, and gives them up one at a
 * time until the pod has a place. Each step is a probe: a waiting pod to put to the filters.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_PROBES_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_PROBES_H

#include "sim/controllers/karpenter/options.h"

struct probe {
    const struct pod *pod;
    unsigned barring_effects; /* of a pool's taints */
    struct key_list keys;     /* the labels that its place depends on, beyond its selectors */
    bool only_loses_room;     /* a node that refuses it goes on to, whatever is placed meanwhile */
    size_t passed_nodes;      /* in the plan at hand, if so */
};

/* The pods of one shape. */
struct kin {
    const struct pod_shape *shape; /* retained */
    VECTOR(struct probe) probes;   /* the strictest first */
    bool minds_other_pods;
    uint64_t packing; /* to which `passed_nodes` and the next two belong */
    enum { LIFTING_UNKNOWN, LIFTING_NEEDED, LIFTING_NEEDLESS } lifting; /* off their nodes */
    size_t refused_at; /* one more than the pods that were seated when one of it found no place */
};

/* It lasts until one of the next two is called. A new one may call for `options_refresh`. */
struct kin *kin_of(struct fleet *fleet, const struct pod *pod);
/* Whether the place of one of the first may depend on where one of the second is. */
bool kin_counts(const struct kin *kin, const struct kin *other);
/* Between plans: forgets them if they are too many, or the catalogue has changed. */
void kins_trim(struct fleet *fleet);
void kins_forget(struct fleet *fleet);

#endif
