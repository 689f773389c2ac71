/*
 * What `kubectl apply` makes of a manifest. Fields that it writes are set; fields that the last
 * applied configuration had and it lacks are removed; all others stay, as does the status. Lists
 * such as containers are merged item by item, and the rest are replaced.
 *
 * The last applied configuration is in kubectl's annotation. An object that was written by hand,
 * and so has neither that nor a UID, counts as having been applied as it stands.
 */
#ifndef SCHEDSIM_SIM_MANIFESTS_APPLY_H
#define SCHEDSIM_SIM_MANIFESTS_APPLY_H

#include "sim/manifests/source.h"

#define LAST_APPLIED_ANNOTATION "kubectl.kubernetes.io/last-applied-configuration"

/* Whether an API server wrote the manifest. */
bool manifest_is_dumped(const struct value *manifest);
/* The manifest as a user would keep it: without its status and what the API server adds. */
const struct value *manifest_as_written(struct arena *arena, const struct value *manifest);
/* `manifest`, annotated as the last applied configuration. */
const struct value *manifest_marked_as_applied(struct arena *arena, const struct value *manifest);
/* The next version of `current`, or NULL. `manifest` must last as long as the run. */
struct object *manifest_apply(struct decoder *decoder, const struct object *current,
                              const struct value *manifest, struct error *error);

#endif
