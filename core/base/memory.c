#include "core/base/memory.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/exhaustion.h"

__attribute__((weak)) void memory_exhausted(void)
{
    abort();
}

static void *or_abort(void *block)
{
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_alloc(size_t size)
{
    return or_abort(malloc(MAX(size, 1)));
}

void *memory_zeroed(size_t count, size_t size)
{
    enum { MOST_THREAD_CACHED_BYTES = 1024 };

    if (count != 1 || size > MOST_THREAD_CACHED_BYTES)
        return or_abort(calloc(MAX(count, 1), MAX(size, 1)));

    /* glibc's calloc passes over the thread's cache, and the compiler would make one of memset. */
    void *block = memory_alloc(size);

    explicit_bzero(block, size);
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    return or_abort(realloc(block, MAX(bytes, 1)));
}

char *memory_copy_string(const char *string)
{
    size_t size = strlen(string) + 1;

    return memcpy(memory_alloc(size), string, size);
}
