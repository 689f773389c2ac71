/*
 * The scenario's `generate` section: synthetic nodes, pods and Services, as lazy sources.
 *
 * Every random choice has its own stream, named by its place in the section. So a seed gives one
 * workload whatever the scheduler does, and editing one generator leaves the others as they were.
 */
#ifndef SCHEDSIM_SIM_GENERATORS_GENERATORS_H
#define SCHEDSIM_SIM_GENERATORS_GENERATORS_H

#include "sim/manifests/source.h"

/* Appends a source for each generator; the caller destroys them, also after an error. */
bool generators_open(const struct value *section, uint64_t seed, struct decoder *decoder,
                     struct source_list *sources, struct error *error);

#endif
