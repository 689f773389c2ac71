/* Allocation that cannot fail: running out of memory aborts the process. */
#ifndef SCHEDSIM_CORE_BASE_MEMORY_H
#define SCHEDSIM_CORE_BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, as qsort wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void *memory_alloc(size_t size) __attribute__((returns_nonnull));
void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_copy_string(const char *string) __attribute__((returns_nonnull));

/* Starts to bring a block into the processor's cache, so that several waits for memory overlap. */
static inline void memory_prefetch(const void *block, size_t size)
{
    enum { CACHE_LINE_BYTES = 64 };

    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)block + offset);
    __builtin_prefetch((const char *)block + size);
}

#define NEW(type) ((type *)memory_zeroed(1, sizeof(type)))

#endif
