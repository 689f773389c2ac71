/* The arithmetic of a HorizontalPodAutoscaler: from a metric to replicas, and how fast it gets
 * there. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_AUTOSCALING_SCALING_RULES_H
#define SCHEDSIM_SIM_CONTROLLERS_AUTOSCALING_SCALING_RULES_H

#include "core/base/clock.h"
#include "sim/manifests/autoscaler.h"

struct measurement {
    enum target_type type;
    double total;  /* shared evenly by the Ready pods */
    double target; /* for one pod, unless the type is TARGET_VALUE */
    int32_t replicas;
    int32_t active;
    int32_t ready;
};

struct timed_count {
    int64_t at_ns;
    int32_t count;
};

struct timed_counts {
    VECTOR_OF(struct timed_count);
};

/* A zeroed one is that of a new autoscaler. */
struct scaling_history {
    struct timed_counts recommendations;
    struct timed_counts changes; /* replicas added, or if negative, removed */
};

/* The replicas that one metric calls for. */
int32_t scaling_recommend(const struct autoscaler *autoscaler, struct measurement measured);
/* The replicas to have now, after the windows, policies and bounds. It enters the history. */
int32_t scaling_decide(const struct autoscaler *autoscaler, struct scaling_history *history,
                       int32_t replicas, struct timed_count recommended);
/* Within minReplicas and maxReplicas. */
int32_t scaling_bound(const struct autoscaler *autoscaler, int64_t replicas);
void scaling_history_free(struct scaling_history *history);

#endif
