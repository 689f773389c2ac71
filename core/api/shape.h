/*
 * A shape is all that pods which are alike have in common: the spec, namespace, labels and owner,
 * reduced to what scheduling needs. Shapes are interned and counted, so alike pods point to the
 * same one, and it goes with its last pod. Each list in it is interned on its own: a cache keyed
 * by one list's address serves every shape that has that list.
 */
#ifndef SCHEDSIM_CORE_API_SHAPE_H
#define SCHEDSIM_CORE_API_SHAPE_H

#include "core/api/labels.h"
#include "core/api/object.h"
#include "core/api/resources.h"
#include "core/api/taints.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

struct preferred_node_term {
    int64_t weight;
    struct node_term term;
};

struct node_affinity {
    struct node_terms required;
    SLICE(struct preferred_node_term) preferred;
};

struct host_port {
    symbol address;  /* SYMBOL_ANY_ADDRESS if none is written */
    symbol protocol; /* SYMBOL_TCP if none is written */
    int32_t port;
};

struct pod_term {
    struct selector selector;  /* matchLabelKeys and mismatchLabelKeys are merged in */
    struct symbols namespaces; /* the pod's own, if the term has no namespaces and no selector */
    struct selector namespace_selector; /* selector_of_nothing() if there is none */
    symbol topology_key;
    int32_t weight; /* 0 in a required term */
};

struct pod_terms {
    SLICE_OF(struct pod_term);
};

struct pod_affinity {
    struct pod_terms required;
    struct pod_terms preferred;
};

struct spread_constraint {
    struct selector selector; /* matchLabelKeys are merged in */
    symbol topology_key;
    int32_t max_skew;
    int32_t min_domains; /* 1 if none is written */
    bool hard;           /* DoNotSchedule */
    bool honors_node_affinity;
    bool honors_taints;
    bool unused;
};

struct spread_constraints {
    SLICE_OF(struct spread_constraint);
};

enum volume_source {
    VOLUME_CLAIM,
    VOLUME_EPHEMERAL_CLAIM,
    VOLUME_GCE_DISK,
    VOLUME_AWS_DISK,
    VOLUME_ISCSI,
    VOLUME_RBD,
};

/* A volume that bears on scheduling. */
struct pod_volume {
    enum volume_source source;
    symbol name; /* of the claim, or the disk's identity */
    uint32_t read_only;
    /* Of an ephemeral volume. Admission sets `name` to <pod name>-<template_name>. */
    symbol template_name;
    const struct claim_spec *template;
};

/* An item of spec.resourceClaims. It has either a claim or a template; the other is SYMBOL_EMPTY.
 */
struct pod_claim {
    symbol name;
    symbol claim;
    symbol template;
};

enum shape_flag {
    SHAPE_PRIORITY_WRITTEN = 1 << 0, /* spec.priority, which wins over the class */
    SHAPE_NEVER_PREEMPTS = 1 << 1,
    SHAPE_OVERHEAD_INCLUDED = 1 << 2, /* the requests hold spec.overhead already */
    SHAPE_USES_EMPTY_DIR = 1 << 3,
    SHAPE_MIRROR = 1 << 4,
    SHAPE_HOST_NETWORK = 1 << 5,
    /* These two need a node that declares them; see `node_features` in node.h. */
    SHAPE_RESTARTS_ALL_CONTAINERS = 1 << 12,
    SHAPE_HOST_NETWORK_WITHOUT_HOST_USERS = 1 << 13,
    SHAPE_HAS_FINALIZER = 1 << 14, /* one that no simulated controller removes */
    SHAPE_ADMITTED = 1 << 15,      /* a copy of such a pod is not put through admission again */
};

struct pod_shape {
    symbol namespace;
    symbol scheduler_name;
    struct labels labels;
    struct owner owner;

    int32_t priority;
    symbol priority_class;
    symbol runtime_class;
    symbol group;   /* the PodGroup's name, or SYMBOL_EMPTY */
    uint32_t flags; /* of enum shape_flag */
    uint32_t gate_count;

    struct resources requests; /* sidecars, pod-level requests and overhead included */
    /* What NodeResourcesFit scores for the incoming pod: stand-ins, and no pod-level requests. */
    struct resources scored_requests;
    /* What it scores for a placed pod: stand-ins, and pod-level requests. */
    int64_t placed_cpu_milli;
    int64_t placed_memory_bytes;
    int64_t gpu_share_milli; /* thousandths of one card, for a pod that shares it */

    struct labels node_selector;
    struct node_affinity node_affinity;
    struct tolerations tolerations;
    SLICE(struct host_port) host_ports;
    struct symbols images;        /* one for each container and init container, with a tag */
    struct symbols volume_images; /* likewise, for each image volume */
    struct pod_affinity affinity;
    struct pod_affinity anti_affinity;
    struct spread_constraints spread;
    SLICE(struct pod_volume) volumes; /* it and its names may be transient */
    SLICE(struct pod_claim) resource_claims;

    int64_t grace_ns;
    int64_t startup_ns;        /* from start to Ready; negative for the model's default */
    int64_t do_not_disrupt_ns; /* how long after its start Karpenter spares it: 0 to NEVER */
};

#pragma GCC diagnostic pop

/* A shape to fill in: that of a pod whose spec says nothing. */
struct pod_shape shape_draft(symbol namespace);
/* Sets the requests of a draft, and their scored forms, as one container stating them would. */
void shape_set_requests(struct pod_shape *draft, struct resources requests);
/* Sets volumes that name one pod's own claims. The list goes with the last shape that has it. */
void shape_set_own_volumes(struct catalog *catalog, struct pod_shape *draft,
                           const struct pod_volume *volumes, size_t count);

/* The one shape equal to `draft`, with a reference for the caller. */
const struct pod_shape *shape_intern(struct catalog *catalog, const struct pod_shape *draft);
/* Both accept NULL, and otherwise need an interned shape. */
const struct pod_shape *shape_retain(const struct pod_shape *shape);
void shape_release(const struct pod_shape *shape);
/* The one that an interned shape is in. */
struct catalog *shape_catalog(const struct pod_shape *shape);

static inline void shape_count_reference(const struct pod_shape *shape, int change)
{
    if (change > 0)
        shape_retain(shape);
    else
        shape_release(shape);
}

#endif
