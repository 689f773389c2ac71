/* When a generator acts: the times of an arrival process, one after another. */
#ifndef SCHEDSIM_SIM_GENERATORS_ARRIVALS_H
#define SCHEDSIM_SIM_GENERATORS_ARRIVALS_H

#include "sim/generators/distribution.h"

/* The keys that `arrivals_read` reads. The caller checks the map against these and its own. */
#define ARRIVAL_KEYS \
    "arrivals", "rate", "count", "start", "until", "burstSize", "amplitude", "peakAt", "period"

enum { MOST_AT_ONCE = 5000000 };

enum arrival_process {
    ARRIVALS_POISSON,
    ARRIVALS_CONSTANT,
    ARRIVALS_BURSTY,
    ARRIVALS_DAILY,
    ARRIVALS_AT_ONCE,
};

struct arrivals {
    enum arrival_process process;
    double mean_gap_ns;
    int64_t start_ns;
    int64_t until_ns; /* or NEVER */
    int64_t limit;    /* on their number, or INT64_MAX */

    struct distribution burst_size;
    double amplitude;
    int64_t peak_ns;
    int64_t period_ns;

    struct random random;
    int64_t made;
    int64_t last_ns;
    int64_t burst;      /* the size of the current one */
    int64_t burst_left; /* of that */
};

/* Free them even after an error. */
bool arrivals_read(const struct value *map, uint64_t seed, struct arrivals *arrivals,
                   struct error *error);
/* `count` arrivals at time 0. */
struct arrivals arrivals_at_once(int64_t count);
/* The time of the next, or NEVER after the last. */
int64_t arrivals_next_ns(struct arrivals *arrivals);
/* Stops the process at its latest arrival, and resumes it at a later time, or NEVER. */
void arrivals_pause_until(struct arrivals *arrivals, int64_t time_ns);
bool arrivals_are_endless(const struct arrivals *arrivals);
void arrivals_free(struct arrivals *arrivals);

#endif
