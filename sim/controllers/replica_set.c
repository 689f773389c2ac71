/* A ReplicaSet or a ReplicationController: a pod is replaced as soon as it is terminating. */
#include "sim/controllers/pod_control.h"

static void sync_replicas(struct family *family)
{
    int32_t missing = family->workload->replicas - family->counts.active;
    struct pod_shape draft;

    if (missing < 0)
        pod_control_delete_excess(family, -missing);
    if (missing <= 0 || !pod_control_draft(family, (struct labels){0}, &draft))
        return;
    while (missing-- && pod_control_generate(family, family->workload->meta.name, &draft))
        continue;
}

const struct controller replica_set_controller = {.sync = sync_replicas};
