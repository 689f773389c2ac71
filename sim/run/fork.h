/*
 * What-ifs from one state. Each plays in a copy of the process that shares its memory until it
 * writes, so it costs what it changes, and nothing has to know how to copy itself: not even a
 * loaded plugin. A what-if may fork in turn. No other thread may be at work meanwhile.
 */
#ifndef SCHEDSIM_SIM_RUN_FORK_H
#define SCHEDSIM_SIM_RUN_FORK_H

#include "core/base/error.h"
#include "core/base/text.h"

/* All that outlives a what-if: numbers and strings, which are read in the order written. */
struct reply {
    struct text bytes;
    size_t position;
};

void reply_write_number(struct reply *reply, int64_t number);
void reply_write_string(struct reply *reply, const char *string);
int64_t reply_read_number(struct reply *reply);
/* It lasts as long as the reply. */
const char *reply_read_string(struct reply *reply);

struct what_ifs {
    size_t count;
    /* In the copy: it may change anything, and need free nothing. It prints nothing. */
    bool (*play)(void *context, size_t index, struct reply *reply, struct error *error);
    /* In the caller, once all have played, in order of index. */
    void (*receive)(void *context, size_t index, struct reply *reply);
    void *context;
};

/* Plays as many at once as there are processors. The first error in order of index stands. */
bool fork_what_ifs(const struct what_ifs *what_ifs, struct error *error);

#endif
