/* A random size, duration or count. Each distribution carries its own random stream. */
#ifndef SCHEDSIM_SIM_GENERATORS_DISTRIBUTION_H
#define SCHEDSIM_SIM_GENERATORS_DISTRIBUTION_H

#include <gsl/gsl_randist.h>

#include "core/base/random.h"
#include "sim/values/value.h"

/* The seed for one part of whatever `seed` is for. */
static inline uint64_t seed_for(uint64_t seed, const char *part)
{
    return random_stream(seed, part).state;
}

/* A GSL generator that draws from `random`. It owns nothing. */
gsl_rng rng_over(struct random *random);

/* Picks an index with the chance of its weight. A zeroed choice always picks 0. */
struct weighted_choice {
    gsl_ran_discrete_t *table;
    struct random random;
};

struct weights {
    VECTOR_OF(double);
};

/* Appends the weight that `value` gives, or 1 if it is absent. */
bool weights_read(const struct value *value, struct weights *weights, struct error *error);
/* Fails at `place` if no weight is above 0. */
bool weighted_choice_init(struct weighted_choice *choice, const struct weights *weights,
                          uint64_t seed, const struct value *place, struct error *error);
size_t weighted_choice_pick(struct weighted_choice *choice);
void weighted_choice_free(struct weighted_choice *choice);

enum measure_form { MEASURE_DURATION, MEASURE_MILLICORES, MEASURE_QUANTITY, MEASURE_COUNT };

/* What a distribution gives: how an amount is written, and the range that draws are held to. */
struct measure {
    enum measure_form form;
    int64_t least;
    int64_t most;
    int64_t default_step;
};

enum distribution_type {
    DISTRIBUTION_CONSTANT,
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_EXPONENTIAL,
    DISTRIBUTION_LOG_NORMAL,
    DISTRIBUTION_PARETO,
    DISTRIBUTION_EMPIRICAL,
};

struct distribution {
    enum distribution_type type;
    int64_t scale; /* the constant, the mean or the median */
    double spread; /* sigma, or Pareto's alpha */
    int64_t least;
    int64_t most;
    int64_t step;
    VECTOR(int64_t) values;
    struct weighted_choice choice;
    struct random random;
};

static inline struct distribution distribution_constant(int64_t amount)
{
    return (struct distribution){.type = DISTRIBUTION_CONSTANT, .scale = amount};
}

/* An absent value leaves the distribution, a constant, alone. Free it even after an error. */
bool distribution_read(const struct value *value, struct measure measure, uint64_t seed,
                       struct distribution *distribution, struct error *error);
/* The member `key` of `map` as a duration; `fallback_ns`, which may be NEVER, if it is absent. */
bool distribution_read_duration(const struct value *map, const char *key, int64_t fallback_ns,
                                uint64_t seed, struct distribution *distribution,
                                struct error *error);
int64_t distribution_draw(struct distribution *distribution);
void distribution_destroy(struct distribution *distribution);

#endif
