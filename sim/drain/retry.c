#include "sim/drain/retry.h"

void retry_after(struct retries *retries, struct retry *retry, int64_t delay_ns)
{
    retry->failed_ns = retries->clock->now_ns;
    retry->delay_ns = delay_ns;
    retry->asleep = retries_are_quiet(retries);
    if (retry->asleep)
        list_append(&retries->sleepers, &retry->link);
    else
        timer_set(retries->clock, &retry->timer, retry->failed_ns + delay_ns);
}

bool retry_cancel(struct retries *retries, struct retry *retry)
{
    bool was_waiting = retry->asleep || timer_is_set(&retry->timer);

    if (retry->asleep)
        list_remove(&retries->sleepers, &retry->link);
    retry->asleep = false;
    timer_cancel(retries->clock, &retry->timer);
    return was_waiting;
}

void retries_wake(struct retries *retries)
{
    int64_t now_ns = retries->clock->now_ns;

    retries->last_change_ns = now_ns;
    LIST_FOR_EACH (link, retries->sleepers) {
        struct retry *retry = CONTAINER_OF(link, struct retry, link);

        retry->asleep = false;
        timer_set(retries->clock, &retry->timer,
                  next_tick_ns(retry->failed_ns + retry->delay_ns, retry->delay_ns, now_ns));
    }
    retries->sleepers = (struct list){0};
}
