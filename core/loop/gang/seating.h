/* The nodes that a gang holds in a trial, and whether it keeps them as victims are put back. */
#ifndef SCHEDSIM_CORE_LOOP_GANG_SEATING_H
#define SCHEDSIM_CORE_LOOP_GANG_SEATING_H

#include "core/loop/gang/trial.h"

/* A member, with the node that it holds in the trial. */
struct seat {
    struct decision *member;
    const struct pod *placed;   /* retained */
    const struct seat *earlier; /* on the same node, or NULL */
    int64_t last_checked;       /* in so many checks by shortcut, which are yet to be charged */
};

/* Whether the members pass in their order, with the pods that are back so far. */
enum seating_order { ORDER_UNKNOWN, ORDER_HOLDS, ORDER_MAY_FAIL };

/* Set `trial` and zero the rest. */
struct seating {
    struct gang_trial *trial;
    VECTOR(struct seat) seats;
    struct map last_seats; /* by node */
    bool gang_reaches;     /* a pod on another node could make a member fail */
    bool members_differ;   /* so that one may make room for another by moving */
    enum seating_order order;
    VECTOR(struct seat) disturbed; /* the seats that the pods under test bear on */
};

struct returning_pods {
    const struct victim *items;
    size_t count;
};

/* Notes where the trial has placed the members. */
void seating_take_down(struct seating *seating);
/* Call the first before the pods are put back in the trial, and the second after. */
void seating_prepare(struct seating *seating);
bool seating_has_room_for(struct seating *seating, struct returning_pods pods);
/* If it has not: whether the gang fits on other nodes. The caller undoes a failure. */
bool seating_move(struct seating *seating);
/* Also charges the members for their last checks. */
void seating_free(struct seating *seating);

#endif
