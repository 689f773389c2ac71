/* What the scheduler's API calls take: the client's rate limit, and then the latency. */
#ifndef SCHEDSIM_CORE_LOOP_CALLS_H
#define SCHEDSIM_CORE_LOOP_CALLS_H

#include "core/base/token_bucket.h"

struct calls {
    struct token_bucket limit;
    int64_t latency_ns;
    int64_t count;
    double throttled_ns; /* summed over concurrent calls, so it can outgrow any clock */
};

/* Makes a call now, and returns when the server handles it. */
static inline int64_t calls_make(struct calls *calls, int64_t now_ns)
{
    int64_t sent_ns = token_bucket_take(&calls->limit, now_ns);

    calls->count++;
    calls->throttled_ns += (double)(sent_ns - now_ns);
    return sent_ns + calls->latency_ns;
}

#endif
