#include "sim/generators/distribution.h"

#include <math.h>

#include "core/base/clock.h"

#define LARGEST_WEIGHT 1e15
#define LARGEST_SIGMA 10.0
#define LEAST_ALPHA 0.1
#define LARGEST_ALPHA 100.0

static unsigned long next_word(void *random)
{
    return (uint32_t)random_next(random);
}

static double next_unit(void *random)
{
    return random_unit(random);
}

gsl_rng rng_over(struct random *random)
{
    static const gsl_rng_type type = {
        .name = "splitmix64", .max = UINT32_MAX, .get = next_word, .get_double = next_unit};

    return (gsl_rng){&type, random};
}

bool weights_read(const struct value *value, struct weights *weights, struct error *error)
{
    double weight = 1;
    bool ok = value_read_real(value, 0, LARGEST_WEIGHT, &weight, error);

    vector_push(weights, weight);
    return ok;
}

bool weighted_choice_init(struct weighted_choice *choice, const struct weights *weights,
                          uint64_t seed, const struct value *place, struct error *error)
{
    double total = 0;

    FOR_EACH (weight, *weights)
        total += *weight;
    if (total <= 0)
        return error_at(error, value_origin(place), "at least one weight must be above 0");
    choice->table =
        weights->count > 1 ? gsl_ran_discrete_preproc(weights->count, weights->items) : NULL;
    choice->random = random_stream(seed, "choice");
    return true;
}

size_t weighted_choice_pick(struct weighted_choice *choice)
{
    gsl_rng rng = rng_over(&choice->random);

    return choice->table ? gsl_ran_discrete(&rng, choice->table) : 0;
}

void weighted_choice_free(struct weighted_choice *choice)
{
    if (choice->table)
        gsl_ran_discrete_free(choice->table);
}

static bool read_amount(const struct value *value, struct measure measure, int64_t *amount,
                        struct error *error)
{
    switch (measure.form) {
    case MEASURE_DURATION:
        return value_read_duration(value, amount, error);
    case MEASURE_COUNT:
        return value_read_integer(value, measure.least, measure.most, amount, error);
    default:
        return value_read_quantity(value, measure.form == MEASURE_MILLICORES, amount, error);
    }
}

static bool read_positive(const struct value *value, struct measure measure, int64_t *amount,
                          struct error *error)
{
    return value && read_amount(value, measure, amount, error) &&
           (*amount > 0 || value_refuse(value, error, "above 0"));
}

static bool read_empirical(const struct value *map, struct measure measure, uint64_t seed,
                           struct distribution *distribution, struct error *error)
{
    const struct value *values = value_require(map, "values", error);
    const struct value *written = value_get(map, "weights");
    struct weights weights = {0};
    bool ok = true;

    if (!values || !value_expect(values, VALUE_LIST, error) ||
        !value_expect(written, VALUE_LIST, error))
        return false;
    if (!values->count)
        return error_at(error, value_origin(values), "values must not be empty");
    if (written && written->count != values->count)
        return error_at(error, value_origin(written), "there are %u weights for %u values",
                        written->count, values->count);
    vector_extend(&distribution->values, values->count);
    for (size_t i = 0; ok && i < values->count; i++)
        ok = read_amount(&values->items[i], measure, &distribution->values.items[i], error) &&
             weights_read(written ? &written->items[i] : NULL, &weights, error);
    ok = ok && weighted_choice_init(&distribution->choice, &weights, seed, map, error);
    vector_free(&weights);
    return ok;
}

static bool read_bounds(const struct value *map, struct measure measure,
                        struct distribution *distribution, struct error *error)
{
    const struct value *step = value_get(map, "step");

    distribution->least = measure.least;
    distribution->most = measure.most;
    distribution->step = measure.default_step;
    return read_amount(value_get(map, "min"), measure, &distribution->least, error) &&
           read_amount(value_get(map, "max"), measure, &distribution->most, error) &&
           (!step || read_positive(step, measure, &distribution->step, error)) &&
           (distribution->least <= distribution->most ||
            error_at(error, value_origin(map), "min must not be above max"));
}

static bool read_spread(const struct value *map, const char *key, double least, double most,
                        struct distribution *distribution, struct error *error)
{
    const struct value *value = value_require(map, key, error);

    return value && value_read_real(value, least, most, &distribution->spread, error);
}

static bool read_parameters(const struct value *map, struct measure measure, uint64_t seed,
                            struct distribution *distribution, struct error *error)
{
    int64_t *scale = &distribution->scale;

    switch (distribution->type) {
    case DISTRIBUTION_CONSTANT:
        return value_require(map, "value", error) &&
               read_amount(value_get(map, "value"), measure, scale, error);
    case DISTRIBUTION_UNIFORM:
        return value_require(map, "min", error) && value_require(map, "max", error);
    case DISTRIBUTION_EXPONENTIAL:
        return read_positive(value_require(map, "mean", error), measure, scale, error);
    case DISTRIBUTION_LOG_NORMAL:
        return read_positive(value_require(map, "median", error), measure, scale, error) &&
               read_spread(map, "sigma", 0, LARGEST_SIGMA, distribution, error);
    case DISTRIBUTION_PARETO:
        return read_positive(value_require(map, "min", error), measure, scale, error) &&
               read_spread(map, "alpha", LEAST_ALPHA, LARGEST_ALPHA, distribution, error);
    default:
        return read_empirical(map, measure, seed, distribution, error);
    }
}

#define BOUNDED_KEYS(...) NAMES("type", "min", "max", __VA_ARGS__)

bool distribution_read(const struct value *value, struct measure measure, uint64_t seed,
                       struct distribution *distribution, struct error *error)
{
    const char *const *keys[] = {
        [DISTRIBUTION_CONSTANT] = NAMES("type", "value"),
        [DISTRIBUTION_UNIFORM] = BOUNDED_KEYS("step"),
        [DISTRIBUTION_EXPONENTIAL] = BOUNDED_KEYS("step", "mean"),
        [DISTRIBUTION_LOG_NORMAL] = BOUNDED_KEYS("step", "median", "sigma"),
        [DISTRIBUTION_PARETO] = BOUNDED_KEYS("step", "alpha"),
        [DISTRIBUTION_EMPIRICAL] = NAMES("type", "values", "weights"),
    };
    int type = DISTRIBUTION_CONSTANT;

    if (!value || value->type != VALUE_MAP)
        return read_amount(value, measure, &distribution->scale, error);
    if (!value_require(value, "type", error) ||
        !value_read_choice(
            value_get(value, "type"),
            NAMES("constant", "uniform", "exponential", "logNormal", "pareto", "empirical"), &type,
            error))
        return false;
    distribution->type = (enum distribution_type)type;
    distribution->random = random_stream(seed, "draws");
    return value_check_keys(value, keys[type], error) &&
           read_bounds(value, measure, distribution, error) &&
           read_parameters(value, measure, seed, distribution, error);
}

bool distribution_read_duration(const struct value *map, const char *key, int64_t fallback_ns,
                                uint64_t seed, struct distribution *distribution,
                                struct error *error)
{
    *distribution = distribution_constant(fallback_ns);
    return distribution_read(value_get(map, key),
                             (struct measure){MEASURE_DURATION, 0, LONGEST_NS, 1},
                             seed_for(seed, key), distribution, error);
}

static int64_t within_bounds(const struct distribution *distribution, double drawn)
{
    double step = (double)distribution->step;
    double stepped = ceil(drawn / step) * step;

    if (stepped >= (double)distribution->most)
        return distribution->most;
    return MAX((int64_t)stepped, distribution->least);
}

static int64_t draw_uniform(struct distribution *distribution)
{
    uint64_t steps = (uint64_t)((distribution->most - distribution->least) / distribution->step);

    return distribution->least +
           (int64_t)random_below(&distribution->random, steps + 1) * distribution->step;
}

int64_t distribution_draw(struct distribution *distribution)
{
    gsl_rng rng = rng_over(&distribution->random);
    double scale = (double)distribution->scale;

    switch (distribution->type) {
    case DISTRIBUTION_CONSTANT:
        return distribution->scale;
    case DISTRIBUTION_UNIFORM:
        return draw_uniform(distribution);
    case DISTRIBUTION_EXPONENTIAL:
        return within_bounds(distribution, gsl_ran_exponential(&rng, scale));
    case DISTRIBUTION_LOG_NORMAL:
        return within_bounds(distribution,
                             scale * exp(gsl_ran_gaussian_ziggurat(&rng, distribution->spread)));
    case DISTRIBUTION_PARETO:
        return within_bounds(distribution, gsl_ran_pareto(&rng, distribution->spread, scale));
    default:
        return distribution->values.items[weighted_choice_pick(&distribution->choice)];
    }
}

void distribution_destroy(struct distribution *distribution)
{
    vector_free(&distribution->values);
    weighted_choice_free(&distribution->choice);
}
