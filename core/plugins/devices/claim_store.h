/* What one pod wants of devices: its claims, and the extended resources that classes answer for. */
#ifndef SCHEDSIM_CORE_PLUGINS_DEVICES_CLAIM_STORE_H
#define SCHEDSIM_CORE_PLUGINS_DEVICES_CLAIM_STORE_H

#include "core/plugins/devices/allocator.h"

/* Set the allocator's first two fields, and zero the rest. */
struct claim_store {
    struct allocator allocator;
    const struct pod *pod;
    VECTOR(const struct resource_claim *) claims; /* in the pod's order, without repeats */
    bool has_extended_resources;
};

/*
 * Takes the pod in hand, until a claim next changes. False if one of its claims cannot be used as
 * yet; the cause is then appended to `message`, unless that is NULL.
 */
bool claim_store_find(struct claim_store *store, const struct pod *pod, struct text *message);
/* Whether the claims that lack devices can be put to the allocator. */
bool claim_store_check(const struct claim_store *store, struct text *message);
/* Runs the allocator for those, and for the extended resources that the node does not have. */
enum allocation_outcome claim_store_allocate(struct claim_store *store, const struct node *node);
/* Pods with equal keys fare alike in `claim_store_allocate`. */
struct memo_key claim_store_key(const struct claim_store *store);
void claim_store_free(struct claim_store *store);

static inline bool claim_store_is_empty(const struct claim_store *store)
{
    return !store->claims.count && !store->has_extended_resources;
}

#endif
