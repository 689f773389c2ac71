#include "sim/manifests/gated_fields.h"

#include <string.h>

#include "core/release/gates.h"
#include "sim/manifests/readers.h"

struct field field_behind_gate(struct decoder *decoder, struct field field, bool is_on,
                               const char *gate)
{
    const struct value *value = field.value;

    if (is_on)
        return field;
    if (field.mention && value && (value->type != VALUE_MAP || value->count))
        notes_add(decoder->notes, NOTE_WARNING, value_origin(value), 1,
                  "spec.%s is dropped: it needs the feature gate %s (since %s) in "
                  "scheduler.featureGates",
                  value->key, gate, release_name(gate_named(gate)->added_in));
    return (struct field){0};
}
