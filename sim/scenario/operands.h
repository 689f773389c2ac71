/* What the files on a command line are, and the scenario that they stand for. */
#ifndef SCHEDSIM_SIM_SCENARIO_OPERANDS_H
#define SCHEDSIM_SIM_SCENARIO_OPERANDS_H

#include "sim/scenario/scenario.h"

enum operand_type {
    OPERAND_SCENARIO, /* also whatever is none of the others, so that its reader says why */
    OPERAND_EXPERIMENT,
    OPERAND_SCHEDULER_CONFIG,
    OPERAND_MANIFESTS,
    OPERAND_TRACE, /* a recording, a table, a folder, an archive or standard input */
};

/* Judges by the start of the file. A pipe can be read only once, so it is taken for a scenario. */
enum operand_type operand_type_of(const char *path);

/* `overrides` are KEY=VALUE as for --set. */
typedef struct scenario *scenario_loader_fn(const char *const *paths, size_t path_count,
                                            const char *const *overrides, size_t override_count,
                                            struct error *error);

/* The scenario that replays these files, named after the last. */
scenario_loader_fn scenario_of_trace;
/*
 * The scenario of CLUSTER operands: one scenario file, or any number of dumps, folders, bundles and
 * manifests. Manifests are applied to the dumps, at time 0. Without a path it starts empty.
 */
scenario_loader_fn scenario_of_cluster;

#endif
