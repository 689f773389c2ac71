#include "results/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/policies.h"

static bool validate_scenario(const struct arguments *arguments, const char *path,
                              struct notes *notes, struct error *error)
{
    struct scenario *scenario = load_with_flags(arguments, path, NULL, error);
    struct plan plan = {0};

    if (!scenario)
        return false;

    bool valid = plan_policies(arguments, scenario, &plan, error) &&
                 check_run(&plan.items[0], true, notes, error);

    vector_free(&plan);
    scenario_free(scenario);
    return valid;
}

/* Every file is checked. The last error is the command's; the earlier ones are printed here. */
static bool validate(const struct arguments *arguments, struct error *error)
{
    FOR_EACH (path, arguments->operands) {
        struct notes notes = {0};
        struct error fault = {0};
        struct text line = {0};

        if (validate_scenario(arguments, *path, &notes, &fault)) {
            text_append_printable(&line, *path);
            text_append(&line, ": ok\n");
            print_text(&line, stdout);
            print_notes(&notes);
        } else {
            if (error_is_set(error))
                print_error(error);
            *error = fault;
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
    .examples = "  schedsim validate scenario.yaml\n",
    .flags = {scenario_flags},
    .run = validate,
};
