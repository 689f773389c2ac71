#include "core/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_append_count(struct text *text, uint64_t count)
{
    enum { BASE = 10, MOST_DIGITS = 20 };
    char digits[MOST_DIGITS];
    size_t start = MOST_DIGITS;

    do {
        digits[--start] = (char)('0' + count % BASE);
        count /= BASE;
    } while (count);
    text_append_bytes(text, digits + start, MOST_DIGITS - start);
}

void text_printf(struct text *text, const char *format, ...)
{
    size_t length = 0;

    do {
        va_list arguments;

        vector_reserve(text, text->count + length + 1);
        va_start(arguments, format);

        int written =
            vsnprintf(text->items + text->count, text->capacity - text->count, format, arguments);

        va_end(arguments);
        length = (size_t)MAX(written, 0);
    } while (text->count + length >= text->capacity);
    text->count += length;
}

void text_append_json(struct text *text, const char *string)
{
    text_append(text, "\"");
    for (const char *next = string; *next; next++) {
        if (*next == '"' || *next == '\\')
            text_printf(text, "\\%c", *next);
        else if ((unsigned char)*next < ' ')
            text_printf(text, "\\u%04x", (unsigned)*next);
        else
            text_append_bytes(text, next, 1);
    }
    text_append(text, "\"");
}

void text_append_json_after(struct text *text, const char *lead, const char *string)
{
    text_append(text, lead);
    text_append_json(text, string ? string : "");
}
