#include "core/base/clock.h"

#define IMMINENT_NS (100 * MILLISECOND_NS)

static struct heap *heap_of(struct clock *clock, const struct timer *timer)
{
    return timer->distant ? &clock->distant : &clock->imminent;
}

static struct heap_link *next_link(const struct clock *clock)
{
    struct heap_link *imminent = heap_top(&clock->imminent);
    struct heap_link *distant = heap_top(&clock->distant);

    return !imminent || (distant && heap_key_less(&distant->key, &imminent->key)) ? distant
                                                                                  : imminent;
}

void timer_set(struct clock *clock, struct timer *timer, int64_t at_ns)
{
    timer_cancel(clock, timer);
    timer->distant = at_ns > clock->now_ns + IMMINENT_NS;
    heap_push(heap_of(clock, timer), &timer->link,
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
    heap_remove(heap_of(clock, timer), &timer->link);
    clock->foreground_timers -= !timer->background;
}

int64_t clock_next_ns(const struct clock *clock)
{
    const struct heap_link *top = next_link(clock);

    return top ? top->key.words[0] : NEVER;
}

bool clock_step(struct clock *clock)
{
    struct heap_link *top = next_link(clock);

    if (!top)
        return false;

    struct timer *timer = CONTAINER_OF(top, struct timer, link);

    clock->now_ns = timer_due_ns(timer);
    timer_cancel(clock, timer);
    timer->fire(timer->context);
    return true;
}

void clock_stop(struct clock *clock)
{
    while (heap_pop(&clock->imminent) || heap_pop(&clock->distant))
        continue;
    clock->foreground_timers = 0;
}

void clock_free(struct clock *clock)
{
    vector_free(&clock->imminent);
    vector_free(&clock->distant);
}
