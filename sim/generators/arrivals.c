#include "sim/generators/arrivals.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "core/base/clock.h"
#include "sim/values/scalar.h"

#define MOST_ARRIVALS INT64_C(1000000000)
#define LEAST_MEAN_GAP_NS MICROSECOND_NS
#define DEFAULT_AMPLITUDE 0.5
#define DEFAULT_PEAK_NS (12 * HOUR_NS)

enum { LONGEST_RATE_UNIT = 32 };

/* The time after the slash of a rate: `s` as well as `10m`. */
static bool parse_rate_unit(const char *text, int64_t *unit_ns)
{
    char duration[LONGEST_RATE_UNIT];
    int length =
        snprintf(duration, sizeof duration, "%s%s", isalpha((unsigned char)*text) ? "1" : "", text);

    return length < (int)sizeof duration && duration_parse(duration, unit_ns) == PARSE_OK;
}

static bool read_rate(const struct value *value, double *mean_gap_ns, struct error *error)
{
    const char *text = value_text(value, "");
    int64_t unit_ns = SECOND_NS;
    char *rest;
    double number = strtod(text, &rest);

    if (!(number > 0) || (*rest && (*rest != '/' || !parse_rate_unit(rest + 1, &unit_ns))))
        return value_refuse(value, error, "a rate above 0, such as 20/s, 5/m or 1/10m");
    *mean_gap_ns = MIN((double)unit_ns / number, (double)LONGEST_NS);
    return *mean_gap_ns >= (double)LEAST_MEAN_GAP_NS ||
           value_refuse(value, error, "at most a million a second");
}

/* A key that would have no effect is a mistake, most likely a missing `arrivals`. */
static bool refuse_keys(const struct value *map, const char *const *keys, const char *need,
                        struct error *error)
{
    for (; *keys; keys++) {
        if (value_get(map, *keys))
            return error_at(error, value_origin(value_get(map, *keys)), "%s needs %s", *keys, need);
    }
    return true;
}

static bool read_bursts(const struct value *map, uint64_t seed, struct arrivals *arrivals,
                        struct error *error)
{
    if (arrivals->process != ARRIVALS_BURSTY)
        return refuse_keys(map, NAMES("burstSize"), "`arrivals: bursty`", error);
    return value_require(map, "burstSize", error) &&
           distribution_read(value_get(map, "burstSize"),
                             (struct measure){MEASURE_COUNT, 1, MOST_AT_ONCE, 1},
                             seed_for(seed, "burstSize"), &arrivals->burst_size, error);
}

static bool read_day(const struct value *map, struct arrivals *arrivals, struct error *error)
{
    if (arrivals->process != ARRIVALS_DAILY)
        return refuse_keys(map, NAMES("amplitude", "peakAt", "period"), "`arrivals: daily`", error);
    arrivals->amplitude = DEFAULT_AMPLITUDE;
    arrivals->peak_ns = DEFAULT_PEAK_NS;
    arrivals->period_ns = DAY_NS;
    return value_read_real(value_get(map, "amplitude"), 0, 1, &arrivals->amplitude, error) &&
           value_read_duration(value_get(map, "peakAt"), &arrivals->peak_ns, error) &&
           value_read_duration(value_get(map, "period"), &arrivals->period_ns, error) &&
           (arrivals->period_ns > 0 || value_refuse(value_get(map, "period"), error, "above 0"));
}

static bool read_process(const struct value *map, struct arrivals *arrivals, struct error *error)
{
    const struct value *rate = value_get(map, "rate");
    const struct value *count = value_get(map, "count");
    int process = ARRIVALS_POISSON;

    if (!rate && !count)
        return error_at(error, value_origin(map), "%s needs a rate, a count or both", map->key);
    if (!rate)
        return refuse_keys(map, NAMES("arrivals", "until"), "a rate", error) &&
               value_read_integer(count, 0, MOST_AT_ONCE, &arrivals->limit, error);
    if (!value_read_choice(value_get(map, "arrivals"),
                           NAMES("poisson", "constant", "bursty", "daily"), &process, error))
        return false;
    arrivals->process = (enum arrival_process)process;
    return read_rate(rate, &arrivals->mean_gap_ns, error) &&
           value_read_integer(count, 0, MOST_ARRIVALS, &arrivals->limit, error);
}

struct arrivals arrivals_at_once(int64_t count)
{
    return (struct arrivals){.process = ARRIVALS_AT_ONCE, .until_ns = NEVER, .limit = count};
}

bool arrivals_read(const struct value *map, uint64_t seed, struct arrivals *arrivals,
                   struct error *error)
{
    *arrivals = arrivals_at_once(INT64_MAX);
    arrivals->random = random_stream(seed, "arrivals");
    if (!read_process(map, arrivals, error) || !read_bursts(map, seed, arrivals, error) ||
        !read_day(map, arrivals, error) ||
        !value_read_duration(value_get(map, "start"), &arrivals->start_ns, error) ||
        !value_read_duration(value_get(map, "until"), &arrivals->until_ns, error))
        return false;
    arrivals->last_ns = arrivals->start_ns;
    return arrivals->start_ns < arrivals->until_ns ||
           value_refuse(value_get(map, "until"), error, "later than start");
}

/* Past LONGEST_NS, all that matters is that it is. */
static int64_t later_by(int64_t time_ns, double gap_ns)
{
    return time_ns + llrint(MIN(gap_ns, 2.0 * (double)LONGEST_NS));
}

static int64_t after_random_gap(struct arrivals *arrivals, int64_t time_ns, double mean_ns)
{
    gsl_rng rng = rng_over(&arrivals->random);

    return later_by(time_ns, gsl_ran_exponential(&rng, mean_ns));
}

/* The pause after a burst grows with its size, so the mean rate is the one asked for. */
static int64_t next_in_burst(struct arrivals *arrivals)
{
    int64_t at_ns = arrivals->last_ns;

    if (!arrivals->burst_left) {
        at_ns = after_random_gap(arrivals, at_ns, arrivals->mean_gap_ns * (double)arrivals->burst);
        arrivals->burst = distribution_draw(&arrivals->burst_size);
        arrivals->burst_left = arrivals->burst;
    }
    arrivals->burst_left--;
    return at_ns;
}

/* Thinning: candidates come at the peak rate, and each is kept with the share that applies then. */
static int64_t next_in_day(struct arrivals *arrivals)
{
    double peak = 1 + arrivals->amplitude;
    int64_t at_ns = arrivals->last_ns;

    for (;;) {
        at_ns = after_random_gap(arrivals, at_ns, arrivals->mean_gap_ns / peak);

        double phase = (double)((at_ns - arrivals->peak_ns) % arrivals->period_ns) /
                       (double)arrivals->period_ns;

        if (at_ns > MIN(arrivals->until_ns, LONGEST_NS) ||
            random_unit(&arrivals->random) * peak < 1 + arrivals->amplitude * cos(2 * M_PI * phase))
            return at_ns;
    }
}

static int64_t next_of_process(struct arrivals *arrivals)
{
    switch (arrivals->process) {
    case ARRIVALS_POISSON:
        return after_random_gap(arrivals, arrivals->last_ns, arrivals->mean_gap_ns);
    case ARRIVALS_CONSTANT:
        return later_by(arrivals->start_ns, (double)arrivals->made * arrivals->mean_gap_ns);
    case ARRIVALS_BURSTY:
        return next_in_burst(arrivals);
    case ARRIVALS_DAILY:
        return next_in_day(arrivals);
    default:
        return arrivals->start_ns;
    }
}

int64_t arrivals_next_ns(struct arrivals *arrivals)
{
    if (arrivals->made == arrivals->limit || arrivals->last_ns == NEVER)
        return NEVER;

    int64_t at_ns = next_of_process(arrivals);

    arrivals->made++;
    arrivals->last_ns = at_ns < arrivals->until_ns && at_ns <= LONGEST_NS ? at_ns : NEVER;
    return arrivals->last_ns;
}

void arrivals_pause_until(struct arrivals *arrivals, int64_t time_ns)
{
    if (time_ns != NEVER)
        arrivals->start_ns += time_ns - arrivals->last_ns;
    arrivals->last_ns = time_ns;
}

bool arrivals_are_endless(const struct arrivals *arrivals)
{
    return arrivals->limit == INT64_MAX && arrivals->until_ns == NEVER;
}

void arrivals_free(struct arrivals *arrivals)
{
    distribution_destroy(&arrivals->burst_size);
}
