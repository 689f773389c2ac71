/*
 * Brings pods and selectors together without trying every pair. A zeroed index is empty.
 *
 * A pod's tags are its labels, its namespace, and one that all pods have. A selector's anchor is a
 * set of tags of which every pod that it matches has exactly one. An index holds either pods under
 * their tags, to be found by anchor, or selectors under their anchors, to be found by tags. What is
 * found is only a candidate: the caller still matches it.
 */
#ifndef SCHEDSIM_CORE_CACHE_INDEXES_TAG_INDEX_H
#define SCHEDSIM_CORE_CACHE_INDEXES_TAG_INDEX_H

#include "core/api/shape.h"

struct tag_index {
    struct map buckets;
};

struct anchor {
    symbol key;
    struct symbols values;
};

/* Where one item is filed. The item keeps it, to be withdrawn by. */
struct filing {
    struct posting *postings;
    size_t count;
};

struct candidates {
    VECTOR_OF(void *);
};

/* The selector's anchor that has the fewest items in `index`. No namespaces means any. */
struct anchor tag_index_rarest_anchor(const struct tag_index *index, struct selector selector,
                                      struct symbols namespaces);
struct anchor tag_index_term_anchor(const struct tag_index *index, const struct pod_term *term);

struct filing tag_index_file_pod(struct tag_index *index, symbol namespace, struct labels labels,
                                 void *item);
struct filing tag_index_file_selector(struct tag_index *index, struct anchor anchor, void *item);
void tag_index_withdraw(struct tag_index *index, struct filing filing);

/* Both replace the contents of `found`. No item is found twice. */
void tag_index_find_pods(const struct tag_index *index, struct anchor anchor,
                         struct candidates *found);
void tag_index_find_selectors(const struct tag_index *index, symbol namespace, struct labels labels,
                              struct candidates *found);

static inline bool tag_index_is_empty(const struct tag_index *index)
{
    return !index->buckets.count;
}

/* Every item must have been withdrawn. */
void tag_index_free(struct tag_index *index);

#endif
