/*
 * What a dump's pods name and the dump lacks. The real cluster has it, since those pods run. So
 * that their replacements do not wait for it in vain, claims, volumes and their classes get
 * stand-ins that suit any node. One warning names all that is missing, and the command that gets
 * it.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_GAPS_H
#define SCHEDSIM_SIM_CLUSTER_GAPS_H

#include "sim/cluster/operations.h"

/* Appends the stand-ins. Only pods that were dumped, or that a trace brings, are looked at. */
bool gaps_fill(struct world *world, struct operation_list *loads, struct error *error);

#endif
