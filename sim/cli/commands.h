/* The commands, in the order of the help. Each is a `struct command` in a file of its own. */
#ifndef SCHEDSIM_SIM_CLI_COMMANDS_H
#define SCHEDSIM_SIM_CLI_COMMANDS_H

#include "sim/cli/arguments.h"

// clang-format off
#define COMMANDS(X) \
    X(diagnose_command) \
    X(check_command) \
    X(capacity_command) \
    X(init_command) \
    X(run_command) \
    X(replay_command) \
    X(inspect_command) \
    X(explain_command) \
    X(validate_command) \
    X(runs_command) \
    X(compare_command) \
    X(experiment_command) \
    X(distribute_command) \
    X(report_command) \
    X(why_command) \
    X(hunt_command) \
    X(export_command) \
    X(metrics_command) \
    X(calibrate_command) \
    X(merge_command) \
    X(completion_command) \
    X(manual_command) \
    /* end of the list */
// clang-format on

#define DECLARE_COMMAND(name) extern const struct command name;
COMMANDS(DECLARE_COMMAND)

#define NUMBER_COMMAND(name) name##_number,
enum { COMMANDS(NUMBER_COMMAND) COMMAND_COUNT };

extern const struct command *const commands[COMMAND_COUNT];

#endif
