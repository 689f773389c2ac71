#include "core/base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void fill(struct error *error, enum exit_status status, struct origin origin,
                 const char *format, va_list arguments)
{
    char *message = error->message;

    if (error_is_set(error))
        return;
    error->status = status;
    message[0] = '\0';
    if (origin.file && origin.line)
        snprintf(message, ERROR_MESSAGE_BYTES / 2, "%s:%" PRId64 ": ", origin.file, origin.line);
    else if (origin.file)
        snprintf(message, ERROR_MESSAGE_BYTES / 2, "%s: ", origin.file);

    size_t used = strlen(message);

    vsnprintf(message + used, ERROR_MESSAGE_BYTES - used, format, arguments);
}

bool error_at(struct error *error, struct origin origin, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fill(error, EXIT_BAD_INPUT, origin, format, arguments);
    va_end(arguments);
    return false;
}

bool error_failed(struct error *error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fill(error, EXIT_FAILED, (struct origin){0}, format, arguments);
    va_end(arguments);
    return false;
}
