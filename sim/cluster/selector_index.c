/*
 * A selector is filed under one label that it requires, the one with the fewest selectors so far.
 * Those that require no single label share a bucket for their namespace.
 */
#include "sim/cluster/selector_index.h"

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

static uint64_t key_of_requirement(symbol namespace, const struct requirement *requirement)
{
    if (requirement->test != SELECT_IN || requirement->values.count != 1)
        return bucket_key(namespace, any_label);
    return bucket_key(namespace, (struct label){requirement->key, requirement->values.items[0]});
}

void selector_index_add(struct selector_index *index, symbol namespace, struct selector selector,
                        void *item)
{
    uint64_t fallback = bucket_key(namespace, any_label);
    uint64_t best = fallback;
    size_t fewest = SIZE_MAX;

    if (SLICES_EQUAL(selector, selector_of_nothing()))
        return;
    FOR_EACH (requirement, selector) {
        uint64_t key = key_of_requirement(namespace, requirement);
        const struct bucket *bucket = map_get(&index->buckets, key);
        size_t count = bucket ? bucket->count : 0;

        if (key != fallback && count < fewest) {
            best = key;
            fewest = count;
        }
    }

    struct bucket *bucket = map_get(&index->buckets, best);

    if (!bucket) {
        bucket = NEW(struct bucket);
        map_put(&index->buckets, best, bucket);
    }
    vector_push(bucket, (struct filed_selector){namespace, selector, item});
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
    FOR_EACH (requirement, selector)
        remove_from(index, key_of_requirement(namespace, requirement), item);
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
