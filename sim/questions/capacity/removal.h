/* One what-if of the search for spare nodes: a set of nodes is deleted, all at once. */
#ifndef SCHEDSIM_SIM_QUESTIONS_CAPACITY_REMOVAL_H
#define SCHEDSIM_SIM_QUESTIONS_CAPACITY_REMOVAL_H

#include "sim/questions/capacity/capacity.h"

struct removal {
    struct live_cluster *cluster;
    struct spare_nodes *spare; /* its `removable` nodes are those that go */
    bool gives_up_early;       /* once many pods fit nowhere, which preemption might yet mend */

    struct health_census before;
    struct check_outcomes losses; /* of `spare->lose`, with every node */
    struct map tolerated;         /* the worst problem among those, by workload and type */

    /* Of the last try. */
    size_t first_new;
    const char *objection; /* empty if there is none */
    /* If rules alone stood in the way, and not room: new nodes whose pods they leave nowhere. */
    VECTOR(struct kept_node) culprits;
};

/* Takes stock of the cluster as it is. Set the first three fields, and free it also after an error.
 */
bool removal_prepare(struct removal *removal, struct error *error);
/* The nodes before `first_new` have been tried, and could go. */
bool removal_try(struct removal *removal, size_t first_new, struct error *error);
void removal_free(struct removal *removal);

#endif
