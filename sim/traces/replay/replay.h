/* A trace's contents under its replay options: which tasks play, when, and on which nodes. */
#ifndef SCHEDSIM_SIM_TRACES_REPLAY_REPLAY_H
#define SCHEDSIM_SIM_TRACES_REPLAY_REPLAY_H

#include "sim/traces/reading/contents.h"

struct trace {
    const struct trace_contents *contents;
    struct trace_contents *own_contents; /* NULL if it is another trace's */
    struct replay_options options;
    int64_t until_ns; /* the scenario's */
    int64_t end_ns;   /* of the workload, in a run's time */
    double overcommit;

    VECTOR(const struct machine *) first_nodes; /* there at time 0 */
    VECTOR(const struct machine *) node_changes;
    struct map first_nodes_by_name; /* by `hash_string` */
    bool is_sized;                  /* the nodes are made up */

    struct notes notes;
    struct arena arena;
};

/* What is asked for at once, if every pod starts as it arrives. */
struct load {
    double pods;
    double amounts[AMOUNT_COUNT];
};

struct peak_load {
    struct load peak; /* each figure's own */
    int64_t largest[AMOUNT_COUNT];
};

/* Fills in the rest of a trace that has its contents, options and `until_ns`. */
bool replay_plan(struct trace *trace, struct error *error);
/* Part of planning: chooses among the recorded machines, or sizes a cluster. */
bool replay_plan_nodes(struct trace *trace, struct error *error);
/* Counts the rows of a record as dropped for `cause`, or if that is NULL as repaired or used. */
void replay_count_rows(struct trace *trace, struct provenance from, const char *cause,
                       const char *use);

/*
 * Why a task is left out, or NULL. One that began before the window is cut down to what is left of
 * it, and arrives as the window opens.
 */
const char *replay_select(const struct trace *trace, struct task *task);
/* Whether a selected task starts the run on its recorded node. */
bool replay_keeps_in_place(const struct trace *trace, const struct task *task);
/* Of the selected tasks, were the arrivals `speedup` times as fast as recorded. */
bool replay_measure_peak_load(const struct trace *trace, double speedup, struct peak_load *peak,
                              struct error *error);
/* A machine's amount, with overcommit. */
int64_t replay_capacity(const struct trace *trace, const struct machine *machine,
                        enum amount amount);

void replay_open_sources(const struct trace *trace, struct decoder *decoder,
                         struct source_list *sources);

#endif
