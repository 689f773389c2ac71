/* A trace's files as they were read: before any window, sample or cut. */
#ifndef SCHEDSIM_SIM_TRACES_READING_CONTENTS_H
#define SCHEDSIM_SIM_TRACES_READING_CONTENTS_H

#include "sim/formats/path.h"
#include "sim/traces/reading/options.h"

/* A format that one of the files has. */
struct contents_part {
    const struct trace_format *format;
    void *state;
};

struct machine_row {
    struct machine machine;
    size_t sequence; /* in the files */
    size_t number;   /* of its machine, counted in order of first appearance */
};

struct trace_contents {
    struct read_options options;
    VECTOR(struct contents_part) parts;
    VECTOR(struct input_file) inputs;
    struct replay_defaults defaults;

    struct spool *tasks;                     /* by arrival; read them with `next_task` */
    VECTOR(struct machine_row) machine_rows; /* by time; each is a real change */
    size_t machine_count;
    int64_t row_count;
    int64_t start_ns; /* the moment that is time 0: the first arrival, if times are Unix times */
    int64_t end_ns;   /* the last moment of the workload, from `start_ns` */

    struct notes notes; /* the rows that are in no record, and what the formats remarked */
    struct arena arena;

    /* While it is read. */
    struct origin row_origin;
    bool file_was_named; /* and not found in a folder or archive */
    uint32_t operand;    /* counts the paths that the options name */
    struct spool *tasks_by_name;
    int64_t task_count;
    int64_t first_arrival_ns;
    int64_t last_arrival_ns;
    bool noted_scale;
    struct map tables_read;      /* those that have alternatives */
    struct map renames_used;     /* among `options.columns` */
    struct error first_mismatch; /* why the first file that was passed over fits no format */
    struct text packed_task;
};

struct trace_contents *contents_create(const struct read_options *options);
/* Accepts NULL. */
void contents_destroy(struct trace_contents *contents);

struct reading contents_reading(struct trace_contents *contents, void *state, struct error *error);
/* Reads the files that the options name, and seals the contents. */
bool contents_read_files(struct trace_contents *contents, struct error *error);
/* Reads every member of one file. `was_named` is false for a file found in a folder. */
bool contents_read_stream(struct trace_contents *contents, struct stream *stream, bool was_named,
                          struct error *error);
/* Lets the formats finish, and puts everything in order. */
bool contents_seal(struct trace_contents *contents, struct error *error);
/* Part of sealing: numbers the machines, and drops rows that change nothing. */
void contents_settle_machines(struct trace_contents *contents);

/* The next task, with its arrival counted from time 0. Its strings last until the next call. */
bool next_task(const struct trace_contents *contents, struct spool_cursor *cursor,
               struct task *task, struct error *error);
/* Whether one of the formats yields operations. */
bool contents_has_operations(const struct trace_contents *contents);

#endif
