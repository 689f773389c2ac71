/*
 * The attach/detach controller, for the kubelets. A CSI volume that one node alone may use stays
 * attached there until its last pod on that node has ended, and a pod elsewhere cannot start
 * before.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_VOLUMES_ATTACH_DETACH_H
#define SCHEDSIM_SIM_CLUSTER_VOLUMES_ATTACH_DETACH_H

#include "sim/cluster/api/api_server.h"

struct attacher {
    /* Set by the owner, who zeroes the rest. */
    struct world *world;
    /* A pod that had to wait may start. */
    void (*attached)(struct pod_entry *entry);

    struct map by_volume;
    struct map by_pod;   /* the attachments that each pod uses, by its UID */
    struct list mounted; /* those without pods, on nodes whose kubelet has not let go */
};

/* Whether a pod that is being placed can have its volumes at once. */
bool attacher_can_serve(const struct attacher *attacher, const struct pod *pod);
/*
 * A pod has its node. Returns whether it has its volumes; if not, `attached` follows, and until
 * then `entry->kubelet.awaited_volume` names the one that it waits for.
 */
bool attacher_add_pod(struct attacher *attacher, struct pod_entry *entry);
/* The pod has ended or gone. Unless its kubelet has `unmounted` them, its volumes stay for a while.
 */
void attacher_remove_pod(struct attacher *attacher, const struct pod *pod, bool unmounted);
/* The node's kubelet is back, or the node is declared out of service. */
void attacher_free_node(struct attacher *attacher, symbol node);
void attacher_free(struct attacher *attacher);

#endif
