#include "core/cache/indexes/tag_index.h"

#include <assert.h>

#include "core/base/list.h"
#include "core/cache/namespaces.h"

/* No label has these as its key or value. */
#define NAMESPACE_KEY SYMBOL_ABSENT
static const symbol any_namespace = SYMBOL_ABSENT;

enum { TAGS_BESIDE_LABELS = 2 };

struct bucket {
    uint64_t tag;
    struct list postings;
};

struct posting {
    struct list_link link;
    struct bucket *bucket;
    void *item;
};

static uint64_t tag_of(symbol key, symbol value)
{
    return (uint64_t)key << 32 | value;
}

static uint64_t pod_tag(symbol namespace, struct labels labels, size_t i)
{
    if (i < labels.count)
        return tag_of(labels.items[i].key, labels.items[i].value);
    return tag_of(NAMESPACE_KEY, i == labels.count ? namespace : any_namespace);
}

static bool repeats_a_value(struct anchor anchor, size_t i)
{
    return symbols_contain((struct symbols){anchor.values.items, i}, anchor.values.items[i]);
}

static size_t population(const struct tag_index *index, struct anchor anchor)
{
    size_t items = 0;

    FOR_EACH (value, anchor.values) {
        const struct bucket *bucket = map_get(&index->buckets, tag_of(anchor.key, *value));

        items += bucket ? bucket->postings.count : 0;
    }
    return items;
}

struct anchor tag_index_rarest_anchor(const struct tag_index *index, struct selector selector,
                                      struct symbols namespaces)
{
    struct anchor rarest = {NAMESPACE_KEY, {&any_namespace, 1}};
    size_t fewest = SIZE_MAX;

    if (namespaces.count) {
        rarest.values = namespaces;
        fewest = population(index, rarest);
    }
    FOR_EACH (requirement, selector) {
        if (requirement->test != SELECT_IN)
            continue;

        struct anchor anchor = {requirement->key, requirement->values};
        size_t items = population(index, anchor);

        if (items <= fewest) {
            rarest = anchor;
            fewest = items;
        }
    }
    return rarest;
}

struct anchor tag_index_term_anchor(const struct tag_index *index, const struct pod_term *term)
{
    return tag_index_rarest_anchor(index, term->selector,
                                   pod_term_selects_namespaces(term) ? (struct symbols){0}
                                                                     : term->namespaces);
}

static struct filing filing_with_room(size_t postings)
{
    return (struct filing){postings ? memory_alloc(postings * sizeof(struct posting)) : NULL, 0};
}

static void post(struct tag_index *index, struct filing *filing, uint64_t tag, void *item)
{
    struct posting *posting = &filing->postings[filing->count++];
    struct bucket *bucket = map_get(&index->buckets, tag);

    if (!bucket) {
        bucket = NEW(struct bucket);
        bucket->tag = tag;
        map_put(&index->buckets, tag, bucket);
    }
    *posting = (struct posting){.bucket = bucket, .item = item};
    list_append(&bucket->postings, &posting->link);
}

struct filing tag_index_file_pod(struct tag_index *index, symbol namespace, struct labels labels,
                                 void *item)
{
    size_t tags = labels.count + TAGS_BESIDE_LABELS;
    struct filing filing = filing_with_room(tags);

    for (size_t i = 0; i < tags; i++)
        post(index, &filing, pod_tag(namespace, labels, i), item);
    return filing;
}

struct filing tag_index_file_selector(struct tag_index *index, struct anchor anchor, void *item)
{
    struct filing filing = filing_with_room(anchor.values.count);

    for (size_t i = 0; i < anchor.values.count; i++) {
        if (!repeats_a_value(anchor, i))
            post(index, &filing, tag_of(anchor.key, anchor.values.items[i]), item);
    }
    return filing;
}

void tag_index_withdraw(struct tag_index *index, struct filing filing)
{
    for (size_t i = 0; i < filing.count; i++) {
        struct bucket *bucket = filing.postings[i].bucket;

        list_remove(&bucket->postings, &filing.postings[i].link);
        if (!bucket->postings.count)
            free(map_remove(&index->buckets, bucket->tag));
    }
    free(filing.postings);
}

static void collect(const struct tag_index *index, uint64_t tag, struct candidates *found)
{
    const struct bucket *bucket = map_get(&index->buckets, tag);

    if (!bucket)
        return;
    LIST_FOR_EACH (link, bucket->postings)
        vector_push(found, CONTAINER_OF(link, struct posting, link)->item);
}

void tag_index_find_pods(const struct tag_index *index, struct anchor anchor,
                         struct candidates *found)
{
    found->count = 0;
    for (size_t i = 0; i < anchor.values.count; i++) {
        if (!repeats_a_value(anchor, i))
            collect(index, tag_of(anchor.key, anchor.values.items[i]), found);
    }
}

void tag_index_find_selectors(const struct tag_index *index, symbol namespace, struct labels labels,
                              struct candidates *found)
{
    found->count = 0;
    if (tag_index_is_empty(index))
        return;
    for (size_t i = 0; i < labels.count + TAGS_BESIDE_LABELS; i++)
        collect(index, pod_tag(namespace, labels, i), found);
}

void tag_index_free(struct tag_index *index)
{
    assert(tag_index_is_empty(index));
    map_free(&index->buckets);
}
