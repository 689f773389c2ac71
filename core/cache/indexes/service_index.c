#include "core/cache/indexes/service_index.h"

#include "core/api/classes.h"

struct indexed_service {
    const struct service *service; /* a counted reference */
    struct selector selector;
    struct filing filing;
};

static struct indexed_service *index_service(struct service_index *index, struct catalog *catalog,
                                             const struct service *service)
{
    struct indexed_service *indexed = NEW(struct indexed_service);
    struct symbols namespace = {&service->meta.namespace, 1};

    indexed->service = object_retain(service);
    indexed->selector = selector_with_labels(catalog, (struct selector){0}, service->selector);
    if (indexed->selector.count) {
        struct anchor anchor =
            tag_index_rarest_anchor(&index->by_anchor, indexed->selector, namespace);

        indexed->filing = tag_index_file_selector(&index->by_anchor, anchor, indexed);
    }
    return indexed;
}

static void forget_service(struct service_index *index, struct indexed_service *indexed)
{
    tag_index_withdraw(&index->by_anchor, indexed->filing);
    object_release(indexed->service);
    free(indexed);
}

/* The store keeps its order and appends, so one pass over both lists finds what changed. */
static void catch_up(struct service_index *index, const struct cache *cache)
{
    const struct list_link *link = cache->objects.of_kind[KIND_SERVICE].first;
    size_t kept = 0;

    FOR_EACH (each, index->services) {
        struct indexed_service *indexed = *each;
        const struct service *stored = link ? store_object_at(link) : NULL;

        if (!stored || stored != indexed->service) {
            bool updated = stored && stored->meta.uid == indexed->service->meta.uid;

            forget_service(index, indexed);
            if (!updated)
                continue;
            indexed = index_service(index, cache->catalog, stored);
        }
        index->services.items[kept++] = indexed;
        link = link->next;
    }
    index->services.count = kept;
    for (; link; link = link->next)
        vector_push(&index->services, index_service(index, cache->catalog, store_object_at(link)));
    index->revision = cache->objects.revisions[KIND_SERVICE];
}

static struct labels merged_labels(struct catalog *catalog, struct labels labels,
                                   struct labels more)
{
    FOR_EACH (label, more) {
        if (labels_get(labels, label->key) == SYMBOL_ABSENT)
            labels = labels_with(catalog, labels, label->key, label->value);
    }
    return labels;
}

struct selector service_index_selector(struct service_index *index, const struct cache *cache,
                                       const struct pod_shape *shape)
{
    const struct indexed_service *first = NULL;
    struct labels merged = {0};

    if (index->revision != cache->objects.revisions[KIND_SERVICE])
        catch_up(index, cache);
    tag_index_find_selectors(&index->by_anchor, shape->namespace, shape->labels,
                             &index->candidates);
    FOR_EACH (candidate, index->candidates) {
        const struct indexed_service *indexed = *candidate;
        const struct service *service = indexed->service;

        if (service->meta.namespace != shape->namespace ||
            !labels_include(shape->labels, service->selector))
            continue;
        merged =
            first ? merged_labels(cache->catalog, merged, service->selector) : service->selector;
        first = first ? first : indexed;
    }
    if (!first)
        return (struct selector){0};
    if (SLICES_EQUAL(merged, first->service->selector))
        return first->selector;
    return selector_with_labels(cache->catalog, (struct selector){0}, merged);
}

void service_index_free(struct service_index *index)
{
    FOR_EACH (indexed, index->services)
        forget_service(index, *indexed);
    vector_free(&index->services);
    tag_index_free(&index->by_anchor);
    vector_free(&index->candidates);
}
