/*
 * The simulated clock and its timers, in integer nanoseconds from the start of a run.
 * Timers due at the same time fire in the order in which they were set. A zeroed clock is at 0.
 */
#ifndef SCHEDSIM_CORE_BASE_CLOCK_H
#define SCHEDSIM_CORE_BASE_CLOCK_H

#include "core/base/heap.h"

#define MICROSECOND_NS INT64_C(1000)
#define MILLISECOND_NS (1000 * MICROSECOND_NS)
#define SECOND_NS (1000 * MILLISECOND_NS)
#define MINUTE_NS (60 * SECOND_NS)
#define HOUR_NS (60 * MINUTE_NS)
#define DAY_NS (24 * HOUR_NS)
/* Readers refuse longer times (50 years), so that the sum of a few cannot overflow. */
#define LONGEST_NS (18250 * DAY_NS)
/* A time that has not come, or a duration without end. It sorts after every real one. */
#define NEVER INT64_MAX

/* Embedded in its owner, who must cancel it before freeing it while the clock still runs. */
struct timer {
    void (*fire)(void *context);
    void *context;
    bool background; /* does not keep a run going; change it only while the timer is not set */
    uint8_t tier;    /* the clock's own: which of its heaps holds the timer */
    struct heap_link link;
};

enum { CLOCK_TIERS = 3 };

struct clock {
    int64_t now_ns;
    size_t foreground_timers;
    int64_t sequence;
    /*
     * By how far off each was when set. Most fire within moments, and most others within a pod's
     * start-up; apart, they need not sift through every pod's lifetime.
     */
    struct heap tiers[CLOCK_TIERS];
    struct heap_link *next; /* the least of all, or NULL */
};

/* Sets the timer, or moves it if it is set. A time in the past means now. */
void timer_set(struct clock *clock, struct timer *timer, int64_t at_ns);
/* The same, but leaves alone a timer that is due by `at_ns` already. */
void timer_set_by(struct clock *clock, struct timer *timer, int64_t at_ns);
/* Does nothing to a timer that is not set. */
void timer_cancel(struct clock *clock, struct timer *timer);

static inline bool timer_is_set(const struct timer *timer)
{
    return heap_is_linked(&timer->link);
}

static inline int64_t timer_due_ns(const struct timer *timer)
{
    return timer_is_set(timer) ? timer->link.key.words[0] : NEVER;
}

/* The first of `origin_ns`, `origin_ns + period_ns` and so on that is not before `at_ns`. */
static inline int64_t next_tick_ns(int64_t origin_ns, int64_t period_ns, int64_t at_ns)
{
    return origin_ns + (MAX(at_ns - origin_ns, 0) + period_ns - 1) / period_ns * period_ns;
}

/* When the next timer is due, or NEVER. */
static inline int64_t clock_next_ns(const struct clock *clock)
{
    return clock->next ? clock->next->key.words[0] : NEVER;
}

/* Advances to the next timer and fires it. Returns false if there is none. */
bool clock_step(struct clock *clock);
/* Cancels every timer. */
void clock_stop(struct clock *clock);
/* Does not touch the timers that are still set. */
void clock_free(struct clock *clock);

#endif
