/* A rate limiter as client-go uses them: `burst` calls at once, then `per_second`. */
#ifndef SCHEDSIM_CORE_BASE_TOKEN_BUCKET_H
#define SCHEDSIM_CORE_BASE_TOKEN_BUCKET_H

#include "core/base/time_sum.h"

struct token_bucket {
    int64_t interval_ns; /* to earn one token; 0 without a limit */
    int64_t depth_ns;    /* to earn a full bucket */
    int64_t full_ns;     /* when the bucket is full again */
};

/* A rate of 0 or less means no limit. The bucket starts full. */
static inline struct token_bucket token_bucket_make(double per_second, int64_t burst)
{
    double interval_ns = per_second > 0 ? MIN((double)SECOND_NS / per_second, (double)DAY_NS) : 0;
    double depth_ns = (double)(int64_t)interval_ns * (double)MAX(burst, 1);

    return (struct token_bucket){(int64_t)interval_ns, (int64_t)MIN(depth_ns, (double)LONGEST_NS),
                                 0};
}

/* From when a token can be had without waiting. */
static inline int64_t token_bucket_next_ns(const struct token_bucket *bucket)
{
    return bucket->full_ns + bucket->interval_ns - bucket->depth_ns;
}

/* Reserves a token, and returns the time from which it may be used. */
static inline int64_t token_bucket_take(struct token_bucket *bucket, int64_t now_ns)
{
    bucket->full_ns = time_sum_ns(MAX(bucket->full_ns, now_ns), bucket->interval_ns);
    return MAX(now_ns, bucket->full_ns - bucket->depth_ns);
}

#endif
