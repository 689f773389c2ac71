#include "sim/cli/playing/experiment_plan.h"

#include <inttypes.h>

#include "core/base/hash.h"
#include "results/text/json_writer.h"
#include "sim/cli/playing/policies.h"

enum { MOST_RUNS = 1000000 };

const struct flag experiment_flags[] = {
    {"--seeds", "N", "play seeds 1 to N, in place of the experiment's"},
    {"--set", "KEY=VALUE", "change the scenario of every variant at a dotted path",
     .repeats = true},
    PLUGIN_FLAG,
    {0},
};

static bool blame_variant(const struct experiment_variant *variant, const struct error *cause,
                          struct error *error)
{
    error_at(error, variant->origin, "variant %s: %s", variant->name, cause->message);
    error->status = cause->status;
    return false;
}

static bool load_base(struct experiment_plan *plan, const struct arguments *arguments,
                      struct error *error)
{
    const struct experiment *experiment = &plan->experiment;
    struct words settings = {0};

    if (experiment->trace_files)
        vector_push(&settings, experiment->trace_files);
    FOR_EACH (setting, experiment->common)
        vector_push(&settings, *setting);

    struct words paths = {(const char *[]){experiment->scenario_path},
                          experiment->scenario_path != NULL};

    plan->base = load_with_flags(arguments, scenario_of_cluster, paths, &settings, error);
    vector_free(&settings);
    return plan->base != NULL;
}

static bool derive_variants(struct experiment_plan *plan, struct error *error)
{
    FOR_EACH (variant, plan->experiment.variants) {
        struct error cause = {0};
        struct scenario *scenario =
            scenario_derive(plan->base, variant->settings.items, variant->settings.count, &cause);

        if (!scenario)
            return blame_variant(variant, &cause, error);
        vector_push(&plan->scenarios, scenario);
        if (scenario->seed != plan->base->seed)
            return error_at(error, variant->origin,
                            "variant %s sets the seed; all variants share `seeds`", variant->name);
    }
    return true;
}

static bool plan_runs(struct experiment_plan *plan, const char *path, struct error *error)
{
    const struct experiment *experiment = &plan->experiment;
    size_t variants = experiment->variants.count;
    size_t runs = variants * (size_t)MAX(experiment->seed_count, 1);

    if (runs > MOST_RUNS)
        return error_at(error, (struct origin){path}, "plans %zu runs; the limit is %d", runs,
                        MOST_RUNS);
    for (size_t position = 0; position < runs; position++) {
        const struct scenario *scenario = plan->scenarios.items[position % variants];
        size_t round = position / variants;
        uint64_t seed = experiment->seeds.count  ? (uint64_t)experiment->seeds.items[round]
                        : experiment->seed_count ? round + 1
                                                 : scenario->seed;

        vector_push(
            &plan->runs,
            (struct planned_run){scenario, experiment->variants.items[position % variants].name,
                                 scenario->requeue, seed, experiment->audit, (int64_t)position});
    }
    return true;
}

/* Files count by their contents alone, since each shard's machine may hold them elsewhere. */
static void make_digest(struct experiment_plan *plan)
{
    const struct experiment *experiment = &plan->experiment;
    struct text facts = {0};

    text_printf(&facts, "%s %d %" PRIu64, SCHEDSIM_VERSION, experiment->audit,
                plan->runs.items[0].seed);
    text_append_json(&facts, experiment->name);
    FOR_EACH (seed, experiment->seeds)
        text_printf(&facts, " %" PRId64, *seed);
    for (size_t i = 0; i < plan->scenarios.count; i++) {
        const struct scenario *scenario = plan->scenarios.items[i];

        text_append_json(&facts, experiment->variants.items[i].name);
        for (size_t k = experiment->trace_files ? 1 : 0; k < scenario->overrides.count; k++)
            text_printf(&facts, " %zu %" PRIx64, k, hash_string(scenario->overrides.items[k]));
        FOR_EACH (input, scenario->inputs)
            text_append_json(&facts, input->digest);
    }
    text_printf(&plan->digest, "%016" PRIx64, hash_bytes(facts.items, facts.count));
    text_free(&facts);
}

bool experiment_plan_load(struct experiment_plan *plan, const struct arguments *arguments,
                          const char *path, struct error *error)
{
    struct experiment *experiment = &plan->experiment;

    *plan = (struct experiment_plan){0};
    if (!experiment_load(experiment, path, error) ||
        !arguments_integer(arguments, "--seeds", 1, MOST_SEEDS, &experiment->seed_count, error))
        return false;
    if (arguments_have(arguments, "--seeds"))
        vector_free(&experiment->seeds);
    experiment->audit |= arguments_have(arguments, "--audit");
    if (!load_base(plan, arguments, error) || !derive_variants(plan, error) ||
        !plan_runs(plan, path, error))
        return false;
    make_digest(plan);
    return true;
}

bool experiment_plan_check(const struct experiment_plan *plan, bool pulls_sources,
                           struct notes *notes, struct error *error)
{
    for (size_t i = 0; i < plan->scenarios.count; i++) {
        struct notes others = {0};
        struct error cause = {0};
        bool valid = check_run(&plan->runs.items[i], pulls_sources,
                               notes && i == 0 ? notes : &others, &cause);

        notes_free(&others);
        if (!valid)
            return blame_variant(&plan->experiment.variants.items[i], &cause, error);
    }
    return true;
}

void experiment_plan_free(struct experiment_plan *plan)
{
    FOR_EACH (scenario, plan->scenarios)
        scenario_free(*scenario);
    scenario_free(plan->base);
    vector_free(&plan->scenarios);
    vector_free(&plan->runs);
    text_free(&plan->digest);
    experiment_free(&plan->experiment);
}
