/*
 * An intrusive min-heap with removal. A zeroed heap is empty and a zeroed link is in no heap.
 * Keys compare word by word; end a key with a sequence number to make the order total.
 */
#ifndef SCHEDSIM_CORE_BASE_HEAP_H
#define SCHEDSIM_CORE_BASE_HEAP_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/vector.h"

enum { HEAP_KEY_WORDS = 4 };

struct heap_key {
    int64_t words[HEAP_KEY_WORDS];
};

struct heap_link {
    struct heap_key key;
    size_t position; /* counted from 1 */
};

/* The key is copied here, so that comparing does not wait for a link to come from memory. */
struct heap_item {
    struct heap_key key;
    struct heap_link *link;
};

struct heap {
    VECTOR_OF(struct heap_item);
};

void heap_push(struct heap *heap, struct heap_link *link, struct heap_key key);
void heap_remove(struct heap *heap, struct heap_link *link);
/* Removes and returns the least link, or NULL. */
struct heap_link *heap_pop(struct heap *heap);

static inline struct heap_link *heap_top(const struct heap *heap)
{
    return heap->count ? heap->items[0].link : NULL;
}

static inline bool heap_is_linked(const struct heap_link *link)
{
    return link->position != 0;
}

static inline bool heap_holds(const struct heap *heap, const struct heap_link *link)
{
    return link->position && link->position <= heap->count &&
           heap->items[link->position - 1].link == link;
}

static inline bool heap_key_less(const struct heap_key *a, const struct heap_key *b)
{
    for (size_t i = 0; i < HEAP_KEY_WORDS; i++) {
        if (a->words[i] != b->words[i])
            return a->words[i] < b->words[i];
    }
    return false;
}

#endif
