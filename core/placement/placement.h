/*
 * Where would this pod fit, and if nowhere, why? The answers come from a profile's real filters, on
 * the scheduler's own cache or on a snapshot with imagined nodes. Asking changes nothing.
 */
#ifndef SCHEDSIM_CORE_PLACEMENT_PLACEMENT_H
#define SCHEDSIM_CORE_PLACEMENT_PLACEMENT_H

#include "core/framework/attempt.h"

struct placement {
    const struct profile_list *profiles;
    struct attempt attempt; /* of the pod in hand; set its cache and nominator, and zero the rest */
};

/*
 * Takes a waiting pod in hand, for the questions below, until the cache next changes. False if no
 * profile serves it, which leaves `attempt.profile` NULL, or if PreFilter rejects it.
 */
bool placement_begin(struct placement *placement, const struct pod *pod);
void placement_free(struct placement *placement);

/* The nodes that PreFilter leaves to be looked at. */
const struct slot_list *placement_nodes(struct placement *placement);
bool placement_fits_on(struct placement *placement, node_slot slot);
/* Whether the node's own properties and pods are enough to refuse the pod. */
bool placement_refuses_by_node_alone(struct placement *placement, node_slot slot);

/*
 * Replaces `refusals` with all that stands in the way on one node: the scheduler stops at the first
 * filter that fails, and this does not. With `words`, each appends its clause and a NUL there.
 */
void placement_refusals(struct placement *placement, node_slot slot, struct refusal_list *refusals,
                        struct text *words);
/*
 * Takes every pod of lower priority off the node (`delta` -1), as preemption first does. The caller
 * puts them back (1) with the same list, which starts empty.
 */
void placement_try_without_lower(struct placement *placement, node_slot slot,
                                 struct pod_list *lower, int delta);

#endif
