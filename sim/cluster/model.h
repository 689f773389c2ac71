/* The scenario's `model` section: which parts of the cluster run, and how long they take. */
#ifndef SCHEDSIM_SIM_CLUSTER_MODEL_H
#define SCHEDSIM_SIM_CLUSTER_MODEL_H

#include "core/base/token_bucket.h"
#include "sim/values/value.h"

struct model {
    bool kubelet;
    bool controllers;
    bool launches_no_nodes; /* for pending pods; no key sets it, but a question about room does */
    bool queues_never_preempt; /* the same */
    bool keeps_nodes; /* no autoscaler removes one; questions set it, as about this cluster */
    bool shortcuts;   /* see `takes_shortcuts` in catalog.h */
    bool replaces_unknown_owners;      /* as a ReplicaSet would */
    bool resubmits_ownerless;          /* after a preemption or an eviction */
    bool tolerates_extended_resources; /* the admission plugin; a dump can turn it on */
    int64_t startup_ns;                /* from a pod's start to Ready, unless the pod has its own */
    int64_t shutdown_ns;               /* to exit once told to; NEVER uses the whole grace period */
    int64_t controller_ns;             /* from a change to a controller's answer */
    struct token_bucket controller_limiter; /* each controller starts with a copy */
    int64_t provisioning_ns;                /* to create a volume for a claim */
    int64_t node_grace_ns; /* from a node's failure until it is marked unreachable */
};

/* `section` may be NULL. */
bool model_read(const struct value *section, struct model *model, struct error *error);

#endif
