#include "core/base/arena.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

enum { ALIGNMENT = 8, FIRST_BLOCK_BYTES = 4096, LARGEST_BLOCK_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
};

static void add_block(struct arena *arena, size_t at_least)
{
    size_t usual = arena->blocks ? arena->blocks->size * 2 : FIRST_BLOCK_BYTES;
    size_t size = MAX(at_least, MIN(usual, LARGEST_BLOCK_BYTES));
    struct arena_block *block = memory_alloc(sizeof *block + size);

    block->older = arena->blocks;
    block->size = size;
    *arena = (struct arena){block, block->bytes, size};
}

static void *take(struct arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->blocks || size > arena->left)
        add_block(arena, size);

    void *start = arena->next;

    arena->next += size;
    arena->left -= size;
    return start;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    return memset(take(arena, size), 0, size);
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    return size ? memcpy(take(arena, size), bytes, size) : NULL;
}

char *arena_copy_string(struct arena *arena, const char *string, size_t length)
{
    char *copy = take(arena, length + 1);

    if (length)
        memcpy(copy, string, length);
    copy[length] = '\0';
    return copy;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;

        free(block);
        block = older;
    }
}

void arena_reset(struct arena *arena)
{
    struct arena_block *kept = arena->blocks;

    if (!kept)
        return;
    free_blocks(kept->older);
    kept->older = NULL;
    *arena = (struct arena){kept, kept->bytes, kept->size};
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct arena){0};
}
