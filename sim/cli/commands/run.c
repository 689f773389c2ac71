#include "sim/cli/commands.h"
#include "sim/cli/playing/policies.h"

static bool run(const struct arguments *arguments, struct error *error)
{
    struct scenario *scenario = load_cluster(arguments, error);

    if (!scenario)
        return false;

    bool done = play_policies(arguments, scenario, error);

    scenario_free(scenario);
    return done;
}

const struct command run_command = {
    .name = "run",
    .operands = "SCENARIO|DUMP...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Play a scenario under one or more releases or requeue policies",
    .details = "Each is one run. The runs are stored, and then shown side by side.\n"
               "Manifests that follow a dump are applied to it.\n",
    .examples = "  schedsim run scenario.yaml --requeue unconditional,events,hints\n"
                "  schedsim run scenario.yaml --release 1.33,1.36\n"
                "  schedsim run scenario.yaml --db results.db --audit --seed 7\n"
                "  schedsim run scenario.yaml --set scheduler.config.podMaxBackoffSeconds=1\n",
    .flags = {scenario_flags, recording_flags, FLAGS(FAIL_ON_MISSED_FLAG)},
    .run = run,
};
