/* Manifests repeat a few strings endlessly. One copy serves for as long as it stays in a table. */
#ifndef SCHEDSIM_SIM_VALUES_RECENT_TEXT_H
#define SCHEDSIM_SIM_VALUES_RECENT_TEXT_H

#include <limits.h>
#include <stdbool.h>
#include <string.h>

#include "core/base/hash.h"

/* A place in such a table. The length and both ends are all of most texts in a manifest. */
struct recent_text {
    const char *text; /* NULL in an empty place */
    size_t length;
    uint64_t head;
    uint64_t tail;
};

static inline struct recent_text recent_text_of(const char *text, size_t length)
{
    uint64_t head = 0;
    uint64_t tail = 0;

    if (length >= sizeof head) {
        memcpy(&head, text, sizeof head);
        memcpy(&tail, text + length - sizeof tail, sizeof tail);
    } else {
        for (size_t i = 0; i < length; i++)
            head = head << CHAR_BIT | (unsigned char)text[i];
    }
    return (struct recent_text){text, length, head, tail};
}

static inline uint64_t recent_text_hash(struct recent_text text)
{
    return hash_word(text.head + (text.tail << 1) + text.length);
}

static inline bool recent_text_is(const struct recent_text *recent, struct recent_text text)
{
    return recent->text && recent->length == text.length && recent->head == text.head &&
           recent->tail == text.tail &&
           (text.length <= sizeof text.head + sizeof text.tail ||
            memcmp(recent->text, text.text, text.length) == 0);
}

#endif
