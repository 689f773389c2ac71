/* A line on standard error that says how far a command has come. */
#ifndef SCHEDSIM_SIM_CLI_PLAYING_PROGRESS_H
#define SCHEDSIM_SIM_CLI_PLAYING_PROGRESS_H

#include "core/base/clock.h"

struct progress {
    bool on_terminal; /* there it is redrawn in place; a log gets a line every minute */
    bool drawn;
    int64_t started_ns;
    int64_t next_ns;
};

struct progress_report {
    size_t runs;
    size_t runs_done;
    double share_done;    /* from 0 to 1; 0 while unknown */
    int64_t simulated_ns; /* of the earliest run under way; NEVER if none is */
};

/* Real time, from an arbitrary start. */
int64_t wall_clock_ns(void);

struct progress progress_start(void);
bool progress_is_due(const struct progress *progress);
void progress_show(struct progress *progress, const struct progress_report *report);
void progress_clear(struct progress *progress);

#endif
