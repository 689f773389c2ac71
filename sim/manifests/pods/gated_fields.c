#include "sim/manifests/pods/gated_fields.h"

const struct value *gated_value(struct decoder *decoder, const struct value *value, bool is_on,
                                const char *gate)
{
    if (is_on || !value)
        return value;
    if (value_is_scalar(value) || value->count)
        notes_add(decoder->notes, NOTE_WARNING, value_origin(value), 1,
                  "%s is dropped, as the feature gate %s is off; turn it on with "
                  "--set scheduler.featureGates.%s=true",
                  value->key, gate, gate);
    return NULL;
}

struct field gated_field(struct decoder *decoder, struct field field, bool is_on, const char *gate)
{
    if (is_on)
        return field;
    if (field.mention)
        gated_value(decoder, field.value, false, gate);
    return (struct field){0};
}
