#include "sim/scenario/preemption.h"

#include "sim/values/scalar.h"

enum { PERCENT = 100 };

enum preemption_mode { MODE_OFF, MODE_SYNC, MODE_ASYNC };

static bool read_mode(const struct value *value, struct scheduler_config *config,
                      struct error *error)
{
    int mode = config->features.async_preemption ? MODE_ASYNC : MODE_SYNC;

    /* A tool that converts YAML to JSON turns an unquoted `off` into false. */
    if (value && value->type == VALUE_BOOLEAN && !scalar_is_true(value->text))
        mode = MODE_OFF;
    else if (!value_read_choice(value, NAMES("off", "sync", "async"), &mode, error))
        return false;
    config->preemption.off = mode == MODE_OFF;
    config->features.async_preemption = mode == MODE_ASYNC;
    return true;
}

static bool read_candidates(const struct value *section, struct scheduler_config *config,
                            struct error *error)
{
    int64_t percentage = -1;
    int64_t least = -1;

    if (!value_read_integer(value_get(section, "candidatePercentage"), 0, PERCENT, &percentage,
                            error) ||
        !value_read_integer(value_get(section, "minCandidates"), 1, INT32_MAX, &least, error))
        return false;
    FOR_EACH (profile, config->profiles) {
        if (percentage >= 0)
            profile->args.preemption.min_candidate_percentage = (int32_t)percentage;
        if (least >= 0)
            profile->args.preemption.min_candidates = (int32_t)least;
    }
    return true;
}

bool scenario_read_preemption(const struct value *section, struct scheduler_config *config,
                              struct error *error)
{
    struct preemption_config *preemption = &config->preemption;
    int budgets = 0;
    int order = VICTIMS_UPSTREAM;

    if (!value_check_keys(section,
                          NAMES("mode", "delayed", "budgets", "candidatePercentage",
                                "minCandidates", "victimOrder", "gracePeriod"),
                          error) ||
        !read_mode(value_get(section, "mode"), config, error) ||
        !read_candidates(section, config, error) ||
        !value_read_bool(value_get(section, "delayed"), &preemption->delayed, error) ||
        !value_read_choice(value_get(section, "budgets"), NAMES("soft", "hard"), &budgets, error) ||
        !value_read_choice(value_get(section, "victimOrder"),
                           NAMES("upstream", "leastWorkLost", "fewestPods"), &order, error) ||
        !value_read_duration(value_get(section, "gracePeriod"), &preemption->grace_ns, error))
        return false;
    preemption->budgets_are_hard = budgets;
    preemption->victim_order = (enum victim_order)order;
    return true;
}

bool scenario_read_gangs(const struct value *section, struct scheduler_config *config,
                         struct error *error)
{
    const struct value *written = value_get(section, "mode");
    int mode = GANGS_BY_FORM;

    if (!value_check_keys(section, NAMES("mode", "timeout"), error) ||
        !value_read_choice(written, NAMES("byForm", "permit", "oneCycle"), &mode, error) ||
        !value_read_duration(value_get(section, "timeout"), &config->gang_timeout_ns, error))
        return false;
    if (mode == GANGS_AT_PERMIT &&
        (config->features.workload_aware_preemption || config->preemption.delayed))
        return error_at(
            error, value_origin(written),
            "delayed and workload-aware preemption place a gang in one cycle, not at Permit");
    config->gang_mode = (enum gang_mode)mode;
    return true;
}
