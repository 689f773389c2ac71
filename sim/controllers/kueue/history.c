#include "sim/controllers/kueue/history.h"

#include "sim/values/scalar.h"

enum { INTERVALS = 128 };

/* An amount times nanoseconds, in each interval. */
struct series {
    double sums[INTERVALS];
};

struct resource_history {
    struct series used;
    struct series nominal;
};

/* Intervals double in length whenever the run outgrows them. */
struct queue_history {
    int64_t interval_ns;
    int64_t until_ns;
    struct series waiting;
    VECTOR(struct resource_history) resources; /* by resource index */
};

static void fold(struct series *series)
{
    for (size_t i = 0; i < INTERVALS; i++)
        series->sums[i] = 2 * i < INTERVALS ? series->sums[2 * i] + series->sums[2 * i + 1] : 0;
}

static void extend(const struct queue_history *history, struct series *series, int64_t now_ns,
                   int64_t amount)
{
    for (int64_t from_ns = history->until_ns; amount && from_ns < now_ns;) {
        int64_t index = from_ns / history->interval_ns;
        int64_t to_ns = MIN(now_ns, (index + 1) * history->interval_ns);

        series->sums[index] += (double)amount * (double)(to_ns - from_ns);
        from_ns = to_ns;
    }
}

void history_advance(struct queue_state *queue)
{
    const struct quota_tree *tree = queue->node.tree;
    int64_t now_ns = world_now_ns(queue->kueue->world);

    if (!queue->node.is_queue)
        return;
    if (!queue->history) {
        queue->history = NEW(struct queue_history);
        queue->history->interval_ns = SECOND_NS;
        queue->history->until_ns = now_ns;
    }

    struct queue_history *history = queue->history;

    vector_extend(&history->resources, tree->resources.count);
    for (; now_ns / INTERVALS >= history->interval_ns; history->interval_ns *= 2) {
        fold(&history->waiting);
        FOR_EACH (resource, history->resources) {
            fold(&resource->used);
            fold(&resource->nominal);
        }
    }
    extend(history, &history->waiting, now_ns, (int64_t)queue->waiting);
    for (size_t i = 0; i < queue->node.slots.count && history->until_ns < now_ns; i++) {
        struct resource_history *resource =
            &history->resources.items[tree->slots.items[i].resource_index];

        extend(history, &resource->used, now_ns, queue->node.slots.items[i].usage);
        extend(history, &resource->nominal, now_ns, queue->node.slots.items[i].nominal);
    }
    history->until_ns = now_ns;
}

void history_free(struct queue_history *history)
{
    if (history)
        vector_free(&history->resources);
    free(history);
}

static void write_flavors(const struct queued *workload, struct text *text)
{
    VECTOR(symbol) told = {0};

    FOR_EACH (set, workload->sets) {
        FOR_EACH (assigned, set->flavors) {
            if (symbols_contain((struct symbols){told.items, told.count}, assigned->value))
                continue;
            text_append(text, told.count ? "," : "");
            text_append(text, world_text(workload->kueue->world, assigned->value));
            vector_push(&told, assigned->value);
        }
    }
    vector_free(&told);
}

void history_add_admission(const struct queued *workload, const char *outcome)
{
    const struct world *world = workload->kueue->world;
    const struct text *preemptor = &workload->preempted_by;
    struct text flavors = {0};

    write_flavors(workload, &flavors);

    const struct cell cells[] = {
        COLUMN("namespace", TEXT_CELL(world_text(world, workload->key.namespace))),
        COLUMN("kind", TEXT_CELL(workload->integration->kind)),
        COLUMN("name", TEXT_CELL(workload->key.name)),
        COLUMN("queue", TEXT_CELL(world_text(world, workload->queue->node.name))),
        COLUMN("flavors", TEXT_CELL(text_string(&flavors))),
        COLUMN("priority", INTEGER_CELL(workload->priority)),
        COLUMN("borrowed", INTEGER_CELL(workload->borrowed)),
        COLUMN("queued_ns",
               workload->admitted_ns > 0 ? INTEGER_CELL(workload->queued_ns) : NULL_CELL),
        COLUMN("admitted_ns", INTEGER_CELL(workload->admitted_ns)),
        COLUMN("evicted_ns", workload->eviction ? INTEGER_CELL(workload->evicted_ns) : NULL_CELL),
        COLUMN("released_ns", outcome ? INTEGER_CELL(world_now_ns(world)) : NULL_CELL),
        COLUMN("outcome", TEXT_CELL(outcome ? outcome : "running")),
        COLUMN("preempted_by", preemptor->count ? TEXT_CELL(preemptor->items) : NULL_CELL),
        COLUMN("lost_gpu_seconds", REAL_CELL(workload->lost_gpu_seconds)),
    };

    world_emit_row(world, "admissions", cells, COUNT_OF(cells));
    text_free(&flavors);
}

static double total_of(const struct series *series)
{
    double total = 0;

    for (size_t i = 0; i < INTERVALS; i++)
        total += series->sums[i];
    return total;
}

static void emit_samples(const struct queue_state *queue, size_t index)
{
    const struct world *world = queue->kueue->world;
    const struct queue_history *history = queue->history;
    const struct resource_history *series = &history->resources.items[index];
    symbol resource = queue->node.tree->resources.items[index];
    double unit = kueue_counts_thousandths(resource) ? THOUSANDTHS : 1;

    for (int64_t i = 0; i * history->interval_ns < history->until_ns; i++) {
        int64_t start_ns = i * history->interval_ns;
        int64_t end_ns = MIN(start_ns + history->interval_ns, history->until_ns);
        double length_ns = (double)(end_ns - start_ns);
        const struct cell cells[] = {
            COLUMN("queue", TEXT_CELL(world_text(world, queue->node.name))),
            COLUMN("resource", TEXT_CELL(world_text(world, resource))),
            COLUMN("start_ns", INTEGER_CELL(start_ns)),
            COLUMN("end_ns", INTEGER_CELL(end_ns)),
            COLUMN("used", REAL_CELL(series->used.sums[i] / length_ns / unit)),
            COLUMN("quota", REAL_CELL(series->nominal.sums[i] / length_ns / unit)),
            COLUMN("waiting", REAL_CELL(history->waiting.sums[i] / length_ns)),
        };

        world_emit_row(world, "queue_samples", cells, COUNT_OF(cells));
    }
}

/* Returns its mean use over its nominal quota, in the resource where that is highest. */
static double finish_queue(struct queue_state *queue)
{
    double highest = 0;

    history_advance(queue);
    for (size_t i = 0; i < queue->history->resources.count; i++) {
        double used = total_of(&queue->history->resources.items[i].used);
        double nominal = total_of(&queue->history->resources.items[i].nominal);

        if (used > 0 || nominal > 0)
            emit_samples(queue, i);
        if (nominal > 0)
            highest = MAX(highest, used / nominal);
    }
    return highest;
}

void history_finish(struct kueue *kueue)
{
    const struct world *world = kueue->world;
    double sum = 0;
    double squares = 0;
    double queues = 0;

    LIST_FOR_EACH (link, kueue->workloads) {
        const struct queued *workload = queued_at(link);

        if (queued_holds_quota(workload))
            history_add_admission(workload, workload->eviction);
    }
    FOR_EACH (node, kueue->tree.nodes) {
        double use = (*node)->is_queue ? finish_queue(queue_of(*node)) : 0;

        sum += use;
        squares += use * use;
        queues += use > 0 || queue_of(*node)->waiting;
    }
    if (!kueue->tree.nodes.count)
        return;
    world_emit_total(world, "queue_admissions", (double)kueue->admissions);
    world_emit_total(world, "queue_preemptions", (double)kueue->preemptions);
    world_emit_total(world, "queue_timeouts", (double)kueue->timeouts);
    if (kueue->admissions)
        world_emit_total(world, "queue_wait_mean_ns", kueue->waited_ns / (double)kueue->admissions);
    /* Jain's index. */
    if (queues > 1 && squares > 0)
        world_emit_total(world, "queue_fairness_ratio", sum * sum / (queues * squares));
}
