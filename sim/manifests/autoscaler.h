/* A HorizontalPodAutoscaler. */
#ifndef SCHEDSIM_SIM_MANIFESTS_AUTOSCALER_H
#define SCHEDSIM_SIM_MANIFESTS_AUTOSCALER_H

#include "core/api/workload.h"

enum target_type { TARGET_UTILIZATION, TARGET_AVERAGE_VALUE, TARGET_VALUE };

struct metric {
    symbol name;      /* of the resource, or of the custom or external metric */
    symbol container; /* whose request a utilization is of; SYMBOL_EMPTY for the pod's */
    enum target_type type;
    uint32_t unused;
    int64_t target_milli; /* thousandths of the value, or of the request */
};

struct scaling_policy {
    int32_t value;
    uint32_t is_percent;
    int64_t period_ns;
};

enum policy_choice { CHOOSE_MAX, CHOOSE_MIN, CHOOSE_DISABLED };

/* For one direction. */
struct scaling_rules {
    int64_t window_ns;
    enum policy_choice choice;
    SLICE(struct scaling_policy) policies;
    int64_t tolerance_milli;
};

struct autoscaler {
    struct object meta;
    struct owner target;
    int32_t min_replicas;
    int32_t max_replicas;
    SLICE(struct metric) metrics;
    bool has_behavior; /* without it, `up.policies` give way to an older limit */
    struct scaling_rules up;
    struct scaling_rules down;
};

DEFINE_DOWNCASTS(autoscaler, kind == KIND_AUTOSCALER)

#endif
