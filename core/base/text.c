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
