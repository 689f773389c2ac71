/* The backoff queues. Their flush ticks each second; the timer is set for the next tick that
 * matters. */
#ifndef SCHEDSIM_CORE_QUEUE_BACKOFF_H
#define SCHEDSIM_CORE_QUEUE_BACKOFF_H

#include "core/queue/entry.h"

struct backoff {
    const struct scheduler_config *config;
    struct clock *clock;
    struct heap rejected; /* may be popped early */
    struct heap failed;   /* without rejectors: never popped early */
    struct timer flush;
};

bool backoff_applies(const struct backoff *backoff, const struct queue_entry *entry);
void backoff_add(struct backoff *backoff, struct queue_entry *entry);
void backoff_remove(struct backoff *backoff, struct queue_entry *entry);
/* An entry whose backoff is over, or NULL; then the flush is set for the next one. */
struct queue_entry *backoff_next_completed(struct backoff *backoff);
void backoff_free(struct backoff *backoff);

#endif
