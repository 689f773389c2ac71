#include "core/cache/nominator.h"

static void tell(const struct nominator *nominator, symbol node, int delta)
{
    FOR_EACH (listener, nominator->listeners)
        listener->changed(listener->context, node, delta);
}

static void withdraw(struct nominator *nominator, const struct pod *nominee)
{
    struct pod_list *nominees = &nominator->by_node.items[nominee->node];
    size_t index = 0;

    while (nominees->items[index] != nominee)
        index++;
    vector_remove(nominees, index);
    map_remove(&nominator->by_uid, nominee->meta.uid);
    tell(nominator, nominee->node, -1);
    object_release(nominee);
}

static void insert_by_uid(struct pod_list *nominees, const struct pod *nominee)
{
    size_t index = nominees->count;

    vector_push(nominees, nominee);
    for (; index && nominees->items[index - 1]->meta.uid > nominee->meta.uid; index--)
        nominees->items[index] = nominees->items[index - 1];
    nominees->items[index] = nominee;
}

void nominator_set(struct nominator *nominator, const struct pod *pod, symbol node)
{
    const struct pod *old = map_get(&nominator->by_uid, pod->meta.uid);

    if (old ? old->node == node && old->shape == pod->shape : !node)
        return;

    if (old)
        withdraw(nominator, old);
    if (!node)
        return;

    struct pod *nominee = object_clone(pod);

    nominee->node = node;
    map_put(&nominator->by_uid, nominee->meta.uid, nominee);
    vector_extend(&nominator->by_node, (size_t)node + 1);
    insert_by_uid(&nominator->by_node.items[node], nominee);
    tell(nominator, node, 1);
}

symbol nominator_node_of(const struct nominator *nominator, const struct pod *pod)
{
    const struct pod *nominee = map_get(&nominator->by_uid, pod->meta.uid);

    return nominee ? nominee->node : SYMBOL_EMPTY;
}

bool nominator_is_ahead_of(const struct nominator *nominator, const struct pod *pod)
{
    symbol node = nominator_node_of(nominator, pod);

    return node && node != pod->nominated_node;
}

void nominator_free(struct nominator *nominator)
{
    FOR_EACH (nominees, nominator->by_node) {
        FOR_EACH (nominee, *nominees)
            object_release(*nominee);
        vector_free(nominees);
    }
    vector_free(&nominator->by_node);
    map_free(&nominator->by_uid);
    vector_free(&nominator->listeners);
}
