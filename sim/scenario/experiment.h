/* An experiment's file: the settings of each variant, and the seeds that all are played with. */
#ifndef SCHEDSIM_SIM_SCENARIO_EXPERIMENT_H
#define SCHEDSIM_SIM_SCENARIO_EXPERIMENT_H

#include "sim/values/value.h"

enum { MOST_VARIANTS = 1000, MOST_SEEDS = 10000 };

/* Settings as --set takes them. */
struct setting_list {
    VECTOR_OF(const char *);
};

struct experiment_variant {
    const char *name;
    struct origin origin;
    struct setting_list settings;
};

struct experiment {
    const char *name;
    const char *scenario_path;  /* relative to where the program runs; NULL for a bare trace */
    const char *trace_files;    /* a setting with absolute paths, to apply first; or NULL */
    struct setting_list common; /* for every variant */
    VECTOR(struct experiment_variant) variants; /* one for each named variant and grid point */
    const char *baseline;
    VECTOR(int64_t) seeds; /* as listed; empty if they are counted from 1 */
    int64_t seed_count;    /* 0 to take the scenario's seed */
    bool audit;
    struct arena arena;
};

/* The caller frees the experiment, also after an error. */
bool experiment_load(struct experiment *experiment, const char *path, struct error *error);
void experiment_free(struct experiment *experiment);

#endif
