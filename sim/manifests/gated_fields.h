/* The fields of a manifest that only some releases know. */
#ifndef SCHEDSIM_SIM_MANIFESTS_GATED_FIELDS_H
#define SCHEDSIM_SIM_MANIFESTS_GATED_FIELDS_H

#include "core/api/shape.h"
#include "core/release/features.h"
#include "sim/manifests/field.h"

static inline const struct manifest_features *decoder_features(const struct decoder *decoder)
{
    return decoder->catalog->manifest_features;
}

/*
 * The field, if its feature is on. Otherwise it is dropped, as that release's API server drops it,
 * with a warning that names the gate.
 */
struct field field_behind_gate(struct decoder *decoder, struct field field, bool is_on,
                               const char *gate);

#endif
