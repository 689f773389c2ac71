/*
 * A trace format: one file in formats/, and one line in the table of format.c.
 *
 * Each input file is read once, by the first format that recognises it, so a trace may mix formats.
 * A format yields one of two things:
 *
 * - Tasks and machines (task.h), which it adds to the contents. The options that cut nodes, sample
 *   jobs and so on then apply with no more work on its part.
 * - Operations. It keeps what it reads in its state, in a spool if that may be large, and `open`
 *   makes a source of it for each run.
 *
 * The state is zeroed at first. After `finish` it is read-only, and parallel runs share it.
 */
#ifndef SCHEDSIM_SIM_TRACES_READING_FORMAT_H
#define SCHEDSIM_SIM_TRACES_READING_FORMAT_H

#include "results/spool/spool.h"
#include "sim/formats/stream.h"
#include "sim/manifests/source.h"

struct replay_options;

/* What a format works with while files are read. */
struct reading {
    void *state;                 /* the format's own */
    const struct value *section; /* `trace` in the scenario, for the format's own keys */
    struct notes *notes;         /* each run gets a copy; count every row under one NOTE_ROWS_* */
    struct arena *arena;         /* lasts as long as the state */
    struct trace_contents *contents;
    struct error *error;
};

/* The stretch of a trace to play, and how fast. Times are on the trace's clock, from 0. */
struct trace_window {
    int64_t from_ns;
    int64_t to_ns; /* or NEVER */
    double speedup;
};

/* When a moment of the trace comes in a run. All that precedes the window comes at 0. */
int64_t trace_window_time_ns(const struct trace_window *window, int64_t trace_ns);

struct trace_format {
    const char *name;        /* for --format */
    const char *title;       /* a few words for people */
    const char *const *keys; /* its own keys in the `trace` section, ending with NULL; or NULL */
    size_t state_size;

    /* Its delimited tables (task.h), which are recognised and split into rows for it; or NULL. */
    const struct trace_table *tables;
    /* For other files. Judges by `stream_head`, and by the name only as a last resort. */
    bool (*recognises)(const struct stream *stream);
    /* Reads the stream's current member. Called for each file, in the order given. */
    bool (*read)(struct reading *reading, struct stream *stream);

    /* These may be NULL. */
    bool (*begin)(struct reading *reading);  /* before its first file */
    bool (*finish)(struct reading *reading); /* after the last file */
    void (*destroy)(void *state);            /* what the state points to; also after a failure */

    /* Keys of a scenario that hold where the user sets none. It, and its result, may be NULL. */
    const struct value *(*settings)(const void *state);
    /* For a format that yields operations. It applies the window, and sets the source's end. */
    struct source *(*open)(const void *state, const struct replay_options *options,
                           struct decoder *decoder, struct error *error);
    /* Lines for `schedsim inspect`; may be NULL. */
    void (*describe)(const void *state, struct text *text);
};

/* In the order in which they are tried, ending with NULL. */
extern const struct trace_format *const trace_formats[];

#endif
