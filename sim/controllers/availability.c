#include "sim/controllers/availability.h"

#include "core/base/memory.h"

static bool is_lower_share(struct readiness a, struct readiness b)
{
    return a.ready < a.desired &&
           (b.ready >= b.desired || (int64_t)a.ready * b.desired < (int64_t)b.ready * a.desired);
}

void availability_begin(struct availability *availability)
{
    availability->up = true;
    availability->lowest = availability->latest;
}

void availability_observe(struct availability *availability, struct readiness now)
{
    struct readiness before = availability->latest;

    availability->latest = now;
    availability->fewest_ready = MIN(availability->fewest_ready, now.ready);
    if (before.ready >= before.desired)
        availability->short_since_ns = now.at_ns;
    if (!availability->up) {
        if (now.desired > 0 && now.ready >= now.desired)
            availability_begin(availability);
        return;
    }
    if (before.ready < before.desired)
        availability->degraded_ns += now.at_ns - before.at_ns;
    if (before.ready == 0 && before.desired > 0)
        availability->down_ns += now.at_ns - before.at_ns;
    if (now.ready < before.ready && is_lower_share(now, availability->lowest))
        availability->lowest = now;
}
