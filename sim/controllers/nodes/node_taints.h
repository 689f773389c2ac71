/* The taints that a node's conditions call for. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_NODES_NODE_TAINTS_H
#define SCHEDSIM_SIM_CONTROLLERS_NODES_NODE_TAINTS_H

#include "core/api/node.h"

/* That of its Ready condition, or SYMBOL_EMPTY. A node without the condition counts as up. */
symbol taint_key_of(const struct node *node);
/* Whether it has the NoExecute taint for being not ready, or unreachable. */
bool is_being_emptied(const struct node *node);
/* A bit for each True condition that brings a NoSchedule taint. `node` may be NULL. */
unsigned pressures_of(const struct catalog *catalog, const struct node *node);

struct taints with_taint_if(struct catalog *catalog, struct taints taints, symbol key,
                            enum taint_effect effect, bool wanted);
/* Of `not-ready` and `unreachable`, only `key` is left with this effect. */
struct taints with_readiness_taint(struct catalog *catalog, struct taints taints, symbol key,
                                   enum taint_effect effect);
/* The node's taints, brought in line with those of its pressures that are in the mask. */
struct taints with_pressure_taints(struct catalog *catalog, const struct node *node,
                                   unsigned changed);

#endif
