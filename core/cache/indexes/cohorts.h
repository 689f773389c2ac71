/*
 * The placed pods, grouped by all that a selector can tell of them and indexed by tag, so that a
 * new selector finds its pods without a walk over the rest. A zeroed set is empty.
 *
 * Many pods have a label of their own, such as their name, that no selector reads. A set that is
 * told its selectors leaves such labels out.
 */
#ifndef SCHEDSIM_CORE_CACHE_INDEXES_COHORTS_H
#define SCHEDSIM_CORE_CACHE_INDEXES_COHORTS_H

#include "core/cache/cache.h"
#include "core/cache/indexes/tag_index.h"
#include "core/cache/tally.h"

struct pod_identity {
    struct labels labels;
    symbol namespace;
    uint32_t terminating;
};

struct cohort {
    struct pod_identity identity;
    struct tally pods;       /* by slot */
    int32_t lowest_priority; /* of all the pods that it has had */
    struct filing filing;
    struct label labels[]; /* of the identity */
};

struct cohorts {
    struct map by_identity;
    struct tag_index by_tag; /* of struct cohort */
    int regroupings;
    bool ignores_other_keys;
    VECTOR(symbol) keys;
    VECTOR(struct label) scratch;
};

static inline struct pod_identity pod_identity_of(const struct pod *pod)
{
    return (struct pod_identity){pod->shape->labels, pod->shape->namespace,
                                 pod_is_terminating(pod)};
}

void cohorts_count(struct cohorts *cohorts, const struct pod *pod, node_slot slot, int delta);
/* Call it before the selector is used. Returns whether `cohorts_regroup` is due. */
bool cohorts_expect(struct cohorts *cohorts, struct selector selector);
/* Counts the cache's pods anew. From then on, the set serves only selectors that it expects. */
void cohorts_regroup(struct cohorts *cohorts, const struct cache *cache);
void cohorts_free(struct cohorts *cohorts);

#endif
