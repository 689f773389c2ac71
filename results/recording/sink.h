/* What the parts of a recording share: its options, and the ways to add rows and totals. */
#ifndef SCHEDSIM_RESULTS_RECORDING_SINK_H
#define SCHEDSIM_RESULTS_RECORDING_SINK_H

#include "results/recording/recording.h"

enum { MILLI_PER_GPU = 1000 };

struct total {
    char *name;
    double value;
};

struct sink {
    struct recording_options options;
    const struct catalog *catalog;
    struct staging *staging;
    VECTOR(struct total) totals;
};

static inline bool sink_measures(const struct sink *sink, int64_t at_ns)
{
    return at_ns >= sink->options.from_ns && at_ns < sink->options.until_ns;
}

static inline struct cell name_cell(const struct sink *sink, symbol name)
{
    return TEXT_CELL(symbol_text(sink->catalog, name));
}

/* NULL in SQL for SYMBOL_EMPTY. */
static inline struct cell optional_name_cell(const struct sink *sink, symbol name)
{
    return name == SYMBOL_EMPTY ? NULL_CELL : name_cell(sink, name);
}

/* Whole cards, and the share of one. */
static inline double gpus_of(const struct pod_shape *shape)
{
    return (double)resources_get(&shape->requests, SYMBOL_GPU) +
           (double)shape->gpu_share_milli / MILLI_PER_GPU;
}

/* The table, or NULL if the recording's level is below `level`. */
struct staged_table *sink_table(const struct sink *sink, const char *name,
                                enum recording_level level);
/* Sets a total, in place of an earlier value. One that is not finite is left out. */
void sink_total(struct sink *sink, const char *name, double value);
/* Adds the rows of the totals, and frees them. */
void sink_finish(struct sink *sink);

/* Numbers the rows of a table that many others refer to. It forgets rather than grow large. */
struct dictionary {
    struct staged_table *table;
    struct map ids; /* by the 64-bit hash of a key */
    int64_t count;
};

/* Sets `*id` for a key without padding. Returns true if it is new: the caller adds its row. */
bool dictionary_number(struct dictionary *dictionary, const void *key, size_t size, int64_t *id);

#endif
