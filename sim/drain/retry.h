/*
 * Retries that do not spin. While the cluster changes they fire on time. Once nothing that bears
 * on a drain has changed for QUIET_NS, every further call would get the same answer, so they sleep
 * until something does.
 */
#ifndef SCHEDSIM_SIM_DRAIN_RETRY_H
#define SCHEDSIM_SIM_DRAIN_RETRY_H

#include "core/base/clock.h"
#include "core/base/list.h"

#define QUIET_NS (10 * MINUTE_NS)

/* The owner sets `timer.fire` and `timer.context`, and zeroes the rest. */
struct retry {
    struct timer timer;
    bool asleep;
    int64_t failed_ns;
    int64_t delay_ns;
    struct list_link link;
};

struct retries {
    struct clock *clock;
    int64_t last_change_ns;
    struct list sleepers;
};

/* `delay_ns` must be above 0. */
void retry_after(struct retries *retries, struct retry *retry, int64_t delay_ns);
/* Returns whether it was waiting. */
bool retry_cancel(struct retries *retries, struct retry *retry);
/* Something has changed. Each sleeper goes on in the rhythm that it had. */
void retries_wake(struct retries *retries);

static inline bool retries_are_quiet(const struct retries *retries)
{
    return retries->clock->now_ns - retries->last_change_ns >= QUIET_NS;
}

#endif
