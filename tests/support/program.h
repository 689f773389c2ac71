/* Runs the built schedsim as a user would. */
#ifndef SCHEDSIM_TESTS_SUPPORT_PROGRAM_H
#define SCHEDSIM_TESTS_SUPPORT_PROGRAM_H

#include <stdio.h>
#include <sys/types.h>

#include "core/base/text.h"

struct program_result {
    int status; /* the exit status, or 128 plus the signal that ended it */
    struct text out;
    struct text err;
};

/* `arguments` ends with NULL: use NAMES(...). No shell is involved, and there is no input. */
struct program_result program_run(const char *const *arguments);
void program_result_free(struct program_result *result);

/* The two halves of `program_run`, for a test that acts while the program runs. */
struct program {
    pid_t process;
    FILE *out;
    FILE *err;
};

struct program program_start(const char *const *arguments);
/* The same for a line of bash. */
struct program shell_start(const char *script);
struct program_result program_wait(struct program program);

#endif
