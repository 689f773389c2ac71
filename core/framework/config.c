#include "core/framework/config.h"

#include "core/base/clock.h"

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

struct scheduler_config scheduler_config_default(struct catalog *catalog, struct features features)
{
    struct scheduler_config config = {
        .features = features,
        .initial_backoff_ns = SECOND_NS,
        .max_backoff_ns = 10 * SECOND_NS,
        .client_qps = 50,
        .client_burst = 100,
        .costs = default_costs,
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
