/* What the files of the API server share. Everyone else uses api_server.h. */
#ifndef SCHEDSIM_SIM_CLUSTER_API_API_STATE_H
#define SCHEDSIM_SIM_CLUSTER_API_API_STATE_H

#include "sim/cluster/api/api_server.h"
#include "sim/cluster/api/selector_index.h"

struct subscription {
    subscriber_fn *notify;
    void *context;
};

struct node_slot {
    const struct node *node; /* NULL while there is none of this name */
    struct list pods;
};

enum namespace_state { NAMESPACE_ABSENT, NAMESPACE_IMPLIED, NAMESPACE_WRITTEN };

struct api_server {
    struct world *world;
    struct store store; /* a pod's attachment is its pod_entry */
    struct admission *admission;
    struct holds *holds;
    uint64_t last_uid;
    VECTOR(struct node_slot) nodes; /* by symbol */
    VECTOR(uint8_t) namespaces;     /* an enum namespace_state, by symbol */
    struct selector_index budgets;  /* of store entries */
    VECTOR(struct subscription) subscriptions[KIND_LIMIT];
    placement_fn *on_placement;
    void *placement_context;
    creation_fn *on_creation;
    void *creation_context;
    bool publishing;
};

/* The entry with this object's name, whatever its UID; or NULL. */
struct store_entry *api_find(const struct api_server *api, const void *object);
/* Makes `next` the entry's object, without admission, and takes over the reference. */
void api_commit(struct api_server *api, struct store_entry *stored, void *next, bool loaded);
void api_erase(struct api_server *api, struct store_entry *stored);
void api_delete_pod(struct api_server *api, struct pod_entry *entry, enum disruption reason,
                    int64_t grace_ns);

#endif
