/*
 * What the nodes cost, and how much of that buys nothing. A node is paid for from its launch until
 * it is deleted. Its idle share is what is left of the resource that its pods request most of.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_COSTS_LEDGER_H
#define SCHEDSIM_SIM_CLUSTER_COSTS_LEDGER_H

#include "sim/cluster/costs/catalogue.h"
#include "sim/cluster/world.h"

/* Why a node is there, however idle; see schema.sql. After the first three, Karpenter has judged.
 */
enum standing {
    STANDING_FIXED,
    STANDING_BOOTING,
    STANDING_DRAINING,
    STANDING_DO_NOT_DISRUPT,
    STANDING_POD_BUDGET,
    STANDING_NODE_BUDGET,
    STANDING_POLICY,
    STANDING_UNSETTLED,
    STANDING_NO_PRICE,
    STANDING_NEEDED,
    STANDING_COUNT,
};

const char *standing_name(enum standing standing);

/* Starts the accounts, which `instanceTypes` does at time 0. A second call does nothing. */
void ledger_open(struct ledger *ledger);
bool ledger_is_open(const struct ledger *ledger);
const struct catalogue *ledger_catalogue(const struct ledger *ledger);
/* Charges for a node that has been launched, and has yet to register. */
void ledger_charge(struct ledger *ledger, const struct node *node);
/* Puts the node's idle cost down to this from now on. */
void ledger_set_standing(struct ledger *ledger, symbol node, enum standing standing);

#endif
