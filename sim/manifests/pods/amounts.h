/*
 * The requests and limits of single containers, which a shape only sums. Admission reads and edits
 * them in the pod's spec, which has been decoded before and so is sound. Amounts are in
 * thousandths, or NOT_WRITTEN; a missing request is the limit, as the API server has it.
 */
#ifndef SCHEDSIM_SIM_MANIFESTS_PODS_AMOUNTS_H
#define SCHEDSIM_SIM_MANIFESTS_PODS_AMOUNTS_H

#include "core/api/pod.h"
#include "core/api/quota.h"
#include "sim/manifests/source.h"

#define CONTAINER_LISTS NAMES("initContainers", "containers")

enum bound { BOUND_REQUEST, BOUND_LIMIT };

/* NULL for a pod of a trace or a generator. */
const struct value *pod_spec(const struct pod *pod);
/* Whether a container of that list runs as long as its pod: any but a plain init container. */
bool container_runs_throughout(const char *list, const struct value *container);
int64_t container_amount(const struct value *container, enum bound bound, const char *resource);
/* Of the whole pod, without overhead. */
int64_t spec_amount(const struct value *spec, enum bound bound, const char *resource);
bool spec_has_pod_level_resources(const struct value *spec);

/* `quantity` must last as long as the arena. */
const struct value *container_with_amount(struct arena *arena, const struct value *container,
                                          enum bound bound, const char *resource,
                                          const char *quantity);

typedef const struct value *container_edit_fn(const struct value *container, const void *context);

/* With each container and init container edited; `spec` itself if that changes none. */
const struct value *spec_with_containers(struct arena *arena, const struct value *spec,
                                         container_edit_fn *edit, const void *context);
/* Gives a new pod this spec, which differs from its own in the containers alone. */
bool pod_take_containers(struct decoder *decoder, struct pod *pod, const struct value *spec,
                         struct error *error);

#endif
