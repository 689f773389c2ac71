/* Manifests and a live cluster: `kubectl apply`, and the way back from an object to a manifest. */
#ifndef SCHEDSIM_SIM_CLUSTER_API_APPLYING_H
#define SCHEDSIM_SIM_CLUSTER_API_APPLYING_H

#include "sim/cluster/operations.h"

/* In the warning on an update that the API server refuses. */
#define NOT_APPLIED "was not applied"

/*
 * Creates the manifest's object, or updates the one of its name (sim/manifests/apply.h). What the
 * API server refuses is skipped, with a warning. `manifest` must last as long as the run.
 */
enum outcome world_apply(struct world *world, const struct value *manifest, struct error *error);
/* The same for the manifest of an object that is decoded already. Takes the object. */
enum outcome world_apply_decoded(struct world *world, struct object *object, struct error *error);

/*
 * The manifest of a live object, without its status and what the API server adds. A pod that a
 * controller made has the template of its owner. NULL if the object came from no manifest.
 */
const struct value *world_manifest_of(const struct world *world, const struct object *object,
                                      struct arena *arena);

#endif
