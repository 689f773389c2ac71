/* Whether some nodes could go, and what would have to be launched for their pods. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KARPENTER_CONSOLIDATION_H
#define SCHEDSIM_SIM_CONTROLLERS_KARPENTER_CONSOLIDATION_H

#include "sim/controllers/karpenter/packing.h"

enum objection {
    OBJECTION_NONE,
    OBJECTION_SETBACK,
    OBJECTION_NOT_CHEAPER,
    OBJECTION_SPOT,       /* spot for spot is off, or has too few types to choose from */
    OBJECTION_UNBALANCED, /* it saves too little for what it disrupts */
};

struct launch_order {
    struct fleet_pool *pool;
    const struct launch_option *option; /* it lasts until the next plan */
    struct fleet_node *launched;        /* for its user */
};

struct move {
    const struct pod *pod;
    struct fleet_node *node; /* NULL for a new one: */
    size_t launch;
};

struct trial {
    enum objection objection;
    enum setback setback;
    const struct pod *pod; /* that met the setback */
    VECTOR(struct launch_order) launches;
    VECTOR(struct move) moves;
};

void trial_free(struct trial *trial);

/*
 * Both need a survey of the candidates, and overwrite `trial`. They return whether nothing speaks
 * against it. Consolidation may launch one node, which must be cheaper; drift any, at any price.
 */
bool try_consolidation(struct fleet *fleet, const struct destinations *destinations,
                       const struct fleet_nodes *nodes, struct trial *trial);
bool try_replacement(struct fleet *fleet, const struct destinations *destinations,
                     const struct fleet_nodes *nodes, struct trial *trial);

/* A quick test that spares a trial: whether their largest pods are too many for any room there is.
 */
bool is_hopeless(const struct fleet *fleet, const struct destinations *destinations,
                 const struct fleet_nodes *nodes);

/* Of a sum of prices: what counts as strictly less, whatever the rounding. */
static inline double just_below(double price)
{
    return price * (1 - 0x1p-30);
}

#endif
