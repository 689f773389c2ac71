/* A scenario's `drain` event, with its defaults filled in. docs/drains.md describes the keys. */
#ifndef SCHEDSIM_SIM_DRAIN_SETTINGS_H
#define SCHEDSIM_SIM_DRAIN_SETTINGS_H

#include "core/api/workload.h"
#include "core/eviction/drain_order.h"
#include "core/eviction/eviction_queue.h"
#include "sim/values/value.h"

enum drain_tool { TOOL_KUBECTL, TOOL_KARPENTER };
enum cordon_mode { CORDON_ALL, CORDON_EACH };
enum replace_mode { REPLACE_IF_POOLED, REPLACE_ALWAYS, REPLACE_NEVER };
/* What becomes of a node once it is drained. */
enum sequel { THEN_KEEP, THEN_UNCORDON, THEN_DELETE };

/* Who wants the node gone: an event of the scenario, Karpenter, the cloud, or a pool's scale-down.
 */
enum drain_cause {
    CAUSE_EVENT,
    CAUSE_EMPTY,
    CAUSE_UNDERUTILIZED,
    CAUSE_DRIFTED,
    CAUSE_EXPIRED,
    CAUSE_INTERRUPTED,
    CAUSE_DELETED,
    CAUSE_SCALE_DOWN,
    DRAIN_CAUSE_COUNT,
};

struct client_settings {
    double qps; /* 0 for no limit */
    int64_t burst;
    int64_t latency_ns;
};

struct drain_settings {
    struct origin origin;
    enum drain_tool tool;
    enum drain_cause cause;
    struct count_or_percent max_concurrent; /* a share of the event's nodes is rounded up */
    enum cordon_mode cordon;
    enum replace_mode replace;
    enum sequel then;
    bool then_is_written;
    int64_t then_after_ns;
    struct client_settings client;

    /* kubectl */
    struct kubectl_flags flags;
    bool disables_eviction;
    int64_t grace_ns;   /* negative for each pod's own */
    int64_t timeout_ns; /* or NEVER */

    /* Karpenter */
    struct eviction_queue_config queue;
    int64_t termination_grace_ns; /* or NEVER */
};

const char *drain_tool_name(enum drain_tool tool);
const char *drain_cause_name(enum drain_cause cause);
/* Those of an event that names the tool and says no more. */
struct drain_settings drain_settings_of(enum drain_tool tool);
bool drain_settings_read(const struct value *event, struct drain_settings *settings,
                         struct error *error);

#endif
