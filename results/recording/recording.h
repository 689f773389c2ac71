/* Turns the records of one run into the rows of schema.sql, as far as its level asks. */
#ifndef SCHEDSIM_RESULTS_RECORDING_RECORDING_H
#define SCHEDSIM_RESULTS_RECORDING_RECORDING_H

#include "core/base/clock.h"
#include "results/database/staging.h"

enum recording_level { LEVEL_SUMMARY, LEVEL_PODS, LEVEL_ATTEMPTS, LEVEL_MOVES };

/* In the order of the levels, and ended by NULL. */
extern const char *const recording_level_names[];

struct recording_options {
    enum recording_level level;
    /* Totals count the pods created, attempts begun and victims taken in [from_ns, until_ns). */
    int64_t from_ns;
    int64_t until_ns; /* or NEVER */
    bool audit;       /* whether missed wake-ups are looked for, so that none means 0 */
    bool is_cut_off;  /* the run ends at a set time, and not when all is at rest */
};

/* What has waited less than this when the run ends is not stuck: it had no time. */
static inline int64_t recording_patience_ns(const struct recording_options *options, int64_t end_ns)
{
    enum { PARTS_OF_THE_RUN = 10 };

    return options->is_cut_off ? MIN(MINUTE_NS, end_ns / PARTS_OF_THE_RUN) : 0;
}

/* `catalog` and `staging` outlive the recording. */
struct recording *recording_create(const struct recording_options *options,
                                   const struct catalog *catalog, struct staging *staging);
struct recorder recording_recorder(struct recording *recording);
/* Adds the rows of what is still open at `end_ns`, and the totals; then frees the recording. */
void recording_finish(struct recording *recording, int64_t end_ns);

#endif
