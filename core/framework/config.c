#include "core/framework/config.h"

#include <string.h>

#include "core/base/clock.h"

static const char *const policy_names[REQUEUE_POLICY_COUNT] = {
    [REQUEUE_UNCONDITIONAL] = "unconditional",
    [REQUEUE_EVENTS] = "events",
    [REQUEUE_HINTS] = "hints",
    [REQUEUE_IDEAL] = "ideal",
};

/* Rounded from scripts/kubelab/baseline.jsonl, but for the watch delay, which is assumed. */
static const struct cost_model default_costs = {
    .attempt_ns = 50 * MICROSECOND_NS,
    .filter_ns = 2500,
    .score_ns = 2500,
    .topology_ns = 1500,
    .dry_run_empty_ns = 3 * MICROSECOND_NS,
    .dry_run_ns = 120 * MICROSECOND_NS,
    .hint_ns = 2 * MICROSECOND_NS,
    .api_call_ns = 3500 * MICROSECOND_NS,
    .watch_ns = MILLISECOND_NS,
};

const char *requeue_policy_name(enum requeue_policy policy)
{
    return policy_names[policy];
}

bool requeue_policy_from_name(const char *name, enum requeue_policy *policy)
{
    for (size_t i = 0; i < COUNT_OF(policy_names); i++) {
        if (strcmp(policy_names[i], name) == 0) {
            *policy = (enum requeue_policy)i;
            return true;
        }
    }
    return false;
}

struct profile_config profile_config_default(struct catalog *catalog)
{
    static const struct weighted_name cpu_and_memory[] = {{SYMBOL_CPU, 1}, {SYMBOL_MEMORY, 1}};
    struct weighted_names resources;

    slice_intern(catalog, &resources, cpu_and_memory, COUNT_OF(cpu_and_memory));
    return (struct profile_config){
        .scheduler_name = SYMBOL_DEFAULT_SCHEDULER,
        .percentage_of_nodes = -1,
        .args.fit = {.strategy = LEAST_ALLOCATED, .resources = resources},
        .args.balanced_resources = resources,
        .args.spread.system_defaults = true,
        .args.affinity.hard_weight = 1,
        .args.preemption = {.min_candidate_percentage = 10, .min_candidates = 100},
        .args.bind_timeout_ns = 10 * MINUTE_NS,
    };
}

static int64_t default_flush_age_ns(enum requeue_policy policy)
{
    if (policy == REQUEUE_IDEAL)
        return NEVER;
    return policy == REQUEUE_UNCONDITIONAL ? MINUTE_NS : 5 * MINUTE_NS;
}

struct scheduler_config scheduler_config_default(struct catalog *catalog,
                                                 enum requeue_policy policy)
{
    bool has_gates_of_1_34 = policy == REQUEUE_HINTS || policy == REQUEUE_IDEAL;
    struct scheduler_config config = {
        .requeue = policy,
        .initial_backoff_ns = SECOND_NS,
        .max_backoff_ns = 10 * SECOND_NS,
        .client_qps = 50,
        .client_burst = 100,
        .costs = default_costs,
        .pops_from_backoff = has_gates_of_1_34,
        .async_preemption = has_gates_of_1_34,
        .pre_check = policy == REQUEUE_EVENTS,
        .flush_age_ns = default_flush_age_ns(policy),
        .preemption.grace_ns = -1,
        .gang_timeout_ns = NEVER,
        .seed = 1,
    };

    vector_push(&config.profiles, profile_config_default(catalog));
    return config;
}

void scheduler_config_free(struct scheduler_config *config)
{
    vector_free(&config->profiles);
    vector_free(&config->hint_overrides);
    vector_free(&config->loaded_plugins);
    vector_free(&config->hint_replacements);
    vector_free(&config->custom_kinds);
}
