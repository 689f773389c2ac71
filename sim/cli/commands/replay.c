#include "sim/cli/commands.h"
#include "sim/cli/playing/trace_flags.h"

static bool replay(const struct arguments *arguments, struct error *error)
{
    struct scenario *scenario = load_trace_with_flags(arguments, error);
    bool done = scenario && play_policies(arguments, scenario, error);

    scenario_free(scenario);
    return done;
}

const struct command replay_command = {
    .name = "replay",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Play a recorded trace under one or more requeue policies",
    .details = "A trace is files, folders, or - for standard input, packed or not. Its format is\n"
               "detected. Most traces never queue as recorded: `schedsim inspect` says how to\n"
               "load one. docs/traces.md has the formats and every setting.\n",
    .examples = "  schedsim replay nodes.csv pods.csv --requeue unconditional,events,hints\n"
                "  schedsim replay nodes.csv pods.csv --nodes 100 --speedup 50 --from 115d\n"
                "  schedsim replay clusterdata-2011-2/ --sample 10% --to 1h\n"
                "  schedsim replay jobs.csv --column arrival=submitted --cluster nodes.yaml\n",
    .flags = {trace_flags, scenario_flags, recording_flags, FLAGS(FAIL_ON_MISSED_FLAG)},
    .run = replay,
};
