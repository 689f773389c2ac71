#include "core/base/clock.h"

#define IMMINENT_NS (100 * MILLISECOND_NS)
#define SOON_NS (10 * SECOND_NS)

static struct heap_link *find_next(const struct clock *clock)
{
    const struct heap_item *least = NULL;

    for (const struct heap *tier = clock->tiers; tier < clock->tiers + CLOCK_TIERS; tier++) {
        if (tier->count && (!least || heap_key_less(&tier->items[0].key, &least->key)))
            least = &tier->items[0];
    }
    return least ? least->link : NULL;
}

void timer_set(struct clock *clock, struct timer *timer, int64_t at_ns)
{
    timer_cancel(clock, timer);
    at_ns = MAX(at_ns, clock->now_ns);
    timer->tier = (at_ns - clock->now_ns > IMMINENT_NS) + (at_ns - clock->now_ns > SOON_NS);
    heap_push(&clock->tiers[timer->tier], &timer->link,
              (struct heap_key){{at_ns, clock->sequence++}});
    if (!clock->next || at_ns < clock_next_ns(clock))
        clock->next = &timer->link;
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
    heap_remove(&clock->tiers[timer->tier], &timer->link);
    if (clock->next == &timer->link)
        clock->next = find_next(clock);
    clock->foreground_timers -= !timer->background;
}

/* The next timer of a far tier was set long ago, so its owner has left the processor's cache. */
static void prefetch_owner_of_next(const struct heap *tier)
{
    enum { BYTES_AROUND = 128 };

    if (tier->count)
        memory_prefetch((const char *)heap_top(tier) - BYTES_AROUND, (size_t)2 * BYTES_AROUND);
}

bool clock_step(struct clock *clock)
{
    if (!clock->next)
        return false;

    struct timer *timer = CONTAINER_OF(clock->next, struct timer, link);

    clock->now_ns = timer_due_ns(timer);
    timer_cancel(clock, timer);
    if (timer->tier)
        prefetch_owner_of_next(&clock->tiers[timer->tier]);
    timer->fire(timer->context);
    return true;
}

void clock_stop(struct clock *clock)
{
    for (size_t tier = 0; tier < CLOCK_TIERS; tier++) {
        while (heap_pop(&clock->tiers[tier]))
            continue;
    }
    clock->next = NULL;
    clock->foreground_timers = 0;
}

void clock_free(struct clock *clock)
{
    for (size_t tier = 0; tier < CLOCK_TIERS; tier++)
        vector_free(&clock->tiers[tier]);
}
