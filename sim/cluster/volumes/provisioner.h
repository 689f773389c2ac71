/* Stands in for every CSI driver: makes the volume that a claim asks of its class. */
#ifndef SCHEDSIM_SIM_CLUSTER_VOLUMES_PROVISIONER_H
#define SCHEDSIM_SIM_CLUSTER_VOLUMES_PROVISIONER_H

#include "core/api/volume.h"
#include "core/base/random.h"
#include "sim/cluster/api/api_server.h"

struct provisioner {
    struct world *world;
    struct random random;
    VECTOR(const struct node *) nodes; /* not retained: valid while `nodes_revision` is current */
    uint64_t nodes_revision;
};

void provisioner_init(struct provisioner *provisioner, struct world *world);
void provisioner_free(struct provisioner *provisioner);

/* A new volume, reserved for the claim. NULL if the claim's selected node is gone. */
struct volume *provision_volume(struct provisioner *provisioner, const struct claim *claim,
                                const struct storage_class *class);

#endif
