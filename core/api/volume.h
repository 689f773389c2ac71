/* Storage: persistent volumes, their claims and classes, and the attach limits of nodes. */
#ifndef SCHEDSIM_CORE_API_VOLUME_H
#define SCHEDSIM_CORE_API_VOLUME_H

#include "core/api/node.h"
#include "core/api/pod.h"
#include "core/api/store.h"

/* A set of access modes is a mask of these. */
enum access_mode {
    ACCESS_READ_WRITE_ONCE = 1 << 0,
    ACCESS_READ_ONLY_MANY = 1 << 1,
    ACCESS_READ_WRITE_MANY = 1 << 2,
    ACCESS_READ_WRITE_ONCE_POD = 1 << 3,
};

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* What a claim asks for. Templates of claims are interned in this form. */
struct claim_spec {
    struct selector selector; /* of volumes; empty for any */
    int64_t size_bytes;
    symbol class;            /* SYMBOL_EMPTY for none; SYMBOL_ABSENT to be given the default */
    symbol attributes_class; /* SYMBOL_EMPTY for none */
    uint16_t access_modes;
    bool block;
    bool unused[5];
};

struct attach_limit {
    symbol driver;
    int32_t count;
};

#pragma GCC diagnostic pop

struct claim {
    struct object meta;
    struct catalog *catalog; /* set once it holds a transient name */
    struct claim_spec spec;
    symbol volume;        /* spec.volumeName, or SYMBOL_EMPTY */
    symbol selected_node; /* where the scheduler wants it provisioned, or SYMBOL_EMPTY */
    struct owner owner;
    uint64_t owner_uid; /* of the pod that an ephemeral claim was made for; 0 if it was read */
    bool bind_completed;
    bool lost; /* its volume is gone */
    bool terminating;
};

DEFINE_DOWNCASTS(claim, kind == KIND_CLAIM)

struct volume {
    struct object meta;
    struct catalog *catalog; /* set once it holds a transient name */
    struct labels labels;
    struct node_terms node_affinity;
    int64_t capacity_bytes;
    symbol class;            /* SYMBOL_EMPTY for none */
    symbol attributes_class; /* SYMBOL_EMPTY for none */
    symbol driver;           /* SYMBOL_EMPTY unless it is a CSI volume */
    symbol handle;
    symbol claim_namespace;
    symbol claim_name; /* spec.claimRef, or SYMBOL_EMPTY */
    uint16_t access_modes;
    bool block;
    bool released; /* or failed */
    bool terminating;
    bool deleted_with_claim; /* the reclaim policy Delete */
};

DEFINE_DOWNCASTS(volume, kind == KIND_VOLUME)

struct storage_class {
    struct object meta;
    struct node_terms allowed_topologies;
    symbol provisioner;
    symbol topology_key; /* the node label that its volumes are tied to, or SYMBOL_EMPTY */
    bool provisions;     /* false for kubernetes.io/no-provisioner */
    bool waits_for_consumer;
    bool retains_volumes;
    bool is_default;
};

DEFINE_DOWNCASTS(storage_class, kind == KIND_STORAGE_CLASS)

struct csi_node {
    struct object meta;
    SLICE(struct attach_limit) limits;
    symbol migrated_plugins; /* the annotation's text */
};

DEFINE_DOWNCASTS(csi_node, kind == KIND_CSI_NODE)

struct csi_driver {
    struct object meta;
    bool attaches; /* attachRequired */
};

DEFINE_DOWNCASTS(csi_driver, kind == KIND_CSI_DRIVER)

static inline bool claim_is_bound(const struct claim *claim)
{
    return claim->volume != SYMBOL_EMPTY && claim->bind_completed;
}

static inline bool pod_volume_is_claim(const struct pod_volume *volume)
{
    return volume->source == VOLUME_CLAIM || volume->source == VOLUME_EPHEMERAL_CLAIM;
}

static inline bool volume_is_withdrawn(const struct volume *volume)
{
    return volume->released || volume->terminating;
}

/* Upstream matches a volume against the labels alone, so its matchFields exclude no node. */
static inline bool volume_reaches(const struct catalog *catalog, const struct volume *volume,
                                  const struct node *node)
{
    return node_terms_match(catalog, volume->node_affinity, SYMBOL_ABSENT, node->labels);
}

/* What must agree even if the volume is reserved for the claim. */
static inline bool volume_is_of_sort(const struct volume *volume, const struct claim_spec *spec)
{
    return volume->block == spec->block && volume->attributes_class == spec->attributes_class;
}

/* Whether it is of the right class, size and modes. The claim's selector is not looked at. */
static inline bool volume_satisfies(const struct volume *volume, const struct claim_spec *spec)
{
    return volume->class == (spec->class == SYMBOL_ABSENT ? SYMBOL_EMPTY : spec->class) &&
           volume->capacity_bytes >= spec->size_bytes && volume_is_of_sort(volume, spec) &&
           !(spec->access_modes & ~volume->access_modes);
}

/* Each is NULL if there is none; the name may be SYMBOL_EMPTY or SYMBOL_ABSENT. */
const struct claim *store_get_claim(const struct store *store, const struct catalog *catalog,
                                    symbol namespace, symbol name);
const struct volume *store_get_volume(const struct store *store, const struct catalog *catalog,
                                      symbol name);
const struct storage_class *store_get_storage_class(const struct store *store,
                                                    const struct catalog *catalog, symbol name);

/* For objects that are still being edited. The names that these set are transient. */
void claim_set_volume(struct catalog *catalog, struct claim *claim, const struct volume *volume);
void volume_set_claim(struct catalog *catalog, struct volume *volume, const struct claim *claim);
void volume_set_handle(struct catalog *catalog, struct volume *volume, const char *handle);
void claim_count_references(const void *object, int change);
void volume_count_references(const void *object, int change);

/* Whether the volume's claimRef names the claim. */
bool volume_is_reserved_for(const struct catalog *catalog, const struct volume *volume,
                            const struct claim *claim);
/* An editable copy of the volume whose claimRef names the claim. */
struct volume *volume_reserve_for(struct catalog *catalog, const struct volume *volume,
                                  const struct claim *claim);
/* Whether the claim is the one that was made for the pod's ephemeral volume. */
bool claim_is_owned_by(const struct catalog *catalog, const struct claim *claim,
                       const struct pod *pod);
/* Whether the shape mounts the claim: by name, or if `ephemeral_too` as an ephemeral volume. */
bool shape_mounts_claim(const struct catalog *catalog, const struct pod_shape *shape,
                        const struct claim *claim, bool ephemeral_too);

#endif
