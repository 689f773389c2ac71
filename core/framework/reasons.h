/* How many nodes failed for each reason, and the message that says so. A zeroed tally is empty. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_REASONS_H
#define SCHEDSIM_CORE_FRAMEWORK_REASONS_H

#include "core/framework/plugin.h"

struct verdict_count {
    verdict failure;
    size_t nodes; /* may fall to 0 */
};

struct verdict_tally {
    VECTOR_OF(struct verdict_count);
};

/* The count of this verdict, to add to or take from. */
static inline size_t *verdict_tally_count(struct verdict_tally *tally, verdict failure)
{
    FOR_EACH (known, *tally) {
        if (known->failure == failure)
            return &known->nodes;
    }
    vector_push(tally, (struct verdict_count){failure});
    return &tally->items[tally->count - 1].nodes;
}

struct reason_count {
    size_t start; /* in the text */
    size_t nodes;
};

/* A backlog fails millions of attempts, so this keeps its buffers from one message to the next. */
struct reason_list {
    VECTOR(struct reason_count) counts;
    struct text reasons; /* each with its NUL */
    struct text items;
    size_t open; /* where the reason that is being written starts */
};

/* Append a reason to the text that the first returns, and then call the second. */
struct text *reason_list_begin(struct reason_list *list);
void reason_list_end(struct reason_list *list, size_t nodes);
void reason_list_add(struct reason_list *list, const char *reason, size_t nodes);
/* Appends `0/N nodes are available: ...`, and empties the list. */
void reason_list_report(struct reason_list *list, size_t cluster_size, struct text *message);
void reason_list_free(struct reason_list *list);

/* Appends `0/N nodes are available: `. */
void message_begin(struct text *message, size_t cluster_size);

#endif
