#include "results/text/json_writer.h"
#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/playing/experiment_plan.h"
#include "sim/cli/playing/policies.h"

/* Any file but an experiment is checked as a scenario: its own, or one that only names it. */
static const struct file_type {
    const char *title;
    const char *key; /* under which a scenario names it, or NULL */
} file_types[] = {
    [OPERAND_SCENARIO] = {"scenario"},
    [OPERAND_EXPERIMENT] = {"experiment"},
    [OPERAND_SCHEDULER_CONFIG] = {"scheduler configuration", "scheduler.config"},
    [OPERAND_MANIFESTS] = {"manifests", "objects"},
    [OPERAND_TRACE] = {"trace"},
};

static struct scenario *load_as(const struct arguments *arguments, const char *path,
                                const struct file_type *type, struct error *error)
{
    struct text setting = {0};

    if (!type->key)
        return load_with_flags(arguments, scenario_of_cluster, (struct words){&path, 1}, NULL,
                               error);
    text_printf(&setting, "%s=", type->key);
    text_append_json(&setting, path);

    struct words first = {(const char *[]){setting.items}, 1};
    struct scenario *scenario =
        load_with_flags(arguments, scenario_of_cluster, (struct words){0}, &first, error);

    text_free(&setting);
    return scenario;
}

static bool validate_scenario(const struct arguments *arguments, const char *path,
                              const struct file_type *type, struct notes *notes,
                              struct error *error)
{
    struct scenario *scenario = load_as(arguments, path, type, error);
    struct plan plan = {0};
    bool valid = scenario && plan_policies(arguments, scenario, &plan, error);

    /* A gate or a field may be valid in one release, and not in the next. */
    for (size_t i = 0; valid && i < plan.count; i++) {
        if (i == 0 || plan.items[i].scenario != plan.items[i - 1].scenario)
            valid = check_run(&plan.items[i], true, notes, error);
    }
    plan_free(&plan);
    scenario_free(scenario);
    return valid;
}

static bool validate_experiment(const struct arguments *arguments, const char *path,
                                struct notes *notes, struct error *error)
{
    struct experiment_plan plan;
    bool valid = experiment_plan_load(&plan, arguments, path, error) &&
                 experiment_plan_check(&plan, true, notes, error);

    experiment_plan_free(&plan);
    return valid;
}

static bool validate(const struct arguments *arguments, struct error *error)
{
    FOR_EACH (path, arguments->operands) {
        const struct file_type *type = &file_types[operand_type_of(*path)];
        struct notes notes = {0};
        struct error fault = {0};
        struct text line = {0};

        if (type == &file_types[OPERAND_EXPERIMENT]
                ? validate_experiment(arguments, *path, &notes, &fault)
                : validate_scenario(arguments, *path, type, &notes, &fault)) {
            text_append_printable(&line, *path);
            text_printf(&line, ": ok (%s)\n", type->title);
            print_text(&line, stdout);
            print_notes(&notes);
        } else {
            add_error(error, &fault);
        }
        notes_free(&notes);
    }
    return !error_is_set(error);
}

const struct command validate_command = {
    .name = "validate",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Read and check files, and run nothing",
    .details = "A file is a scenario, an experiment, manifests, a KubeSchedulerConfiguration or a\n"
               "trace. Each is checked on its own; put a trace of several files in one folder.\n",
    .examples = "  schedsim validate scenario.yaml experiment.yaml cluster.yaml\n",
    .flags = {scenario_flags},
    .run = validate,
};
