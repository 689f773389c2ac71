/* The `scheduler` section, and `model.costs`. */

#include "core/base/clock.h"
#include "sim/scenario/gpu_placement.h"
#include "sim/scenario/preemption.h"
#include "sim/scenario/release.h"
#include "sim/scenario/scenario.h"
#include "sim/scenario/scheduler_config.h"
#include "sim/values/scalar.h"

/* Each is paid for every node or pod, and the products must not overflow. */
#define HIGHEST_COST_NS HOUR_NS

#define SCHEDULER_KEYS                                                                             \
    NAMES("release", "requeue", "featureGates", "config", "queue", "hints", "preemption", "gangs", \
          "gpuPlacement")

static bool read_queue(const struct value *queue, struct scheduler_config *config,
                       struct error *error)
{
    const struct value *flush = value_get(queue, "flush");
    const char *text = value_text(flush, "");

    if (!value_check_keys(queue, NAMES("preCheck", "flush"), error) ||
        !value_read_bool(value_get(queue, "preCheck"), &config->features.queue.pre_check, error))
        return false;
    if (scalar_type(text) != VALUE_BOOLEAN || scalar_is_true(text))
        return value_read_duration(flush, &config->features.queue.flush_age_ns, error);
    config->features.queue.flush_age_ns = NEVER;
    return true;
}

static bool read_hints(struct decoder *decoder, const struct value *hints,
                       struct scheduler_config *config, struct error *error)
{
    config->corrects_all_hints = strcmp(value_text(hints, ""), "corrected") == 0;
    if (value_is_scalar(hints) && !config->corrects_all_hints)
        return value_refuse(hints, error, "corrected, or a map by plugin");
    if (!config->corrects_all_hints && !value_expect(hints, VALUE_MAP, error))
        return false;
    FOR_EACH (member, value_items(hints)) {
        /* A tool that converts YAML to JSON turns an unquoted `off` into false. */
        bool off = member->type == VALUE_BOOLEAN && !scalar_is_true(member->text);
        int mode = off ? HINT_MODE_OFF : HINT_MODE_UPSTREAM;

        if (!off && !value_read_choice(member, NAMES("upstream", "off", "corrected"), &mode, error))
            return false;
        vector_push(&config->hint_overrides,
                    (struct hint_override){symbol_intern(decoder->catalog, member->key),
                                           (enum hint_mode)mode, value_origin(member)});
    }
    return true;
}

static bool read_costs(const struct value *value, struct cost_model *costs, struct error *error)
{
    const struct {
        const char *key;
        int64_t *ns;
    } fields[] = {
        {"attempt", &costs->attempt_ns},
        {"filter", &costs->filter_ns},
        {"score", &costs->score_ns},
        {"topology", &costs->topology_ns},
        {"dryRunEmpty", &costs->dry_run_empty_ns},
        {"dryRun", &costs->dry_run_ns},
        {"hint", &costs->hint_ns},
        {"apiCall", &costs->api_call_ns},
        {"watch", &costs->watch_ns},
    };
    const char *keys[COUNT_OF(fields) + 1] = {0};

    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const struct value *cost = value_get(value, fields[i].key);

        if (!value_read_duration(cost, fields[i].ns, error))
            return false;
        if (*fields[i].ns > HIGHEST_COST_NS)
            return value_refuse(cost, error, "at most 1h");
        keys[i] = fields[i].key;
    }
    return value_check_keys(value, keys, error);
}

/* Upstream batches no pod while PodTopologySpread has default constraints, as it usually does. */
static void note_batching(struct decoder *decoder, const struct scheduler_config *config)
{
    symbol spread = symbol_find(decoder->catalog, "PodTopologySpread");

    FOR_EACH (profile, config->profiles) {
        bool has_defaults =
            profile->args.spread.system_defaults || profile->args.spread.defaults.count;

        if (!has_defaults || symbols_contain(profile->plugins[POINT_MULTI].disabled, spread))
            notes_add(decoder->notes, NOTE_NOT_MODELLED, profile->origin, 1,
                      "OpportunisticBatching: without default spread constraints, the real "
                      "scheduler may give a pod the next-best node of the one before it");
    }
}

bool scenario_read_scheduler(const struct scenario *scenario, enum requeue_policy policy,
                             struct decoder *decoder, struct scheduler_config *config,
                             struct error *error)
{
    const struct value *section = value_get(scenario->root, "scheduler");

    *config = scheduler_config_default(decoder->catalog, (struct features){0});
    config->seed = scenario->seed;

    bool ok = value_check_keys(section, SCHEDULER_KEYS, error) &&
              scenario_read_features(scenario, policy, decoder->notes, &config->features, error) &&
              scheduler_config_read(decoder, value_get(section, "config"), config, error) &&
              scenario_read_preemption(value_get(section, "preemption"), config, error) &&
              scenario_read_gangs(value_get(section, "gangs"), config, error) &&
              scenario_read_gpu_placement(decoder->catalog, value_get(section, "gpuPlacement"),
                                          config, error) &&
              read_queue(value_get(section, "queue"), config, error) &&
              read_hints(decoder, value_get(section, "hints"), config, error) &&
              read_costs(value_at(scenario->root, "model.costs"), &config->costs, error);

    if (ok && config->features.opportunistic_batching)
        note_batching(decoder, config);
    return ok;
}
