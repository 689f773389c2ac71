/* The what-ifs of the search for spare nodes: in each, a set of nodes is deleted all at once. */
#ifndef SCHEDSIM_SIM_QUESTIONS_CAPACITY_REMOVAL_H
#define SCHEDSIM_SIM_QUESTIONS_CAPACITY_REMOVAL_H

#include "sim/questions/capacity/capacity.h"

struct removal_try {
    size_t count;          /* of the nodes that go, beyond those that are known to be spare */
    const char *objection; /* empty if there is none; NULL until it is played */
    /* If rules alone stood in the way, and not room: those whose pods they leave nowhere. */
    VECTOR(struct kept_node) culprits;
};

struct removal {
    struct live_cluster *cluster;
    struct spare_nodes *spare; /* its `removable` nodes are those that go */
    /* It plays one order, gives up once many pods fit nowhere, and may blame too many nodes. */
    bool is_hasty;

    struct health_census before;
    struct check_outcomes losses; /* of `spare->lose`, with every node */
    struct map tolerated;         /* the worst problem among those, by workload and type */

    size_t first_new; /* among the `removable` nodes */
    struct removal_try *tries;
};

/* Takes stock of the cluster as it is. Set the first three fields, and free it also after an error.
 */
bool removal_prepare(struct removal *removal, struct error *error);
/*
 * Plays the tries side by side. The `removable` nodes before `first_new` have been tried and could
 * go, and each try adds its count of the others.
 */
void removal_play(struct removal *removal, size_t first_new, struct removal_try *tries,
                  size_t count, struct error *error);
void removal_free(struct removal *removal);

#endif
