/*
 * A node from its launch until it takes pods. It registers, cordoned, a little before that, so that
 * its DaemonSets come first.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_BOOT_H
#define SCHEDSIM_SIM_CLUSTER_BOOT_H

#include "sim/cluster/world.h"

#define DEFAULT_BOOT_NS MINUTE_NS

/* Embedded in its owner, who sets the first four fields and zeroes the rest. */
struct boot {
    struct world *world;
    void (*registers)(struct boot *boot); /* just before the node is created; may be NULL */
    void (*ends)(struct boot *boot);      /* it is open, or lost. It may free the boot. */
    struct origin origin;                 /* of what launched it */

    const struct node *node; /* as it was launched */
    struct timer registration;
    struct timer readiness;
};

/* Retains the node. A timer that is then set for `boot_ns` from now fires after it takes pods. */
void boot_start(struct boot *boot, const struct node *node, int64_t boot_ns);
/* Stops one that is under way. It accepts one that has ended, or was never started. */
void boot_close(struct boot *boot);

#endif
