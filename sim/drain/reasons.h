/* Why a node was not drained, in words, at the end of a run or at any time in it. */
#ifndef SCHEDSIM_SIM_DRAIN_REASONS_H
#define SCHEDSIM_SIM_DRAIN_REASONS_H

#include "sim/drain/drain.h"

/* What the reasons of all drains share, so that each costs what it says. */
struct drain_reasons {
    struct map spenders;   /* by the UID of a budget that holds a drain */
    struct map first_open; /* by rollout: the drain that its later ones wait for */
};

struct drain_reason {
    struct text text;     /* empty if there is none to give */
    uint64_t pending_uid; /* of a pod without a node that has spent a budget in the way; or 0 */
};

struct drain_reasons drain_reasons_find(const struct drains *drains);
void drain_reasons_free(struct drain_reasons *reasons);
/* The caller frees the text. */
struct drain_reason drain_reason_of(const struct drain_reasons *reasons, const struct drain *drain);
/* The part that one pod of its node has in that; the text is empty if it has none. */
struct drain_reason drain_reason_for_pod(const struct drain_reasons *reasons,
                                         const struct drain *drain, const struct pod_entry *entry);
/* Appends a clause on a terminating pod, and on what keeps it, if that is known. */
void describe_lingering_pod(struct text *text, const struct world *world,
                            const struct pod_entry *entry);
/* Appends the names of the budgets that select the pod. */
void describe_budgets_of(struct text *text, const struct world *world, const struct pod *pod);

#endif
