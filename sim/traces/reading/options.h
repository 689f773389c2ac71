/* The keys of a scenario's `trace` section; docs/traces.md describes them. */
#ifndef SCHEDSIM_SIM_TRACES_READING_OPTIONS_H
#define SCHEDSIM_SIM_TRACES_READING_OPTIONS_H

#include "sim/traces/reading/task.h"

enum { MOST_TRACE_NODES = 1000000 };

/* What bears on reading the files. */
struct read_options {
    const struct value *section;
    const char *scenario_path;         /* for relative paths */
    const struct trace_format *format; /* NULL to detect it */
    const struct value *columns;
    char decimal_mark; /* 0 to detect it */
    bool skip_bad_rows;
    int64_t scale[AMOUNT_COUNT];
};

/* What is applied to the files once they are read. */
struct replay_options {
    struct trace_window window;
    double sample;
    const struct value *nodes; /* as written, or NULL */
    int64_t node_count;        /* or negative */
    double node_share;         /* used if there is no count */
    int64_t node_size[AMOUNT_COUNT];
    int64_t pods_per_node;
    double overcommit;        /* 0 for the format's own */
    const struct value *pack; /* as written, or NULL */
    double pack_ratio;
    bool keep_placements;
    bool gangs;
    bool until_idle;
};

bool trace_read_options(const struct value *section, struct read_options *read,
                        struct replay_options *replay, struct error *error);
/* Whether two sections differ in replay options at most. */
bool trace_sections_read_alike(const struct value *a, const struct value *b);

#endif
