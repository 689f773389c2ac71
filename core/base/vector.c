#include "core/base/vector.h"

#include <string.h>

enum { SMALLEST_CAPACITY = 4 };

void *vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t doubled = MAX(*capacity * 2, SMALLEST_CAPACITY);

    *capacity = MAX(doubled, wanted);
    return memory_resize(items, *capacity, item_size);
}

void vector_zero_up_to(void *items, size_t *count, size_t wanted, size_t item_size)
{
    if (wanted <= *count)
        return;
    memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
}

void vector_close_gap(void *items, size_t *count, size_t index, size_t item_size)
{
    char *gap = (char *)items + index * item_size;

    --*count;
    memmove(gap, gap + item_size, (*count - index) * item_size);
}
