/* An intrusive doubly linked list. A zeroed list is empty, and a list may be moved by copying. */
#ifndef SCHEDSIM_CORE_BASE_LIST_H
#define SCHEDSIM_CORE_BASE_LIST_H

#include "core/base/memory.h"

struct list_link {
    struct list_link *previous;
    struct list_link *next;
};

struct list {
    struct list_link *first;
    struct list_link *last;
    size_t count;
};

/* `previous` is NULL for the front. */
static inline void list_insert_after(struct list *list, struct list_link *previous,
                                     struct list_link *link)
{
    struct list_link **incoming = previous ? &previous->next : &list->first;

    *link = (struct list_link){previous, *incoming};
    *(link->next ? &link->next->previous : &list->last) = link;
    *incoming = link;
    list->count++;
}

static inline void list_append(struct list *list, struct list_link *link)
{
    list_insert_after(list, list->last, link);
}

static inline void list_remove(struct list *list, struct list_link *link)
{
    *(list->first == link ? &list->first : &link->previous->next) = link->next;
    *(list->last == link ? &list->last : &link->next->previous) = link->previous;
    list->count--;
}

/* Points `link` at each link in turn; the body may remove that one. */
#define LIST_FOR_EACH(link, list)                                \
    for (struct list_link * (link) = (list).first, *link##_next; \
         (link) && (link##_next = (link)->next, 1); (link) = link##_next)

#endif
