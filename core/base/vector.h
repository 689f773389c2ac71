/* Growable arrays. A zeroed vector is empty. The macros evaluate the vector more than once. */
#ifndef SCHEDSIM_CORE_BASE_VECTOR_H
#define SCHEDSIM_CORE_BASE_VECTOR_H

#include <stdlib.h>

#include "core/base/memory.h"

/* The fields of a named vector type: `struct pod_list { VECTOR_OF(struct pod *); };` */
#define VECTOR_OF(type) \
    type *items;        \
    size_t count;       \
    size_t capacity

#define VECTOR(type)     \
    struct {             \
        VECTOR_OF(type); \
    }

#define VECTOR_ITEM_SIZE(vector) sizeof(__typeof__(*(vector)->items))

#define vector_reserve(vector, wanted)                                                  \
    ((vector)->items = vector_with_room((vector)->items, &(vector)->capacity, (wanted), \
                                        VECTOR_ITEM_SIZE(vector)))

#define vector_push(vector, ...)                  \
    (vector_reserve(vector, (vector)->count + 1), \
     (void)((vector)->items[(vector)->count] = (__VA_ARGS__)), (void)(vector)->count++)

#define vector_pop(vector) ((vector)->items[--(vector)->count])

/* Lengthens the vector with zeroed items until it holds at least `wanted`. */
#define vector_extend(vector, wanted) \
    (vector_reserve(vector, wanted),  \
     vector_zero_up_to((vector)->items, &(vector)->count, (wanted), VECTOR_ITEM_SIZE(vector)))

/* Removes in constant time: the last item takes the place. */
#define vector_swap_remove(vector, index) \
    ((void)((vector)->items[index] = (vector)->items[(vector)->count - 1]), (void)(vector)->count--)

/* Removes and keeps the order. */
#define vector_remove(vector, index) \
    vector_close_gap((vector)->items, &(vector)->count, (index), VECTOR_ITEM_SIZE(vector))

#define vector_sort(vector, compare)                                                  \
    ((vector)->count > 1                                                              \
         ? qsort((vector)->items, (vector)->count, VECTOR_ITEM_SIZE(vector), compare) \
         : (void)0)

#define vector_free(vector)                                 \
    (free((void *)(vector)->items), (vector)->items = NULL, \
     (void)((vector)->count = (vector)->capacity = 0))

/* Points `item` at each element of anything with `items` and `count`, which must not grow
 * meanwhile. */
#define FOR_EACH(item, list)                                                              \
    for (__typeof__(&*(list).items) item = (list).items,                                  \
                                    item##_end = (item) ? (item) + (list).count : (item); \
         (item) != item##_end; (item)++)

void *vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));
void vector_zero_up_to(void *items, size_t *count, size_t wanted, size_t item_size);
void vector_close_gap(void *items, size_t *count, size_t index, size_t item_size);

static inline void *vector_with_room(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    return items && wanted <= *capacity ? items : vector_grow(items, capacity, wanted, item_size);
}

#endif
