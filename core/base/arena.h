/* Bump allocation for data that is freed all at once. A zeroed arena is empty. */
#ifndef SCHEDSIM_CORE_BASE_ARENA_H
#define SCHEDSIM_CORE_BASE_ARENA_H

#include <stddef.h>

struct arena {
    struct arena_block *blocks; /* newest first */
    char *next;
    size_t left;
};

/* Zeroed memory, aligned to 8 bytes. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
/* Copies `length` bytes and ends them with a NUL. */
char *arena_copy_string(struct arena *arena, const char *string, size_t length);
/* Forgets every allocation, and keeps the newest block for reuse. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
