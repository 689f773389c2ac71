/* A growing string. A zeroed text is empty. */
#ifndef SCHEDSIM_CORE_BASE_TEXT_H
#define SCHEDSIM_CORE_BASE_TEXT_H

#include <stdint.h>
#include <string.h>

#include "core/base/vector.h"

struct text {
    VECTOR_OF(char); /* `count` leaves out the NUL that follows */
};

static inline void text_append_bytes(struct text *text, const char *bytes, size_t length)
{
    vector_reserve(text, text->count + length + 1);
    if (length)
        memcpy(text->items + text->count, bytes, length);
    text->count += length;
    text->items[text->count] = '\0';
}

static inline void text_append(struct text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

/* In decimal, at a tenth of the cost of `text_printf`. */
void text_append_count(struct text *text, uint64_t count);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);

static inline const char *text_string(const struct text *text)
{
    return text->count ? text->items : "";
}

static inline void text_clear(struct text *text)
{
    text->count = 0;
}

static inline void text_free(struct text *text)
{
    vector_free(text);
}

#endif
