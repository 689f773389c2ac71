#include "core/base/heap.h"

#include <assert.h>

static void put(struct heap *heap, size_t index, struct heap_link *link)
{
    heap->items[index] = link;
    link->position = index + 1;
}

static void sift_up(struct heap *heap, size_t index, struct heap_link *link)
{
    while (index > 0) {
        size_t parent = (index - 1) / 2;

        if (!heap_key_less(&link->key, &heap->items[parent]->key))
            break;
        put(heap, index, heap->items[parent]);
        index = parent;
    }
    put(heap, index, link);
}

/* Moves a gap down to a leaf: one comparison a level, as the link that fills it seldom rises. */
static size_t sink_gap(struct heap *heap, size_t index)
{
    for (size_t child = 2 * index + 1; child < heap->count; child = 2 * index + 1) {
        if (child + 1 < heap->count &&
            heap_key_less(&heap->items[child + 1]->key, &heap->items[child]->key))
            child++;
        put(heap, index, heap->items[child]);
        index = child;
    }
    return index;
}

void heap_push(struct heap *heap, struct heap_link *link, struct heap_key key)
{
    assert(!heap_is_linked(link));
    link->key = key;
    vector_push(heap, link);
    sift_up(heap, heap->count - 1, link);
}

void heap_remove(struct heap *heap, struct heap_link *link)
{
    assert(heap_is_linked(link) && heap->items[link->position - 1] == link);

    struct heap_link *last = vector_pop(heap);

    if (last != link)
        sift_up(heap, sink_gap(heap, link->position - 1), last);
    link->position = 0;
}

struct heap_link *heap_pop(struct heap *heap)
{
    struct heap_link *top = heap_top(heap);

    if (top)
        heap_remove(heap, top);
    return top;
}
