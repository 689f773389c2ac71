#include "core/queue/backoff.h"

static int64_t whole_seconds_down(int64_t ns)
{
    return ns - ns % SECOND_NS;
}

static int32_t failures_counted(const struct backoff *backoff, const struct queue_entry *entry)
{
    if (!backoff->config->features.queue.backs_off_by_failures)
        return entry->attempts;
    return entry->error_count ? entry->error_count : entry->unschedulable_count;
}

/* The first instant at which the entry is no longer backing off. */
static int64_t over_ns(const struct backoff *backoff, const struct queue_entry *entry)
{
    const struct scheduler_config *config = backoff->config;
    int32_t failures = failures_counted(backoff, entry);
    int64_t duration_ns = config->initial_backoff_ns;

    if (!failures || !config->max_backoff_ns)
        return 0;
    for (int32_t i = 1; i < failures && duration_ns && duration_ns < config->max_backoff_ns; i++)
        duration_ns *= 2;

    int64_t expiry_ns = entry->timestamp_ns + MIN(duration_ns, config->max_backoff_ns);

    /* So that priority can order pods popped early, 1.34 compares whole seconds, inclusively. */
    return config->features.queue.pops_from_backoff ? whole_seconds_down(expiry_ns) + SECOND_NS
                                                    : expiry_ns;
}

bool backoff_applies(const struct backoff *backoff, const struct queue_entry *entry)
{
    return backoff->clock->now_ns < over_ns(backoff, entry);
}

static struct heap *heap_of(struct backoff *backoff, const struct queue_entry *entry)
{
    return entry->rejectors ? &backoff->rejected : &backoff->failed;
}

static void flush_by(struct backoff *backoff, int64_t at_ns)
{
    int64_t from_ns = MAX(at_ns, backoff->clock->now_ns);

    timer_set_by(backoff->clock, &backoff->flush, whole_seconds_down(from_ns + SECOND_NS - 1));
}

void backoff_add(struct backoff *backoff, struct queue_entry *entry)
{
    struct heap_key order = entry_order(entry);
    int64_t at_ns = over_ns(backoff, entry);

    heap_push(heap_of(backoff, entry), &entry->heap_link,
              (struct heap_key){{at_ns, order.words[0], order.words[1], order.words[2]}});
    flush_by(backoff, at_ns);
}

void backoff_remove(struct backoff *backoff, struct queue_entry *entry)
{
    heap_remove(heap_of(backoff, entry), &entry->heap_link);
}

struct queue_entry *backoff_next_completed(struct backoff *backoff)
{
    struct heap_link *first = heap_top(&backoff->rejected);
    struct heap_link *failed = heap_top(&backoff->failed);

    if (!first || (failed && heap_key_less(&failed->key, &first->key)))
        first = failed;
    if (!first)
        return NULL;
    if (first->key.words[0] <= backoff->clock->now_ns)
        return CONTAINER_OF(first, struct queue_entry, heap_link);
    flush_by(backoff, first->key.words[0]);
    return NULL;
}

void backoff_free(struct backoff *backoff)
{
    vector_free(&backoff->rejected);
    vector_free(&backoff->failed);
}
