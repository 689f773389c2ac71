/* A filter in front of a recorder, which lets through what concerns the pods of one name. */
#ifndef SCHEDSIM_RESULTS_RECORDING_FOCUS_H
#define SCHEDSIM_RESULTS_RECORDING_FOCUS_H

#include "core/api/record.h"
#include "core/base/map.h"

struct focus {
    const char *namespace;
    const char *name;
    int64_t until_ns; /* nothing later is of interest; or NEVER */
};

struct focus_filter {
    struct recorder recorder; /* the one to emit to; it asks for skips only while they matter */
    struct recorder next;
    const struct focus *focus;
    const struct catalog *catalog;
    struct map followed;   /* by UID */
    struct map introduced; /* their victims and preemptors, of whom `next` learns the name only */
};

/* The filter must not move afterwards. */
void focus_filter_init(struct focus_filter *filter, const struct focus *focus,
                       const struct catalog *catalog, struct recorder next);
/* Accepts a zeroed filter. */
void focus_filter_free(struct focus_filter *filter);

#endif
