/*
 * One workload of a scheduler_perf configuration; docs/your-cluster.md has the rules.
 *
 * Its opcodes are read once into simpler steps (opcodes.c), which parallel runs share. In each run
 * a player (player.c) carries them out, and waits on the simulated cluster between them.
 */
#ifndef SCHEDSIM_SIM_TRACES_PERF_BENCHMARK_H
#define SCHEDSIM_SIM_TRACES_PERF_BENCHMARK_H

#include "sim/traces/reading/options.h"

enum { MOST_PERF_OBJECTS = 5000000, MOST_PERF_STEPS = 100000 };

/* The rate of scheduler_perf's clients: its own, and the scheduler's. */
#define PERF_CALLS_PER_SECOND 5000
#define PERF_CALL_NS (SECOND_NS / PERF_CALLS_PER_SECOND)

struct perf_template {
    const char *file; /* NULL if there is no template */
    const char *source;
    const struct value *manifest; /* NULL if it depends on the index, as a Go template */
    const char *kind;             /* that it has unless it names one; or NULL */
};

enum perf_action {
    PERF_CREATE,
    PERF_UPDATE,
    PERF_CYCLE_PODS, /* a steady state */
    PERF_DELETE_PODS,
    PERF_CHURN,
    PERF_AWAIT_PODS, /* until `count` are scheduled in the namespace */
    PERF_BARRIER,
    PERF_SLEEP,
    PERF_START_MEASURING,
    PERF_STOP_MEASURING,
};

struct perf_step {
    enum perf_action action;
    struct origin origin;
    int64_t count;
    int64_t interval_ns; /* between two objects */
    int64_t duration_ns;
    const char *namespace;          /* or NULL */
    const struct value *namespaces; /* a list, or NULL */
    const struct value *labels;     /* that the pods must have, or NULL */
    bool is_in_background;          /* the next step does not wait; for pods, a barrier does */
    bool awaits_attempts;
    bool recreates;

    struct perf_template *templates; /* several only for churn */
    size_t template_count;
    const struct value *params; /* for Go templates */
    const char *name_prefix;    /* for PREFIX-INDEX in place of the template's name; or NULL */

    /* What createNodes adds to each node. */
    bool prepares_nodes;
    const char *label_key;
    const struct value *label_values; /* taken in turn; NULL for the node's name */
    const struct value *allocatable;
    const struct value *csi_node;

    /* What createPods adds to each pod. */
    struct perf_template volume;
    struct perf_template claim;
    bool leaves_claims_unbound;
};

struct benchmark {
    const char *file;
    const struct value *cases;
    const struct value *test_case; /* this and the next are NULL if none is chosen */
    const struct value *workload;
    const struct value *settings; /* for the scenario */
    double threshold;             /* in pods a second, or 0 */
    VECTOR(struct perf_step) steps;
};

/* Of claims that are left unbound. */
#define PERF_STORAGE_CLASS "delayed-binding"

/* Reads the chosen workload's steps. */
bool perf_read_opcodes(struct reading *reading);
/* Fails, and names the test case and the `use` that it makes of DRA. */
bool perf_refuse_dra(struct reading *reading, struct origin origin, const char *use);

/* Loads a file that the configuration names. */
bool perf_load_template(struct reading *reading, const struct value *path, const char *kind,
                        struct perf_template *template);
/* A template from YAML that is built in. */
struct perf_template perf_builtin_template(struct reading *reading, const char *yaml);
/* Go ignores the case of field names: this lowers each one's first letter. */
const struct value *perf_fold_fields(struct arena *arena, const struct value *value);

/* Makes the objects of steps, in one run. Set `decoder`, and zero the rest. */
struct perf_maker {
    struct decoder *decoder;
    struct arena scratch;
    struct text text;
    int64_t names_made;
    const struct perf_step *last_step; /* of `last_pod`, which others are copied from */
    const struct object *last_pod;
    VECTOR(struct object *) made;
};

/* Appends to `made` the object at `index`, after those that it needs. The caller takes them. */
bool perf_make(struct perf_maker *maker, const struct perf_step *step,
               const struct perf_template *template, int64_t index, struct error *error);
/* Releases what is left in `made`. */
void perf_maker_clear(struct perf_maker *maker);
void perf_maker_free(struct perf_maker *maker);

struct source *perf_player_open(const struct benchmark *benchmark, bool plays_on,
                                struct decoder *decoder, struct error *error);

#endif
