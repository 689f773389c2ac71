/* What a plugin can reach of the scheduler, as upstream's framework.Handle. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_HANDLE_H
#define SCHEDSIM_CORE_FRAMEWORK_HANDLE_H

#include "core/cache/undo_log.h"
#include "core/framework/client.h"
#include "core/framework/config.h"

struct plugin;
struct scheduler; /* only core/loop sees inside */

/* What the scheduling loop does for plugins. */
struct loop_methods {
    /* Moves a waiting pod to the active queue. */
    void (*activate)(struct scheduler *scheduler, const struct pod *pod);
    /* Grows whenever a pod arrives or fails. */
    int64_t (*queue_sequence)(const struct scheduler *scheduler);
    /* Appends the queue's pods that are not assumed on a node, in no order. */
    void (*list_pending)(const struct scheduler *scheduler, struct pod_list *pods);

    /* Both do nothing, and return false, unless the pod waits at Permit: for `by`, in the first. */
    bool (*allow_waiting)(struct scheduler *scheduler, const struct pod *pod,
                          const struct plugin *by);
    bool (*reject_waiting)(struct scheduler *scheduler, const struct pod *pod,
                           const struct plugin *by, const char *reason);
    /* How many of the pod's siblings are turned away, and give up their nodes in this instant. */
    int32_t (*count_rejected_siblings)(const struct scheduler *scheduler, const struct pod *pod);

    bool (*is_preempting_for)(const struct scheduler *scheduler, const struct pod *pod);
    bool (*is_preempting_for_gang)(const struct scheduler *scheduler,
                                   const struct pod_shape *shape);
};

/* It outlives the plugin's instance. */
struct handle {
    struct catalog *catalog;
    struct cache *cache;
    struct clock *clock;
    const struct api_client *client;
    const struct plugin_args *args; /* of the instance's profile */
    const struct scheduler_config *config;
    const struct registry *registry;
    const struct undo_log *trials; /* while it is open, all that happens will be undone */
    struct cards *cards;           /* of that cache */
    const struct gpu_workload *gpu_workload;
    struct gangs *gangs;
    struct pod_evaluator *evaluator;

    const struct loop_methods *loop;
    struct scheduler *scheduler; /* to pass to those */
};

#endif
