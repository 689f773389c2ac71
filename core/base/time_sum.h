/* Totals of time that can grow while the clock stands still, such as costs and reserved calls. */
#ifndef SCHEDSIM_CORE_BASE_TIME_SUM_H
#define SCHEDSIM_CORE_BASE_TIME_SUM_H

#include "core/base/clock.h"

/* Where they stop. No run gets there, even with one time of up to LONGEST_NS taken off. */
#define UNREACHABLE_NS (2 * LONGEST_NS + DAY_NS)

/* Neither term may be above UNREACHABLE_NS. */
static inline int64_t time_sum_ns(int64_t a_ns, int64_t b_ns)
{
    return MIN(a_ns + b_ns, UNREACHABLE_NS);
}

/* `total_ns` and `count` times `each_ns`. */
static inline int64_t time_charge_ns(int64_t total_ns, int64_t count, int64_t each_ns)
{
    int64_t product_ns;

    if (__builtin_mul_overflow(count, each_ns, &product_ns))
        return UNREACHABLE_NS;
    return time_sum_ns(total_ns, MIN(product_ns, UNREACHABLE_NS));
}

#endif
