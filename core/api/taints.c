#include "core/api/taints.h"

const struct toleration *toleration_for(struct tolerations tolerations, const struct taint *taint)
{
    FOR_EACH (toleration, tolerations) {
        if ((toleration->effects & taint->effect) &&
            (toleration->key == SYMBOL_EMPTY || toleration->key == taint->key) &&
            (toleration->value == SYMBOL_ABSENT || toleration->value == taint->value))
            return toleration;
    }
    return NULL;
}

int taints_untolerated(struct taints taints, unsigned effects, struct tolerations tolerations)
{
    int count = 0;

    FOR_EACH (taint, taints)
        count += (taint->effect & effects) && !toleration_for(tolerations, taint);
    return count;
}

static struct taints replace(struct catalog *catalog, struct taints taints, symbol key,
                             unsigned effects, const struct taint *added)
{
    VECTOR(struct taint) edited = {0};

    FOR_EACH (taint, taints) {
        if (taint->key != key || !(taint->effect & effects))
            vector_push(&edited, *taint);
    }
    if (added)
        vector_push(&edited, *added);
    slice_intern(catalog, &taints, edited.items, edited.count);
    vector_free(&edited);
    return taints;
}

struct taints taints_with(struct catalog *catalog, struct taints taints, struct taint taint)
{
    return replace(catalog, taints, taint.key, taint.effect, &taint);
}

struct taints taints_without(struct catalog *catalog, struct taints taints, symbol key,
                             unsigned effects)
{
    return replace(catalog, taints, key, effects, NULL);
}

struct tolerations tolerations_with(struct catalog *catalog, struct tolerations tolerations,
                                    struct toleration toleration)
{
    VECTOR(struct toleration) all = {0};
    bool replaced = false;

    FOR_EACH (old, tolerations) {
        bool alike = old->key == toleration.key && old->value == toleration.value &&
                     old->effects == toleration.effects;

        vector_push(&all, alike ? toleration : *old);
        replaced |= alike;
    }
    if (!replaced)
        vector_push(&all, toleration);
    slice_intern(catalog, &tolerations, all.items, all.count);
    vector_free(&all);
    return tolerations;
}
