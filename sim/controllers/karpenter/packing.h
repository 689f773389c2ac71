/*
 * A plan for some pods, the largest first: on the first node that takes each, else on the claim
 * with the fewest pods, else on a new claim of the first pool that suits it.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_PACKING_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_PACKING_H

#include "sim/controllers/karpenter/node_claim.h"

struct destination {
    double room[LOAD_RESOURCES]; /* when it was listed; plans only take from that */
    struct fleet_node *node;
};

struct destinations {
    VECTOR_OF(struct destination);
};

/* The nodes that run, by name, and then those that boot. They last until the cluster changes. */
void destinations_list(struct fleet *fleet, bool only_settled, struct destinations *destinations);

struct seat {
    const struct pod *pod;
    struct fleet_node *node; /* one of these two */
    struct node_claim *claim;
};

/* Why a trial was given up. */
enum setback {
    SETBACK_NONE,
    SETBACK_NO_PLACE,
    SETBACK_BOOTING_NODE, /* a pod would go to one */
    SETBACK_SECOND_CLAIM,
    SETBACK_PRICE,
};

struct packing {
    /* Set by its user, who zeroes the rest. */
    struct fleet *fleet;
    const struct destinations *destinations;
    /* For a trial, which ends at the first setback: the nodes that would go, whose pods these are.
     */
    const struct fleet_nodes *leaving;
    double price_limit; /* if above 0, there may be one claim, and it must be cheaper */

    VECTOR(struct seat) seats;
    VECTOR(struct node_claim *) claims; /* in order of opening */
    enum setback setback;
    const struct pod *setback_pod;

    VECTOR(struct node_claim *) by_load;
    struct pod_list lifted; /* off the leaving nodes */
};

/* Imagines each seated pod in its place. */
void packing_run(struct packing *packing, const struct pod_list *pods);
/* Takes the claims out of the snapshot. After a trial, that is as it was before. */
void packing_free(struct packing *packing);

#endif
