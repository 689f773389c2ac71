/*
 * What a format of tasks and machines is written with: it turns rows into these records and adds
 * them, in any order. Times are on the trace's own clock.
 *
 * Every row must end in exactly one record, or be dropped with a cause.
 */
#ifndef SCHEDSIM_SIM_TRACES_READING_TASK_H
#define SCHEDSIM_SIM_TRACES_READING_TASK_H

#include "core/base/clock.h"
#include "sim/formats/document.h"
#include "sim/formats/table.h"
#include "sim/traces/reading/format.h"

#define GIBIBYTE (INT64_C(1) << 30)
/* Unix times fit up to the year 2160, with room to add two durations. */
#define LATEST_TRACE_NS INT64_C(6000000000000000000)

enum {
    MILLI = 1000,
    LONGEST_TRACE_TEXT_BYTES = 1024,
    TRACE_NAME_BYTES = 2 * LONGEST_TRACE_TEXT_BYTES, /* room to build a name, or one too long */
    HIGHEST_TRACE_PRIORITY = 1000000000,
    MOST_TASK_REPLICAS = 1000000,
    MOST_MACHINE_ROWS = 2000000,
};

enum amount {
    AMOUNT_CPU_MILLI,
    AMOUNT_MEMORY_BYTES,
    AMOUNT_GPU_MILLI, /* less than one card is a share of one; more is rounded up to cards */
    AMOUNT_DISK_BYTES,
    AMOUNT_RDMA_PERCENT,
    AMOUNT_COUNT,
};

/* The rows that a record was made from. Adding a record fills in the first two if they are 0. */
struct provenance {
    struct origin origin;
    int64_t rows;
    const char *repair; /* a string literal that says what was made up, or NULL */
};

/* Each may be NULL or empty, except the name. */
enum task_text {
    TASK_NAME,
    TASK_JOB, /* the pods' owner, their label `app`, their gang, and the unit of sampling */
    TASK_NAMESPACE,
    TASK_PRIORITY_CLASS,
    TASK_GPU_MODELS,    /* any of these, joined by `|` */
    TASK_LABELS,        /* key=value, joined by commas, semicolons or spaces */
    TASK_NODE_SELECTOR, /* the same */
    TASK_REAL_NODE,
    TASK_TEXT_COUNT,
};

/* One pod, or several alike. Start from `task_draft`. */
struct task {
    struct provenance from;
    int64_t arrival_ns;
    int64_t duration_ns;  /* from its start, or NEVER */
    int64_t real_wait_ns; /* or NEVER */
    int64_t amounts[AMOUNT_COUNT];
    int32_t priority;
    int32_t replicas;          /* with more than one, the pods are NAME-0, NAME-1 and so on */
    int32_t gang_size;         /* how many of the job's pods must start together, if more than 1 */
    bool takes_class_priority; /* from a PriorityClass in the scenario, in place of `priority` */
    bool running;              /* it started before the trace did; `duration_ns` is what is left */
    bool one_per_node;         /* among the pods of its job */
    const char *texts[TASK_TEXT_COUNT];
};

enum machine_change { MACHINE_ADD, MACHINE_UPDATE, MACHINE_REMOVE };

enum machine_text {
    MACHINE_NAME,
    MACHINE_GPU_MODEL,
    MACHINE_ZONE,
    MACHINE_RACK,
    MACHINE_TYPE,
    MACHINE_LABELS, /* as TASK_LABELS */
    MACHINE_TEXT_COUNT,
};

/* A node, or a change to one. A zeroed machine is there from the start. */
struct machine {
    struct provenance from;
    int64_t at_ns;
    enum machine_change change;
    bool size_unknown; /* it takes that of its next or previous row */
    int64_t amounts[AMOUNT_COUNT];
    const char *texts[MACHINE_TEXT_COUNT];
};

struct trace_table {
    const char *title; /* a list of tables ends with one that has none */
    struct table_layout layout;
    void (*read_row)(struct reading *reading, struct table_reader *row);
    const char *look_alike;       /* in the paths of another table that fits the pattern; or NULL */
    bool has_alternatives;        /* a folder holds several, of which only the first is read */
    bool warns_of_unused_columns; /* users write it, and may misspell a column */
};

/* What a format may ask of the replay. */
struct replay_defaults {
    double overcommit;               /* 0 for none */
    int64_t requests_end_ns;         /* later ends only tell how long a task lived; or 0 */
    bool names_are_unique;           /* which saves a sort */
    int64_t node_size[AMOUNT_COUNT]; /* of a cluster that has to be sized; 0 to choose */
    int64_t node_count;              /* the same */
};

/* A priority class. A list of them rises, and ends with one that has no name. */
struct priority_band {
    const char *name;
    int32_t priority;
};

struct task task_draft(void);
/* Sets a priority, and as its class the last band that it reaches. */
void task_set_priority(struct task *task, int32_t priority, const struct priority_band *bands);
/*
 * Sets the times of a task from when it was created, started and ended; the last two may be NEVER.
 */
void task_set_life(struct task *task, int64_t created_ns, int64_t started_ns, int64_t ended_ns);

/* These do nothing once the reading has an error. They copy the strings. */
void add_task(struct reading *reading, const struct task *task);
void add_machine(struct reading *reading, const struct machine *machine);
/* With more than one, they are NAME-0, NAME-1 and so on. */
void add_machines(struct reading *reading, const struct machine *machine, int64_t count);
/* `cause` is a string literal. */
void drop_rows(struct reading *reading, struct provenance from, const char *cause);
void drop_row(struct reading *reading, const char *cause);
/* Counts a row and makes it the current one; tables do so by themselves. */
void begin_row(struct reading *reading, struct origin origin);
/*
 * Returns whether to read on: a bad row is dropped if the user allows, and else ends the reading.
 */
bool end_row(struct reading *reading);

/* The replay lasts at least until then. A task's own times count by themselves. */
void extend_trace(struct reading *reading, int64_t at_ns);
struct replay_defaults *replay_defaults(struct reading *reading);
/* What 1.0 stands for in a trace of fractions: `trace.scale`, by amount. It leaves a note. */
const int64_t *fraction_scale(struct reading *reading);

/* Writes `PREFIX-NAME` to a buffer of TRACE_NAME_BYTES, and returns that. */
const char *prefixed_name(char *buffer, const char *prefix, const char *name);

/* A cell that must hold an amount, counted in `unit`. */
int64_t row_amount(struct table_reader *row, int column, int64_t unit);
/* The same, but an empty cell is 0. */
int64_t row_optional_amount(struct table_reader *row, int column, int64_t unit);
/* A cell that must hold a time in seconds. */
int64_t row_time_ns(struct table_reader *row, int column);
/* The same, but an empty cell is NEVER. */
int64_t row_optional_time_ns(struct table_reader *row, int column);
/* A cell's text, or empty if it holds a word for nothing. */
const char *row_optional_text(const struct table_reader *row, int column);
/* Sets a task's class and priority from a cell that must name one of `bands`, in any case. */
void row_named_priority(struct table_reader *row, int column, const struct priority_band *bands,
                        struct task *task);

#endif
