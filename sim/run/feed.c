#include "sim/run/feed.h"

static struct feed_head *first_head(const struct feed *feed)
{
    struct heap_link *top = heap_top(&feed->pending);

    return top ? CONTAINER_OF(top, struct feed_head, link) : NULL;
}

bool feed_check_size(size_t objects, struct origin origin, struct error *error)
{
    return objects <= MOST_LIVE_OBJECTS ||
           error_at(error, origin, "the cluster holds more than %d objects at once",
                    MOST_LIVE_OBJECTS);
}

/* Pulls up to the source's next operation that is not for `loads`, which may be NULL. */
static bool refill(struct feed *feed, struct feed_head *head, struct operation_list *loads,
                   struct error *error)
{
    for (;;) {
        head->operation = (struct operation){0};

        enum pull pulled = head->source->pull(head->source, &head->operation, error);

        if (pulled == PULL_END && head->source->end_ns != NEVER)
            feed->end_ns = MAX(feed->end_ns, head->source->end_ns);
        if (pulled != PULL_OPERATION)
            return pulled == PULL_END;
        if (!loads || head->operation.type != OPERATION_LOAD)
            break;
        vector_push(loads, head->operation);
        if (!feed_check_size(loads->count, head->operation.origin, error))
            return false;
    }
    heap_push(&feed->pending, &head->link,
              (struct heap_key){{head->operation.at_ns, head - feed->heads.items}});
    return true;
}

bool feed_start(struct feed *feed, struct operation_list *loads, struct error *error)
{
    feed->end_ns = -1;
    vector_extend(&feed->heads, feed->sources.count);
    for (size_t i = 0; i < feed->sources.count; i++) {
        feed->heads.items[i].source = feed->sources.items[i];
        if (!refill(feed, &feed->heads.items[i], loads, error))
            return false;
    }
    return true;
}

const struct operation *feed_peek(const struct feed *feed)
{
    const struct feed_head *head = first_head(feed);

    return head ? &head->operation : NULL;
}

bool feed_advance(struct feed *feed, struct error *error)
{
    struct feed_head *head = first_head(feed);

    heap_pop(&feed->pending);
    return refill(feed, head, NULL, error);
}

bool feed_drop_endless(struct feed *feed)
{
    struct feed_head *head = first_head(feed);

    if (!head->source->endless)
        return false;
    heap_pop(&feed->pending);
    object_release(head->operation.object);
    return true;
}

void feed_drop_all(struct feed *feed)
{
    for (struct feed_head *head; (head = first_head(feed));) {
        heap_pop(&feed->pending);
        object_release(head->operation.object);
    }
}

int64_t feed_end_ns(const struct feed *feed)
{
    return feed->end_ns < 0 ? NEVER : feed->end_ns;
}

void feed_free(struct feed *feed)
{
    feed_drop_all(feed);
    FOR_EACH (source, feed->sources)
        (*source)->destroy(*source);
    vector_free(&feed->sources);
    vector_free(&feed->heads);
    vector_free(&feed->pending);
}
