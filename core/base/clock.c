#include "core/base/clock.h"

void timer_set(struct clock *clock, struct timer *timer, int64_t at_ns)
{
    timer_cancel(clock, timer);
    heap_push(&clock->timers, &timer->link,
              (struct heap_key){{MAX(at_ns, clock->now_ns), clock->sequence++}});
    clock->foreground_timers += !timer->background;
}

void timer_set_by(struct clock *clock, struct timer *timer, int64_t at_ns)
{
    if (at_ns < timer_due_ns(timer))
        timer_set(clock, timer, at_ns);
}

void timer_cancel(struct clock *clock, struct timer *timer)
{
    if (!timer_is_set(timer))
        return;
    heap_remove(&clock->timers, &timer->link);
    clock->foreground_timers -= !timer->background;
}

int64_t clock_next_ns(const struct clock *clock)
{
    const struct heap_link *top = heap_top(&clock->timers);

    return top ? top->key.words[0] : NEVER;
}

bool clock_step(struct clock *clock)
{
    struct heap_link *top = heap_top(&clock->timers);

    if (!top)
        return false;

    struct timer *timer = CONTAINER_OF(top, struct timer, link);

    clock->now_ns = timer_due_ns(timer);
    timer_cancel(clock, timer);
    timer->fire(timer->context);
    return true;
}

void clock_free(struct clock *clock)
{
    vector_free(&clock->timers);
}
