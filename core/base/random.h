/* Named random streams (SplitMix64). Each purpose has its own, so that none disturbs another. */
#ifndef SCHEDSIM_CORE_BASE_RANDOM_H
#define SCHEDSIM_CORE_BASE_RANDOM_H

#include "core/base/hash.h"

struct random {
    uint64_t state;
};

static inline struct random random_stream(uint64_t seed, const char *purpose)
{
    return (struct random){hash_word(hash_word(seed) ^ hash_string(purpose))};
}

static inline uint64_t random_next(struct random *random)
{
    return hash_word(random->state += 0x9e3779b97f4a7c15U);
}

/* Uniform in [0, bound). */
static inline uint64_t random_below(struct random *random, uint64_t bound)
{
    return (uint64_t)(((__uint128_t)random_next(random) * bound) >> 64);
}

/* Uniform in [0, 1). */
static inline double random_unit(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

#endif
