#include "core/framework/reasons.h"

#include <string.h>

struct text *reason_list_begin(struct reason_list *list)
{
    list->open = list->reasons.count;
    return &list->reasons;
}

void reason_list_end(struct reason_list *list, size_t nodes)
{
    text_append_bytes(&list->reasons, "", 1);
    FOR_EACH (known, list->counts) {
        if (strcmp(list->reasons.items + known->start, list->reasons.items + list->open) == 0) {
            known->nodes += nodes;
            return;
        }
    }
    if (nodes)
        vector_push(&list->counts, (struct reason_count){list->open, nodes});
}

void reason_list_add(struct reason_list *list, const char *reason, size_t nodes)
{
    if (!nodes)
        return;
    text_append(reason_list_begin(list), reason);
    reason_list_end(list, nodes);
}

void message_begin(struct text *message, size_t cluster_size)
{
    text_append(message, "0/");
    text_append_count(message, cluster_size);
    text_append(message, " nodes are available: ");
}

/* Upstream sorts the items as strings, counts included. Each `start` is then one in `items`. */
static void sort_items(struct reason_list *list)
{
    struct reason_count *counts = list->counts.items;

    for (size_t i = 0; i < list->counts.count; i++) {
        struct reason_count item = {list->items.count, counts[i].nodes};
        size_t place = i;

        text_append_count(&list->items, item.nodes);
        text_append(&list->items, " ");
        text_append(&list->items, list->reasons.items + counts[i].start);
        text_append_bytes(&list->items, "", 1);
        for (; place && strcmp(list->items.items + item.start,
                               list->items.items + counts[place - 1].start) < 0;
             place--)
            counts[place] = counts[place - 1];
        counts[place] = item;
    }
}

void reason_list_report(struct reason_list *list, size_t cluster_size, struct text *message)
{
    sort_items(list);
    message_begin(message, cluster_size);
    FOR_EACH (item, list->counts) {
        if (item != list->counts.items)
            text_append(message, ", ");
        text_append(message, list->items.items + item->start);
    }
    text_append(message, ".");
    list->counts.count = 0;
    text_clear(&list->reasons);
    text_clear(&list->items);
}

void reason_list_free(struct reason_list *list)
{
    vector_free(&list->counts);
    text_free(&list->reasons);
    text_free(&list->items);
}
