#include "core/base/heap.h"

#include <assert.h>

/* Half the levels of a binary heap, and so half the links to update. */
enum { CHILDREN = 4 };

static void put(struct heap *heap, size_t index, const struct heap_item *item)
{
    heap->items[index] = *item;
    item->link->position = index + 1;
}

static void sift_up(struct heap *heap, size_t index, const struct heap_item *item)
{
    while (index > 0) {
        size_t parent = (index - 1) / CHILDREN;

        if (!heap_key_less(&item->key, &heap->items[parent].key))
            break;
        put(heap, index, &heap->items[parent]);
        index = parent;
    }
    put(heap, index, item);
}

/* Moves a gap down to a leaf without looking at the item that will fill it, which seldom rises. */
static size_t sink_gap(struct heap *heap, size_t index)
{
    for (size_t first = CHILDREN * index + 1; first < heap->count; first = CHILDREN * index + 1) {
        size_t end = MIN(first + CHILDREN, heap->count);
        size_t least = first;

        for (size_t child = first + 1; child < end; child++)
            least = heap_key_less(&heap->items[child].key, &heap->items[least].key) ? child : least;
        put(heap, index, &heap->items[least]);
        index = least;
    }
    return index;
}

void heap_push(struct heap *heap, struct heap_link *link, struct heap_key key)
{
    assert(!heap_is_linked(link));
    link->key = key;
    vector_reserve(heap, heap->count + 1);
    sift_up(heap, heap->count++, &(struct heap_item){key, link});
}

void heap_remove(struct heap *heap, struct heap_link *link)
{
    assert(heap_holds(heap, link));

    struct heap_item last = vector_pop(heap);

    if (last.link != link)
        sift_up(heap, sink_gap(heap, link->position - 1), &last);
    link->position = 0;
}

struct heap_link *heap_pop(struct heap *heap)
{
    struct heap_link *top = heap_top(heap);

    if (top)
        heap_remove(heap, top);
    return top;
}
