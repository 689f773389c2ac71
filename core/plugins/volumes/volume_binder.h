/*
 * The work behind VolumeBinding: plans how a pod's claims would be met on a node, assumes the plan
 * for the node that is chosen, and sees it through the API server and the volume controller.
 */
#ifndef SCHEDSIM_CORE_PLUGINS_VOLUMES_VOLUME_BINDER_H
#define SCHEDSIM_CORE_PLUGINS_VOLUMES_VOLUME_BINDER_H

#include "core/cache/indexes/volume_index.h"
#include "core/cache/node_memo.h"
#include "core/framework/plugin.h"

/* A claim that waits for its first consumer. */
struct open_claim {
    const struct claim *claim;
    const struct storage_class *class;
    const struct volume *reserved; /* the volume that names it already, or NULL */
    const struct volume *volume;   /* in the latest plan; NULL to provision one */
};

struct volume_binder {
    const struct handle *handle;
    struct volume_index volumes;
    struct map assumed;      /* by UID: edited volumes and claims that the watch has yet to show */
    struct map reservations; /* by the pod's UID */
    /* For each node, the number of an unclaimed volume there that meets `offered_spec`; or 0. */
    struct node_memo *offers;
    struct claim_spec offered_spec;

    /* Of the pod that was last looked at. */
    struct volume_list bound;       /* NULL for a volume that does not exist */
    VECTOR(struct open_claim) open; /* smallest first */
    bool has_unbound_immediate;
    struct volume_list taken; /* scratch */
};

void volume_binder_init(struct volume_binder *binder, const struct handle *handle);
void volume_binder_free(struct volume_binder *binder);

/* Sorts the pod's claims into bound and open ones. Those that do not exist are left out. */
void volume_binder_look_at(struct volume_binder *binder, const struct pod *pod);
/* Finds a volume or a provisioner on the node for each open claim, if it can. */
bool volume_binder_plan(struct volume_binder *binder, const struct node *node);
/* Whether that plan would succeed on the slot. `offers` is what the first of the two returns. */
struct memo_row volume_binder_offers(struct volume_binder *binder);
bool volume_binder_can_plan(struct volume_binder *binder, struct memo_row offers, node_slot slot);

/* These are a plugin's reserve, unreserve and pre_bind. */
enum status volume_binder_reserve(void *self, const struct pod *pod, struct text *message);
void volume_binder_unreserve(void *self, const struct pod *pod);
enum status volume_binder_pre_bind(void *self, const struct pod *pod, int64_t *retry_ns,
                                   struct text *message);

#endif
