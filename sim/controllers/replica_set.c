/* A ReplicaSet or a ReplicationController: a pod is replaced as soon as it is terminating. */
#include "sim/controllers/pod_control.h"

static void sync_replicas(struct family *family)
{
    int32_t missing = family->workload->replicas - family->counts.active;

    if (missing < 0)
        scale_down(family, -missing);
    else
        pod_control_scale_up(family, (struct labels){0}, missing);
}

const struct controller replica_set_controller = {.sync = sync_replicas};
