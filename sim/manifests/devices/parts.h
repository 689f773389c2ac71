/* What the decoders of the kinds in resource.k8s.io share. They read v1 and its beta forms. */
#ifndef SCHEDSIM_SIM_MANIFESTS_DEVICES_PARTS_H
#define SCHEDSIM_SIM_MANIFESTS_DEVICES_PARTS_H

#include "core/api/devices/cel.h"
#include "core/api/pod.h"
#include "sim/manifests/pods/gated_fields.h"
#include "sim/manifests/readers.h"

/* Requires a list of at most `most` maps, or nothing. */
bool expect_few_maps(const struct value *list, size_t most, struct error *error);

/* `object` is the whole manifest. */
bool read_cel_selectors(struct decoder *decoder, const struct value *list,
                        const struct value *object, struct cel_selectors *selectors,
                        struct error *error);
/* DOMAIN/ID, or an ID in `default_domain`. */
struct attribute_name attribute_name_of(struct catalog *catalog, const char *written,
                                        symbol default_domain);

/* A pod's spec.resourceClaims, and the names that its status gives to the generated ones. */
bool manifest_read_pod_claims(struct decoder *decoder, struct field list, struct pod_shape *draft,
                              struct error *error);
bool manifest_read_claim_statuses(struct decoder *decoder, struct field list, struct pod *pod,
                                  struct error *error);

#endif
