/*
 * A selector is filed under each value of one `In` requirement, that with the fewest selectors so
 * far. Those without such a requirement share a bucket for their namespace.
 */
#include "sim/cluster/api/selector_index.h"

#include "core/base/hash.h"

struct filed_selector {
    symbol namespace;
    struct selector selector;
    void *item;
};

struct bucket {
    VECTOR_OF(struct filed_selector);
};

static const struct label any_label = {SYMBOL_ABSENT, SYMBOL_ABSENT};

static uint64_t bucket_key(symbol namespace, struct label label)
{
    return hash_word((uint64_t)label.key << 32 | label.value) + namespace;
}

/* SIZE_MAX if a selector cannot be filed under it. */
static size_t count_filed_under(const struct selector_index *index, symbol namespace,
                                const struct requirement *requirement)
{
    size_t count = 0;

    if (requirement->test != SELECT_IN)
        return SIZE_MAX;
    FOR_EACH (value, requirement->values) {
        const struct bucket *bucket = map_get(
            &index->buckets, bucket_key(namespace, (struct label){requirement->key, *value}));

        count += bucket ? bucket->count : 0;
    }
    return count;
}

static void file_under(struct selector_index *index, struct label label,
                       struct filed_selector filed)
{
    uint64_t key = bucket_key(filed.namespace, label);
    struct bucket *bucket = map_get(&index->buckets, key);

    if (!bucket) {
        bucket = NEW(struct bucket);
        map_put(&index->buckets, key, bucket);
    }
    /* A value may be written twice. */
    if (!bucket->count || bucket->items[bucket->count - 1].item != filed.item)
        vector_push(bucket, filed);
}

void selector_index_add(struct selector_index *index, symbol namespace, struct selector selector,
                        void *item)
{
    struct filed_selector filed = {namespace, selector, item};
    const struct requirement *best = NULL;
    size_t fewest = SIZE_MAX;

    if (SLICES_EQUAL(selector, selector_of_nothing()))
        return;
    FOR_EACH (requirement, selector) {
        size_t count = count_filed_under(index, namespace, requirement);

        if (count < fewest) {
            best = requirement;
            fewest = count;
        }
    }
    if (!best) {
        file_under(index, any_label, filed);
        return;
    }
    FOR_EACH (value, best->values)
        file_under(index, (struct label){best->key, *value}, filed);
}

static void free_bucket(void *value)
{
    struct bucket *bucket = value;

    vector_free(bucket);
    free(bucket);
}

static void remove_from(struct selector_index *index, uint64_t key, const void *item)
{
    struct bucket *bucket = map_get(&index->buckets, key);

    for (size_t i = 0; bucket && i < bucket->count; i++) {
        if (bucket->items[i].item != item)
            continue;
        vector_remove(bucket, i);
        if (bucket->count == 0)
            free_bucket(map_remove(&index->buckets, key));
        return;
    }
}

void selector_index_remove(struct selector_index *index, symbol namespace, struct selector selector,
                           const void *item)
{
    remove_from(index, bucket_key(namespace, any_label), item);
    FOR_EACH (requirement, selector) {
        FOR_EACH (value, requirement->values)
            remove_from(index, bucket_key(namespace, (struct label){requirement->key, *value}),
                        item);
    }
}

static void match_bucket(struct selector_index *index, const struct pod_shape *shape,
                         struct label label)
{
    const struct bucket *bucket = map_get(&index->buckets, bucket_key(shape->namespace, label));

    if (!bucket)
        return;
    FOR_EACH (filed, *bucket) {
        if (filed->namespace == shape->namespace &&
            selector_matches(filed->selector, shape->labels))
            vector_push(&index->matches, filed->item);
    }
}

struct selector_matches selector_index_match(struct selector_index *index,
                                             const struct pod_shape *shape)
{
    index->matches.count = 0;
    if (index->buckets.count) {
        match_bucket(index, shape, any_label);
        FOR_EACH (label, shape->labels)
            match_bucket(index, shape, *label);
    }
    return index->matches;
}

void selector_index_free(struct selector_index *index)
{
    map_free_with(&index->buckets, free_bucket);
    vector_free(&index->matches);
}
