#include "sim/cluster/model.h"

#include "core/base/clock.h"

#define DEFAULT_STARTUP_NS (5 * SECOND_NS)
#define DEFAULT_PROVISIONING_NS (3 * SECOND_NS)
#define DEFAULT_CONTROLLER_NS (10 * MILLISECOND_NS)
/* kube-controller-manager's --node-monitor-grace-period. */
#define DEFAULT_NODE_GRACE_NS (50 * SECOND_NS)

/* Its --kube-api-qps and --kube-api-burst. */
enum { DEFAULT_QPS = 20, DEFAULT_BURST = 30, LARGEST_RATE = 1000000 };

static const char *const keys[] = {
    "kubelet",
    "controllers",
    "shortcuts",
    "costs",
    "replaceUnknownOwners",
    "resubmitOwnerless",
    "extendedResourceToleration",
    "podStartup",
    "podShutdown",
    "controllerLatency",
    "controllerQPS",
    "controllerBurst",
    "volumeProvisioning",
    "nodeMonitorGracePeriod",
    NULL,
};

static bool read_limiter(const struct value *section, struct token_bucket *limiter,
                         struct error *error)
{
    double qps = DEFAULT_QPS;
    int64_t burst = DEFAULT_BURST;

    if (!value_read_real(value_get(section, "controllerQPS"), 0, LARGEST_RATE, &qps, error) ||
        !value_read_integer(value_get(section, "controllerBurst"), 1, LARGEST_RATE, &burst, error))
        return false;
    *limiter = token_bucket_make(qps, burst);
    return true;
}

bool model_read(const struct value *section, struct model *model, struct error *error)
{
    const struct value *latency = value_get(section, "controllerLatency");

    *model = (struct model){
        .kubelet = true,
        .controllers = true,
        .shortcuts = true,
        .startup_ns = DEFAULT_STARTUP_NS,
        .shutdown_ns = NEVER,
        .controller_ns = DEFAULT_CONTROLLER_NS,
        .provisioning_ns = DEFAULT_PROVISIONING_NS,
        .node_grace_ns = DEFAULT_NODE_GRACE_NS,
    };
    if (!read_limiter(section, &model->controller_limiter, error))
        return false;
    if (!section)
        return true;
    if (!value_check_keys(section, keys, error) ||
        !value_read_bool(value_get(section, "kubelet"), &model->kubelet, error) ||
        !value_read_bool(value_get(section, "controllers"), &model->controllers, error) ||
        !value_read_bool(value_get(section, "shortcuts"), &model->shortcuts, error) ||
        !value_read_bool(value_get(section, "replaceUnknownOwners"),
                         &model->replaces_unknown_owners, error) ||
        !value_read_bool(value_get(section, "resubmitOwnerless"), &model->resubmits_ownerless,
                         error) ||
        !value_read_bool(value_get(section, "extendedResourceToleration"),
                         &model->tolerates_extended_resources, error) ||
        !value_read_duration(value_get(section, "podStartup"), &model->startup_ns, error) ||
        !value_read_duration(value_get(section, "podShutdown"), &model->shutdown_ns, error) ||
        !value_read_duration(value_get(section, "volumeProvisioning"), &model->provisioning_ns,
                             error) ||
        !value_read_duration(latency, &model->controller_ns, error) ||
        !value_read_duration(value_get(section, "nodeMonitorGracePeriod"), &model->node_grace_ns,
                             error))
        return false;
    /* Otherwise a pod that is replaced for ever would keep the clock from reaching `until`. */
    if (model->controller_ns == 0)
        return error_at(error, value_origin(latency), "controllerLatency must be more than 0");
    if (!model->controllers && (model->replaces_unknown_owners || model->resubmits_ownerless))
        return error_at(error, value_origin(section),
                        "replaceUnknownOwners and resubmitOwnerless need controllers: true");
    return true;
}
