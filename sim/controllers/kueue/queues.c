#include "sim/controllers/kueue/queues.h"

#include "core/api/describe.h"
#include "core/base/hash.h"
#include "sim/controllers/kueue/history.h"

#define RETRY_BATCH_NS SECOND_NS

struct line {
    uint64_t shape;
    struct heap workloads;
    struct heap_link link;
    struct list_link parked_link;
    bool parked;
};

void kueue_wake(struct kueue *kueue)
{
    struct world *world = kueue->world;

    timer_set_by(world->clock, &kueue->timer, world_now_ns(world) + world->model.controller_ns);
}

void cluster_queue_wake(struct queue_state *queue)
{
    struct queue_state *root = queue_of(quota_root(&queue->node));

    if (!root->is_awake)
        vector_push(&queue->kueue->awake, root);
    root->is_awake = true;
    kueue_wake(queue->kueue);
}

void cluster_queue_retry(struct queue_state *queue)
{
    struct world *world = queue->kueue->world;

    cluster_queue_wake(queue);
    timer_set_by(world->clock, &queue_of(quota_root(&queue->node))->retry,
                 world_now_ns(world) + RETRY_BATCH_NS);
}

/* Gives a line that has changed its place among the queue's, and frees one that is empty. */
static void file_line(struct queue_state *queue, struct line *line)
{
    if (heap_is_linked(&line->link))
        heap_remove(&queue->lines, &line->link);
    if (line->workloads.count) {
        if (!line->parked)
            heap_push(&queue->lines, &line->link, heap_top(&line->workloads)->key);
        return;
    }
    if (line->parked)
        list_remove(&queue->parked, &line->parked_link);
    map_remove(&queue->lines_by_shape, line->shape);
    vector_free(&line->workloads);
    free(line);
}

static void unpark(struct queue_state *queue)
{
    if (queue->parked.count)
        cluster_queue_wake(queue);
    LIST_FOR_EACH (link, queue->parked) {
        struct line *line = CONTAINER_OF(link, struct line, parked_link);

        list_remove(&queue->parked, link);
        line->parked = false;
        file_line(queue, line);
    }
    FOR_EACH (child, queue->node.children)
        unpark(queue_of(*child));
}

static void on_retry(void *context)
{
    unpark(context);
}

static struct queue_state *node_named(struct kueue *kueue, symbol name, bool is_queue)
{
    struct quota_node *node = quota_tree_find(&kueue->tree, name, is_queue);
    struct queue_state *queue = node ? queue_of(node) : NEW(struct queue_state);

    if (!node) {
        quota_tree_add(&kueue->tree, &queue->node, name, is_queue);
        queue->kueue = kueue;
        queue->retry = (struct timer){.fire = on_retry, .context = queue};
    }
    return queue;
}

struct queue_state *cluster_queue_named(struct kueue *kueue, symbol name)
{
    return node_named(kueue, name, true);
}

static void take_specs(struct kueue *kueue, enum kind kind)
{
    LIST_FOR_EACH (link, api_store(kueue->world->api)->of_kind[kind]) {
        const struct cluster_queue *spec = as_cluster_queue(store_object_at(link));
        symbol name = symbol_intern(kueue->world->catalog, spec->meta.name);

        node_named(kueue, name, kind == KIND_CLUSTER_QUEUE)->node.spec = object_retain(spec);
        if (spec->cohort != SYMBOL_EMPTY)
            node_named(kueue, spec->cohort, false);
    }
}

void queues_rebuild(struct kueue *kueue)
{
    FOR_EACH (node, kueue->tree.nodes) {
        history_advance(queue_of(*node));
        object_release((*node)->spec);
        (*node)->spec = NULL;
    }
    take_specs(kueue, KIND_COHORT);
    take_specs(kueue, KIND_CLUSTER_QUEUE);
    quota_tree_rebuild(&kueue->tree);
    FOR_EACH (node, kueue->tree.nodes) {
        struct queue_state *queue = queue_of(*node);

        history_advance(queue);
        if (queue->waiting)
            cluster_queue_retry(queue);
    }
}

static void free_line(void *value)
{
    vector_free(&((struct line *)value)->workloads);
    free(value);
}

void queues_free(struct kueue *kueue)
{
    VECTOR(struct queue_state *) all = {0};

    FOR_EACH (node, kueue->tree.nodes)
        vector_push(&all, queue_of(*node));
    quota_tree_free(&kueue->tree);
    FOR_EACH (queue, all) {
        map_free_with(&(*queue)->lines_by_shape, free_line);
        vector_free(&(*queue)->lines);
        history_free((*queue)->history);
        free(*queue);
    }
    vector_free(&all);
}

static const void *object_named(const struct kueue *kueue, enum kind kind, symbol namespace,
                                symbol name)
{
    return api_get(kueue->world->api, kind, namespace, world_text(kueue->world, name));
}

const struct resource_flavor *flavor_named(const struct kueue *kueue, symbol name)
{
    return object_named(kueue, KIND_RESOURCE_FLAVOR, SYMBOL_EMPTY, name);
}

static const struct local_queue *local_queue_of(const struct queued *workload)
{
    return object_named(workload->kueue, KIND_LOCAL_QUEUE, workload->key.namespace,
                        workload->local_queue);
}

/* This and the next return NULL. */
static struct queue_state *lacks(const struct kueue *kueue, enum kind kind, symbol namespace,
                                 symbol name, struct barrier *barrier)
{
    if (barrier) {
        barrier_set(barrier, kind_name(kind), namespace, name);
        text_printf(&barrier->cause, "Kueue has no %s %s%s%s", kind_name(kind),
                    world_text(kueue->world, namespace), namespace ? "/" : "",
                    world_text(kueue->world, name));
    }
    return NULL;
}

static struct queue_state *refuses(const struct kueue *kueue, const struct object *object,
                                   const char *why, const char *name, struct barrier *barrier)
{
    if (barrier) {
        barrier_name(barrier, kueue->world->catalog, object);
        text_printf(&barrier->cause, " %s%s", why, name);
    }
    return NULL;
}

static struct queue_state *if_active(struct queue_state *queue, struct barrier *barrier)
{
    const struct kueue *kueue = queue->kueue;
    const struct cluster_queue *spec = queue->node.spec;

    if (spec->stop != STOP_NONE)
        return refuses(kueue, &spec->meta, "is stopped by its stopPolicy", "", barrier);
    if (queue->node.in_cycle)
        return refuses(kueue, &spec->meta, "is inactive, since its cohorts form a cycle", "",
                       barrier);
    FOR_EACH (group, spec->groups) {
        FOR_EACH (flavor, group->flavors) {
            if (!flavor_named(kueue, flavor->flavor))
                return refuses(kueue, &spec->meta, "is inactive, since there is no ResourceFlavor ",
                               world_text(kueue->world, flavor->flavor), barrier);
        }
    }
    return queue;
}

struct queue_state *cluster_queue_for(const struct queued *workload, struct barrier *barrier)
{
    const struct kueue *kueue = workload->kueue;
    symbol namespace = workload->key.namespace;
    const struct local_queue *local = local_queue_of(workload);
    symbol name = local ? local->cluster_queue : workload->local_queue;
    const struct quota_node *node = quota_tree_find(&kueue->tree, name, true);
    const struct labelled_object *home =
        object_named(kueue, KIND_NAMESPACE, SYMBOL_EMPTY, namespace);

    if (workload->priority_class != SYMBOL_EMPTY &&
        !object_named(kueue, KIND_WORKLOAD_PRIORITY_CLASS, SYMBOL_EMPTY, workload->priority_class))
        return lacks(kueue, KIND_WORKLOAD_PRIORITY_CLASS, SYMBOL_EMPTY, workload->priority_class,
                     barrier);
    if (!local && !workload->is_mapped)
        return lacks(kueue, KIND_LOCAL_QUEUE, namespace, workload->local_queue, barrier);
    if (local && local->stop != STOP_NONE)
        return refuses(kueue, &local->meta, "is stopped by its stopPolicy", "", barrier);
    if (!node || !node->spec)
        return lacks(kueue, KIND_CLUSTER_QUEUE, SYMBOL_EMPTY, name, barrier);
    if (workload->deactivated)
        return refuses(kueue, &node->spec->meta, "does not take a workload that is deactivated",
                       workload->timeouts ? ": its pods were not ready in time too often" : "",
                       barrier);
    if (local && !(home && selector_matches(node->spec->namespace_selector, home->labels)))
        return refuses(kueue, &node->spec->meta,
                       SLICES_EQUAL(node->spec->namespace_selector, selector_of_nothing())
                           ? "has no namespaceSelector, and so does not select namespace "
                           : "does not select namespace ",
                       world_text(kueue->world, namespace), barrier);
    return if_active(queue_of(node), barrier);
}

bool cluster_queue_drains(const struct queued *workload)
{
    const struct local_queue *local = local_queue_of(workload);
    const struct cluster_queue *spec = workload->queue->node.spec;

    return (local && local->stop == STOP_DRAIN) || (spec && spec->stop == STOP_DRAIN);
}

/* Addresses go into it, but it only tells workloads apart, and orders nothing. */
static uint64_t shape_of(const struct queued *workload)
{
    uint64_t shape = hash_word((uint64_t)workload->priority << 1 | workload->is_mapped);

    FOR_EACH (set, workload->sets)
        shape = hash_word(shape + hash_bytes(&set->spec, sizeof set->spec));
    return shape;
}

void cluster_queue_push(struct queue_state *queue, struct queued *workload)
{
    uint64_t shape = shape_of(workload);
    struct line *line = map_get(&queue->lines_by_shape, shape);

    if (!line) {
        line = NEW(struct line);
        line->shape = shape;
        map_put(&queue->lines_by_shape, shape, line);
    }
    history_advance(queue);
    queue->waiting++;
    workload->queue = queue;
    workload->line = line;
    heap_push(&line->workloads, &workload->in_line,
              (struct heap_key){
                  {-(int64_t)workload->priority, workload->order_ns, (int64_t)workload->uid}});
    if (!line->parked)
        cluster_queue_wake(queue);
    file_line(queue, line);
}

void cluster_queue_remove(struct queued *workload)
{
    struct queue_state *queue = workload->queue;

    if (cluster_queue_head(queue) == workload)
        cluster_queue_wake(queue);
    history_advance(queue);
    queue->waiting--;
    if (queue->preemptor == workload)
        queue->preemptor = NULL;
    heap_remove(&workload->line->workloads, &workload->in_line);
    file_line(queue, workload->line);
    workload->line = NULL;
}

struct queued *cluster_queue_head(const struct queue_state *queue)
{
    const struct heap_link *top = heap_top(&queue->lines);

    if (queue->preemptor)
        return queue->preemptor;
    return top ? CONTAINER_OF(heap_top(&CONTAINER_OF(top, struct line, link)->workloads),
                              struct queued, in_line)
               : NULL;
}

void cluster_queue_park(struct queued *workload)
{
    struct queue_state *queue = workload->queue;

    queue->preemptor = NULL;
    workload->line->parked = true;
    list_append(&queue->parked, &workload->line->parked_link);
    file_line(queue, workload->line);
}
