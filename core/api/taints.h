/* Taints, and the tolerations that answer them. */
#ifndef SCHEDSIM_CORE_API_TAINTS_H
#define SCHEDSIM_CORE_API_TAINTS_H

#include "core/api/catalog.h"

/* A set of effects is a mask of these. */
enum taint_effect {
    EFFECT_NO_SCHEDULE = 1,
    EFFECT_PREFER_NO_SCHEDULE = 2,
    EFFECT_NO_EXECUTE = 4,
    EFFECTS_BLOCKING = EFFECT_NO_SCHEDULE | EFFECT_NO_EXECUTE,
    EFFECTS_ALL = EFFECTS_BLOCKING | EFFECT_PREFER_NO_SCHEDULE,
};

struct taint {
    symbol key;
    symbol value;
    enum taint_effect effect;
};

struct taints {
    SLICE_OF(struct taint);
};

struct toleration {
    symbol key;       /* SYMBOL_EMPTY for any */
    symbol value;     /* SYMBOL_ABSENT for the operator Exists */
    uint64_t effects; /* EFFECTS_ALL if none is written */
    int64_t lasts_ns; /* tolerationSeconds, or NEVER */
};

struct tolerations {
    SLICE_OF(struct toleration);
};

/* The first toleration of `taint`, or NULL. */
const struct toleration *toleration_for(struct tolerations tolerations, const struct taint *taint);
/* The tolerations with this one added, in place of any that differs only in how long it lasts. */
struct tolerations tolerations_with(struct catalog *catalog, struct tolerations tolerations,
                                    struct toleration toleration);
/* How many of the taints with one of `effects` are not tolerated. */
int taints_untolerated(struct taints taints, unsigned effects, struct tolerations tolerations);
/* The taints with `taint` added, in place of any with its key and effect. */
struct taints taints_with(struct catalog *catalog, struct taints taints, struct taint taint);
struct taints taints_without(struct catalog *catalog, struct taints taints, symbol key,
                             unsigned effects);

#endif
