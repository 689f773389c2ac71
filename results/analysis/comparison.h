/*
 * Runs grouped into variants, each measured against a baseline. Runs that differ only in their
 * seed are one variant, and a difference is taken seed by seed, which cancels the workload's luck.
 */
#ifndef SCHEDSIM_RESULTS_ANALYSIS_COMPARISON_H
#define SCHEDSIM_RESULTS_ANALYSIS_COMPARISON_H

#include "results/analysis/run_set.h"
#include "results/analysis/statistics.h"

struct new_miss {
    const char *pod; /* namespace/name */
    const char *event;
    const char *plugin;
    int64_t seed;
};

/* Pods with a missed wake-up that have none in the baseline's run of the same seed. */
struct new_misses {
    bool known; /* both were audited, and their pods recorded */
    int64_t pods;
    VECTOR(struct new_miss) examples; /* the first few */
};

/* Work that a variant leaves undone and another does; see shortfall.h. */
struct shortfall {
    const struct measure *measure; /* that counts it; NULL if there is none */
    size_t against;                /* the variant that does best in it */
};

struct variant {
    const char *name; /* with its first run's number, if another variant has the same name */
    VECTOR(const struct stored_run *) runs;
    struct map runs_by_seed;
    VECTOR(const char *) changes; /* the paths of the settings that differ from the baseline's */
    struct new_misses new_misses;
    struct shortfall shortfall;
};

struct comparison {
    const struct run_set *set;
    VECTOR(struct variant) variants; /* the baseline comes first */
    VECTOR(const char *) warnings;   /* sentences on what makes it less than fair */
    bool lacks_runs;                 /* that its invocations planned */
    bool victims_skew_means;         /* one variant has many more pods, since its victims return */
    struct arena arena;
};

enum verdict {
    VERDICT_NO_VALUE,    /* one side lacks the figure */
    VERDICT_NO_INTERVAL, /* fewer than two seeds in common */
    VERDICT_IDENTICAL,   /* on every seed */
    VERDICT_NOISE,       /* the interval covers zero */
    VERDICT_BETTER,
    VERDICT_WORSE,
    VERDICT_LOWER, /* these two for a figure that has no better direction */
    VERDICT_HIGHER,
};

struct difference {
    struct estimate change; /* the variant less the baseline; `count` is that of the pairs */
    double baseline;        /* the two means, over the seeds that were paired */
    double value;
    double relative; /* the change as a share of the baseline; NAN if that is 0 */
    enum verdict verdict;
};

/*
 * `set` is not empty, and outlives the comparison. `baseline` is a variant's name, a run's number,
 * or NULL for the experiment's baseline or else the first variant. Free it also after a failure.
 */
bool comparison_init(struct comparison *comparison, const struct run_set *set,
                     struct database *database, const char *baseline, struct error *error);
void comparison_free(struct comparison *comparison);

/* A figure's mean over the variant's seeds. */
struct estimate variant_estimate(const struct variant *variant, const struct measure *measure);
/* Without a seed in common it is the difference of the means, and has no interval. */
struct difference variant_difference(const struct variant *variant, const struct variant *baseline,
                                     const struct measure *measure);
/* The same against the comparison's baseline. A gain that leaves work undone is not "better". */
struct difference comparison_difference(const struct comparison *comparison,
                                        const struct variant *variant,
                                        const struct measure *measure);
/* In words: `within the noise`. */
const char *verdict_name(enum verdict verdict);

#endif
