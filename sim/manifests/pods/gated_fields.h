/* The fields of a manifest that only some releases know. */
#ifndef SCHEDSIM_SIM_MANIFESTS_PODS_GATED_FIELDS_H
#define SCHEDSIM_SIM_MANIFESTS_PODS_GATED_FIELDS_H

#include "core/api/shape.h"
#include "core/release/features.h"
#include "sim/manifests/field.h"

static inline const struct manifest_features *decoder_features(const struct decoder *decoder)
{
    return decoder->catalog->manifest_features;
}

/* `value` if its gate is on. Otherwise NULL, as the API server drops it, and a warning. */
const struct value *gated_value(struct decoder *decoder, const struct value *value, bool is_on,
                                const char *gate);
/* The same; a dropped field is not mentioned. */
struct field gated_field(struct decoder *decoder, struct field field, bool is_on, const char *gate);

#endif
