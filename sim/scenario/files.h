/* What a scenario has read: its files, and its `objects` and `events` as one list of steps. */
#ifndef SCHEDSIM_SIM_SCENARIO_FILES_H
#define SCHEDSIM_SIM_SCENARIO_FILES_H

#include "sim/scenario/scenario.h"

/* An operation that is still free of any run's catalog. */
struct step {
    int64_t at_ns;
    enum operation_type type;
    enum kind kind;   /* of the target, or KIND_LIMIT for a manifest that is not modelled */
    uint32_t operand; /* counts the paths among `objects`; 0 for what is written inline */
    size_t order;     /* as written */
    const struct value *value; /* the manifest, or the event */
    const struct value *target;
    int64_t grace_ns;
};

struct step_list {
    VECTOR_OF(struct step);
};

struct scenario_files {
    const struct scenario_files *base; /* of the scenario that this one derives from, or NULL */
    struct map parsed;                 /* by path */
    struct map listed;                 /* the absolute paths among the inputs */
    struct step_list steps;            /* loads first, and then events by time */
    size_t load_count;
    uint32_t operand_count;
    int64_t epoch_ns; /* the last time that `objects` tell of, or NEVER */
};

/* The documents of a file, at a path that is resolved already. */
const struct value *scenario_parse_file(struct scenario *scenario, const char *path,
                                        struct origin named_at, struct error *error);
/* Those of the scenario's own file. A pipe cannot be looked at first, and may bring a dump. */
const struct value *scenario_parse_root(struct scenario *scenario, struct error *error);
/*
 * Appends a copy of `model` for each manifest in `value`: one, a list, a List, a file or a folder.
 */
bool scenario_add_manifests(struct scenario *scenario, const struct value *value, struct step model,
                            struct error *error);
bool scenario_add_events(struct scenario *scenario, const struct value *events,
                         struct error *error);
/* Replaces each Workload of 1.35 with the PodGroups that it stands for. */
bool scenario_expand_workloads(struct scenario *scenario, struct error *error);
/* Reads `objects` and `events` into the steps. */
bool scenario_read_steps(struct scenario *scenario, struct error *error);
/* A source of `count` steps, which must outlive it. */
struct source *step_source_open(struct decoder *decoder, const struct step *steps, size_t count);

#endif
