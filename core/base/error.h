/*
 * Why something failed, for the user. A function that can fail takes an error last, and returns
 * false or NULL once it has filled it.
 */
#ifndef SCHEDSIM_CORE_BASE_ERROR_H
#define SCHEDSIM_CORE_BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/memory.h"

enum { ERROR_MESSAGE_BYTES = 1024 };

enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_FINDING =
        3, /* a command did its work, and has printed what it found: there is no message */
};

/* A place in the input. `file` may be a flag's text or NULL; `line` is 0 if there is none. */
struct origin {
    const char *file;
    int64_t line;
};

struct error {
    enum exit_status status; /* EXIT_DONE while nothing has failed */
    char message[ERROR_MESSAGE_BYTES];
};

/* Bad input or usage, as `file:line: cause`. The first error stands. Returns false. */
bool error_at(struct error *error, struct origin origin, const char *format, ...) PRINTF_LIKE(3);
/* Any other failure. The first error stands. Returns false. */
bool error_failed(struct error *error, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_is_set(const struct error *error)
{
    return error->status != EXIT_DONE;
}

#endif
