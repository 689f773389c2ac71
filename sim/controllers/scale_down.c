#include "sim/controllers/scale_down.h"

#include "sim/controllers/pod_control.h"
#include "sim/values/scalar.h"

#define DELETION_COST_KEY "controller.kubernetes.io/pod-deletion-cost"

/* A large family is ranked again only after one pod in so many has changed. */
enum { RERANKING_SHARE = 64 };

static int compare_ranks_descending(const void *a, const void *b)
{
    const struct heap_key *first = &((const struct ranked_pod *)a)->rank;
    const struct heap_key *second = &((const struct ranked_pod *)b)->rank;

    return heap_key_less(first, second) - heap_key_less(second, first);
}

/* The pods of the same workload on a node, those of a Deployment's other ReplicaSets included. */
static int64_t count_neighbours(const struct family *family, symbol node)
{
    int64_t count = 0;

    LIST_FOR_EACH (link, api_pods_on_node(family->world->api, node)) {
        const struct pod_entry *entry = pod_entry_on_node_at(link);
        const struct family *other = entry->owned.family;

        count += other && pod_is_active(entry->pod) &&
                 (other == family || (family->parent && other->parent == family->parent));
    }
    return count;
}

/* A large workload is ranked hundreds of times in one update, and few nodes change in between. */
static int64_t recall_neighbours(struct family *family, symbol node)
{
    intptr_t known = (intptr_t)map_get(family_crowds(family), node);

    if (known)
        return known - 1;
    known = count_neighbours(family, node) + 1;
    if (family_head(family)->counts.active > RERANKING_SHARE &&
        family->world->catalog->takes_shortcuts)
        map_put(family_crowds(family), node, (void *)known); // NOLINT(performance-no-int-to-ptr)
    return known - 1;
}

static const struct value *written_cost(const struct value *manifest)
{
    return value_get(value_at(manifest, "metadata.annotations"), DELETION_COST_KEY);
}

int64_t pod_deletion_cost(const struct pod *pod)
{
    const struct value *own = written_cost(pod->meta.manifest);
    const struct value *written = own ? own : written_cost(pod->template);
    int64_t cost = 0;

    return written && scalar_to_integer(written, &cost) && cost == (int32_t)cost ? cost : 0;
}

/* Ages within the same power of two count as equal. */
static int64_t age_class(const struct family *family, const struct pod *pod)
{
    int64_t age_ns = world_now_ns(family->world) - pod->meta.created_ns;

    return age_ns > 0 ? 64 - __builtin_clzll((uint64_t)age_ns) : 0;
}

/*
 * Unplaced before pending, before unready, before ready. Then a Job takes the young; a ReplicaSet
 * takes the cheap, the crowded and the young, in that order. Ties are drawn from the seed.
 */
static struct heap_key rank_of(struct family *family, const struct pod *pod)
{
    int64_t progress = pod_is_assigned(pod) + (pod->phase == POD_RUNNING) + pod->ready;
    int64_t lot = (int64_t)hash_word(family->families->lots.state ^ pod->meta.uid);

    if (family->controller != &replica_set_controller)
        return (struct heap_key){{progress, -pod->meta.created_ns, lot}};
    return (struct heap_key){{(progress << 32) + pod_deletion_cost(pod),
                              -recall_neighbours(family, pod->node), age_class(family, pod), lot}};
}

void deletion_order_free(struct deletion_order *order)
{
    FOR_EACH (ranked, *order)
        object_release(ranked->pod);
    vector_free(order);
    order->changes = 0;
}

static void rank_pods(struct family *family)
{
    struct deletion_order *order = &family->deletion_order;

    deletion_order_free(order);
    LIST_FOR_EACH (link, family->active_pods) {
        const struct pod *pod = CONTAINER_OF(link, struct pod_entry, owned.active)->pod;

        vector_push(order, (struct ranked_pod){rank_of(family, pod), object_retain(pod)});
    }
    vector_sort(order, compare_ranks_descending);
}

/* NULL if the family has no active pod. */
static struct pod_entry *next_to_go(struct family *family)
{
    struct deletion_order *order = &family->deletion_order;

    while (family->counts.active) {
        if (!order->count)
            rank_pods(family);
        assert(order->count);

        const struct pod *pod = order->items[order->count - 1].pod;
        struct pod_entry *entry = api_pod_entry(family->world->api, pod);

        if (entry && entry->owned.family == family && pod_is_active(entry->pod))
            return entry;
        object_release(vector_pop(order).pod);
    }
    return NULL;
}

void scale_down(struct family *family, int32_t count)
{
    struct deletion_order *order = &family->deletion_order;
    struct pod_entry *entry = NULL;

    if (order->changes > order->count / RERANKING_SHARE)
        deletion_order_free(order);
    while (count-- > 0 && (entry = next_to_go(family))) {
        if (!pod_control_delete(family, entry))
            return;
    }
    if (++order->changes > order->count / RERANKING_SHARE)
        deletion_order_free(order);
}
