#include "sim/formats/syntax_advice.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A longer line was written by a program. */
enum { LONGEST_EXCERPT_BYTES = 1024 };

static const struct {
    const char *pattern;
    const char *advice;
} accidents[] = {
    {"^```", "remove the ``` lines of Markdown"},
    {"\u00A0", "replace the no-break space (U+00A0) with a plain one"},
    {"\u201C|\u201D", "replace the curly quotes with straight ones"},
    {"(^|[[:space:]])(//|/\\*)", "JSON has no comments, and YAML's begin with #"},
    {",[[:space:]]*[]}]", "remove the comma before the closing bracket"},
};

static bool matches(const char *pattern, const char *excerpt)
{
    regex_t compiled;

    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
        return false;

    bool found = regexec(&compiled, excerpt, 0, NULL, 0) == 0;

    regfree(&compiled);
    return found;
}

static const char *skip_lines(const char *text, const char *end, int64_t count)
{
    for (; text < end && count > 0; text++)
        count -= *text == '\n';
    return text;
}

void syntax_advise(const char *text, size_t size, int64_t line, struct error *error)
{
    const char *start = skip_lines(text, text + size, line - 2);
    size_t length = (size_t)(skip_lines(start, text + size, MIN(line, 2)) - start);
    size_t used = strlen(error->message);
    char excerpt[LONGEST_EXCERPT_BYTES] = "";

    if (length >= sizeof excerpt)
        return;
    memcpy(excerpt, start, length);
    for (size_t i = 0; i < COUNT_OF(accidents); i++) {
        if (matches(accidents[i].pattern, excerpt)) {
            snprintf(error->message + used, sizeof error->message - used, "; %s",
                     accidents[i].advice);
            return;
        }
    }
}

void syntax_advise_on_head(const char *file, const char *head, struct error *error)
{
    enum { DECIMAL = 10 };
    char *cause = NULL;

    if (!error_is_set(error) || strncmp(error->message, file, strlen(file)) != 0)
        return;

    int64_t line = strtoll(error->message + strlen(file) + 1, &cause, DECIMAL);

    if (strstr(cause, ": bad ") == cause)
        syntax_advise(head, strlen(head), line, error);
}
