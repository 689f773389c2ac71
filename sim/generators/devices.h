/* The `devices` key of generators: a ResourceSlice for each node, and a claim for each pod. */
#ifndef SCHEDSIM_SIM_GENERATORS_DEVICES_H
#define SCHEDSIM_SIM_GENERATORS_DEVICES_H

#include "core/api/devices/claim.h"
#include "core/api/devices/slice.h"
#include "sim/generators/generator.h"

/* The slice to copy for each node of a fleet; NULL without `settings`, or with an error. */
struct resource_slice *slice_prototype_read(const struct generator_setup *setup,
                                            const struct value *settings);
void generator_add_slice(struct generator *generator, const struct resource_slice *prototype,
                         const struct node *node);

/* A zeroed one claims nothing. */
struct drawn_claim {
    struct resource_claim_template *prototype; /* of one device */
    struct distribution count;
    bool is_created[MOST_DEVICES_PER_CLAIM + 1]; /* by count: the template PREFIX-COUNT */
};

bool drawn_claim_read(const struct generator_setup *setup, const struct value *settings,
                      struct drawn_claim *claim);
/* Draws a count, and has the draft claim that many. The first such draw creates the template. */
void drawn_claim_add(struct generator *generator, struct drawn_claim *claim, const char *prefix,
                     struct pod_shape *draft);
void drawn_claim_free(struct drawn_claim *claim);

#endif
