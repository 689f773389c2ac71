/* Runs the built schedsim as a user would. */
#ifndef SCHEDSIM_TESTS_SUPPORT_PROGRAM_H
#define SCHEDSIM_TESTS_SUPPORT_PROGRAM_H

#include "core/base/text.h"

struct program_result {
    int status; /* the exit status, or 128 plus the signal that ended it */
    struct text out;
    struct text err;
};

/* `arguments` ends with NULL: use NAMES(...). No shell is involved, and there is no input. */
struct program_result program_run(const char *const *arguments);
void program_result_free(struct program_result *result);

#endif
