/* Taints and tolerations. */
#include "core/base/clock.h"
#include "sim/manifests/field.h"

/* In the order of the bits of enum taint_effect. */
#define EFFECT_NAMES NAMES("NoSchedule", "PreferNoSchedule", "NoExecute")

static bool read_effect(const struct value *value, enum taint_effect *effect, struct error *error)
{
    int bit = 0;

    if (!field_read_choice(field_of(value), EFFECT_NAMES, &bit, error))
        return false;
    *effect = *value_text(value, "") ? (enum taint_effect)(1 << bit) : EFFECTS_ALL;
    return true;
}

static bool read_taint(struct decoder *decoder, const struct value *item, const void *context,
                       void *out, struct error *error)
{
    struct taint *taint = out;

    (void)context;
    return manifest_expect_fields(decoder, item, NAMES("key", "value", "effect", "timeAdded"),
                                  error) &&
           manifest_require_symbol(decoder, item, "key", &taint->key, error) &&
           field_read_symbol(decoder, field_get(field_of(item), "value"), SYMBOL_EMPTY,
                             &taint->value, error) &&
           read_effect(value_get(item, "effect"), &taint->effect, error) &&
           (taint->effect != EFFECTS_ALL ||
            error_at(error, value_origin(item),
                     "a taint needs an effect: NoSchedule, PreferNoSchedule or NoExecute"));
}

bool manifest_read_taints(struct decoder *decoder, const struct value *list, struct taints *taints,
                          struct error *error)
{
    return MANIFEST_READ_SLICE(decoder, list, taints, read_taint, NULL, error);
}

static bool read_toleration(struct decoder *decoder, const struct value *item, const void *context,
                            void *out, struct error *error)
{
    struct toleration *toleration = out;
    struct field field = field_of(item);
    enum taint_effect effects = EFFECTS_ALL;
    bool exists = false;

    (void)context;
    if (!manifest_expect_fields(decoder, item,
                                NAMES("key", "operator", "value", "effect", "tolerationSeconds"),
                                error) ||
        !field_read_symbol(decoder, field_get(field, "key"), SYMBOL_EMPTY, &toleration->key,
                           error) ||
        !field_read_symbol(decoder, field_get(field, "value"), SYMBOL_EMPTY, &toleration->value,
                           error) ||
        !field_read_either(field_get(field, "operator"), "Equal", "Exists", &exists, error) ||
        !field_read_seconds(field_get(field, "tolerationSeconds"), NEVER, &toleration->lasts_ns,
                            error) ||
        !read_effect(value_get(item, "effect"), &effects, error))
        return false;
    if (exists && toleration->value != SYMBOL_EMPTY)
        return error_at(error, value_origin(item), "the operator Exists takes no value");
    if (!exists && toleration->key == SYMBOL_EMPTY)
        return error_at(error, value_origin(item),
                        "a toleration without a key needs the operator Exists");
    if (exists)
        toleration->value = SYMBOL_ABSENT;
    toleration->effects = effects;
    return true;
}

bool manifest_read_tolerations(struct decoder *decoder, const struct value *list,
                               struct tolerations *tolerations, struct error *error)
{
    return MANIFEST_READ_SLICE(decoder, list, tolerations, read_toleration, NULL, error);
}
