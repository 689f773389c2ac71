/* Everything that can be set about the scheduler. Lists are interned in the run's catalog. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_CONFIG_H
#define SCHEDSIM_CORE_FRAMEWORK_CONFIG_H

#include "core/api/shape.h"
#include "core/base/error.h"
#include "core/release/features.h"

enum extension_point {
    POINT_MULTI,
    POINT_PRE_ENQUEUE,
    POINT_QUEUE_SORT,
    POINT_PRE_FILTER,
    POINT_FILTER,
    POINT_POST_FILTER,
    POINT_PRE_SCORE,
    POINT_SCORE,
    POINT_RESERVE,
    POINT_PERMIT,
    POINT_PRE_BIND,
    POINT_BIND,
    POINT_POST_BIND,
    POINT_COUNT,
};

/* A plugin, or a resource, with its weight; 0 if a plugin has none written. */
struct weighted_name {
    symbol name;
    int32_t weight;
};

struct weighted_names {
    SLICE_OF(struct weighted_name);
};

/* One extension point as the user wrote it; the framework merges it with the defaults. */
struct plugin_set {
    struct weighted_names enabled;
    struct symbols disabled; /* may hold "*" */
};

enum scoring_strategy { LEAST_ALLOCATED, MOST_ALLOCATED, REQUESTED_TO_CAPACITY_RATIO };

struct utilization_point {
    int32_t utilization;
    int32_t score; /* 0 to 10 */
};

/* pluginConfig, with defaults filled in. */
struct plugin_args {
    struct {
        enum scoring_strategy strategy;
        struct weighted_names resources;
        SLICE(struct utilization_point) shape;
        struct symbols ignored_resources;
        struct symbols ignored_resource_groups;
    } fit;
    struct weighted_names balanced_resources;
    struct node_affinity added_affinity;
    struct {
        bool system_defaults;               /* defaultingType System */
        struct spread_constraints defaults; /* for defaultingType List; without selectors */
    } spread;
    struct {
        int32_t hard_weight;
        bool ignores_preferred_terms_of_existing_pods;
    } affinity;
    struct {
        int32_t min_candidate_percentage;
        int32_t min_candidates;
    } preemption;
    int64_t bind_timeout_ns;       /* VolumeBinding */
    struct symbols service_labels; /* ServiceAffinity */
    const struct value *written;   /* all of pluginConfig, for loaded plugins */
};

struct profile_config {
    symbol scheduler_name;
    int32_t percentage_of_nodes; /* negative to take the scheduler's */
    struct plugin_set plugins[POINT_COUNT];
    struct plugin_args args;
    struct origin origin; /* for errors about its plugins */
};

/* What the scheduler's work costs in simulated time. */
struct cost_model {
    int64_t attempt_ns;
    int64_t filter_ns;        /* for each node examined */
    int64_t score_ns;         /* for each feasible node */
    int64_t topology_ns;      /* for each node in the cluster, in a PreFilter that counts pods */
    int64_t dry_run_empty_ns; /* for a node without lower-priority pods */
    int64_t dry_run_ns;       /* for a node with some */
    int64_t hint_ns;
    int64_t api_call_ns;
    int64_t watch_ns;
};

enum hint_mode { HINT_MODE_UPSTREAM, HINT_MODE_OFF, HINT_MODE_CORRECTED };

struct hint_override {
    symbol plugin;
    enum hint_mode mode;
    struct origin origin;
};

enum victim_order { VICTIMS_UPSTREAM, VICTIMS_LEAST_WORK_LOST, VICTIMS_FEWEST_PODS };

/* What-ifs on preemption. All zeros, with a negative grace, is upstream's behaviour. */
struct preemption_config {
    bool off;
    bool delayed; /* a gang's victims go only if the whole gang then fits */
    bool budgets_are_hard;
    enum victim_order victim_order;
    int64_t grace_ns; /* of victims; negative for their own */
};

enum gang_mode {
    GANGS_BY_FORM, /* as the scheduler that each form of PodGroup belongs to */
    GANGS_AT_PERMIT,
    GANGS_IN_ONE_CYCLE,
};

enum gpu_placement {
    GPU_PLACEMENT_NONE,
    GPU_PLACEMENT_RANDOM,
    GPU_PLACEMENT_DOT_PRODUCT,
    GPU_PLACEMENT_CLUSTERING,
    GPU_PLACEMENT_PACKING,
    GPU_PLACEMENT_BEST_FIT,
    GPU_PLACEMENT_FGD,
};

struct scheduler_config {
    struct features features; /* the release's, with the scenario's gates and settings */
    VECTOR(struct profile_config) profiles; /* at least one */
    int32_t percentage_of_nodes;            /* 0 for the adaptive default */
    int64_t initial_backoff_ns;
    int64_t max_backoff_ns;
    double client_qps;
    int64_t client_burst;
    struct cost_model costs;

    struct preemption_config preemption;
    enum gpu_placement gpu_placement;
    enum gang_mode gang_mode;
    int64_t gang_timeout_ns; /* at Permit, for a group that states none; NEVER for its form's */
    VECTOR(struct hint_override) hint_overrides;
    bool corrects_all_hints;                      /* and mends the queue's own faults too */
    VECTOR(const struct plugin *) loaded_plugins; /* on unless disabled, after the built-in ones */
    VECTOR(struct hint_replacement) hint_replacements;
    VECTOR(const char *) custom_kinds; /* their names, from KIND_FIRST_CUSTOM */
    bool audit;
    uint64_t seed;
};

/* With one default profile. */
struct scheduler_config scheduler_config_default(struct catalog *catalog, struct features features);
struct profile_config profile_config_default(struct catalog *catalog);
void scheduler_config_free(struct scheduler_config *config);

#endif
