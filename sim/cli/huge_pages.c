#include "sim/cli/huge_pages.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* glibc gives a block of 32 MiB a mapping of its own, whatever it is told. */
enum { OWN_MAPPING_BYTES = 32 << 20, BLOCK_BYTES = 30 << 20, BLOCK_COUNT = 32 };

static bool is_unlimited(int resource)
{
    struct rlimit limit;

    return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

/* Makes large blocks come from the heap, and stay part of it when they are freed. */
static bool keep_blocks_in_heap(void)
{
#ifdef __GLIBC__
    return mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES) == 1 &&
           mallopt(M_TRIM_THRESHOLD, (BLOCK_COUNT + 1) * BLOCK_BYTES) == 1;
#else
    return false;
#endif
}

/* The advice outlasts the blocks. They are never written to, so they take no memory. */
void huge_pages_request(void)
{
    char *blocks[BLOCK_COUNT];
    uintptr_t page_bytes = (uintptr_t)getpagesize();

    if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA) || !keep_blocks_in_heap())
        return;
    /* Not for the pages between the blocks: malloc writes there, and in time the kernel would make
     * a huge page of each. */
    for (int i = 0; i < BLOCK_COUNT; i++) {
        blocks[i] = malloc(BLOCK_BYTES);
        if (blocks[i])
            madvise(blocks[i] + page_bytes - (uintptr_t)blocks[i] % page_bytes,
                    BLOCK_BYTES - 2 * page_bytes, MADV_HUGEPAGE);
    }
    for (int i = 0; i < BLOCK_COUNT; i++)
        free(blocks[i]);
}
