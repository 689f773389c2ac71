#include "core/eviction/eviction_queue.h"

#include <string.h>

#include "core/base/hash.h"

#define FIRST_BACKOFF_NS (100 * MILLISECOND_NS)
#define LONGEST_BACKOFF_NS (10 * SECOND_NS)
/* The single worker looks this often while the line is empty. */
#define IDLE_POLL_NS SECOND_NS

enum { DEFAULT_WORKERS = 100, MULTI_WORKER_RETRIES_PER_SECOND = 100, RETRY_BURST_SECONDS = 10 };

int64_t eviction_queue_default_workers(enum queue_preset preset)
{
    return preset == PRESET_SINGLE_WORKER ? 1 : DEFAULT_WORKERS;
}

static struct token_bucket retry_bucket(struct eviction_queue_config config)
{
    int64_t per_second = 0;

    if (config.preset == PRESET_MULTI_WORKER)
        per_second = MULTI_WORKER_RETRIES_PER_SECOND;
    else if (config.preset == PRESET_CURRENT)
        per_second = config.workers;
    return token_bucket_make((double)per_second, per_second * RETRY_BURST_SECONDS);
}

static void dispatch(void *context)
{
    struct eviction_queue *queue = context;

    while (queue->line.first && queue->busy_workers < queue->config.workers) {
        struct eviction_item *item = CONTAINER_OF(queue->line.first, struct eviction_item, link);

        list_remove(&queue->line, &item->link);
        queue->busy_workers++;
        queue->work(item);
    }
}

void eviction_queue_init(struct eviction_queue *queue, struct eviction_queue_config config,
                         struct clock *clock, eviction_work_fn *work)
{
    *queue = (struct eviction_queue){
        .config = config,
        .clock = clock,
        .work = work,
        .retries = retry_bucket(config),
        .dispatch = {.fire = dispatch, .context = queue},
    };
}

void eviction_queue_free(struct eviction_queue *queue, void (*release)(void *item))
{
    map_free_with(&queue->items, release);
}

static uint64_t key_hash(const struct eviction_queue *queue, const struct pod *pod)
{
    if (queue->config.keyed_by_name)
        return hash_string(pod->meta.name) ^ hash_word(pod->meta.namespace);
    return hash_word(pod->meta.uid);
}

static bool has_name_of(const void *item, const void *pod)
{
    const struct object *queued = &((const struct eviction_item *)item)->pod->meta;
    const struct object *wanted = pod;

    return queued->namespace == wanted->namespace && strcmp(queued->name, wanted->name) == 0;
}

struct eviction_item *eviction_queue_find(const struct eviction_queue *queue, const struct pod *pod)
{
    /* Equal hashes of UIDs mean equal UIDs, so the one comparison serves both kinds of key. */
    return map_find(&queue->items, key_hash(queue, pod), has_name_of, pod);
}

void eviction_queue_add(struct eviction_queue *queue, struct eviction_item *item)
{
    map_insert(&queue->items, key_hash(queue, item->pod), item);
    eviction_queue_put_in_line(queue, item);
}

void eviction_queue_put_in_line(struct eviction_queue *queue, struct eviction_item *item)
{
    int64_t now_ns = queue->clock->now_ns;
    bool polls = queue->config.preset == PRESET_SINGLE_WORKER && queue->busy_workers == 0;

    item->in_line_since_ns = now_ns;
    list_append(&queue->line, &item->link);
    timer_set_by(queue->clock, &queue->dispatch,
                 polls ? next_tick_ns(queue->idle_since_ns, IDLE_POLL_NS, now_ns) : now_ns);
}

void eviction_queue_release_worker(struct eviction_queue *queue)
{
    queue->busy_workers--;
    queue->idle_since_ns = queue->clock->now_ns;
    if (queue->line.first)
        timer_set_by(queue->clock, &queue->dispatch, queue->clock->now_ns);
}

int64_t eviction_queue_retry_delay_ns(struct eviction_queue *queue, struct eviction_item *item,
                                      bool refused_by_budget)
{
    int64_t now_ns = queue->clock->now_ns;

    /* That release asked for a fixed delay, which bypasses the limiter and resets the backoff. */
    if (refused_by_budget && queue->config.preset == PRESET_MULTI_WORKER) {
        item->backoff_ns = 0;
        return FIRST_BACKOFF_NS;
    }

    int64_t token_wait_ns = token_bucket_take(&queue->retries, now_ns) - now_ns;

    item->backoff_ns =
        item->backoff_ns ? MIN(2 * item->backoff_ns, LONGEST_BACKOFF_NS) : FIRST_BACKOFF_NS;
    return MAX(item->backoff_ns, token_wait_ns);
}

void eviction_queue_forget(struct eviction_queue *queue, struct eviction_item *item)
{
    map_erase(&queue->items, key_hash(queue, item->pod), item);
}
