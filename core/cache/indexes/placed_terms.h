/*
 * The affinity and anti-affinity terms of placed pods: each distinct term once, with the number of
 * pods that carry it in each domain of its topology key.
 */
#ifndef SCHEDSIM_CORE_CACHE_INDEXES_PLACED_TERMS_H
#define SCHEDSIM_CORE_CACHE_INDEXES_PLACED_TERMS_H

#include "core/cache/indexes/tag_index.h"
#include "core/cache/tally.h"
#include "core/cache/topology.h"

enum term_role {
    TERM_FORBIDS,  /* required anti-affinity */
    TERM_REQUIRES, /* required affinity */
    TERM_ATTRACTS, /* preferred affinity */
    TERM_REPELS,   /* preferred anti-affinity */
    TERM_ROLES,
};

struct placed_term {
    struct pod_term term;
    const struct topology *topology;
    struct tally pods; /* by domain, without NO_DOMAIN */
    int64_t carriers;  /* wherever they are */
    struct filing filing;
};

struct placed_terms {
    struct cache *cache;
    struct topologies topologies;
    struct map by_term[TERM_ROLES];
    struct tag_index by_anchor[TERM_ROLES];
    struct candidates matches;
};

/* The index must not move, and must last as long as the cache changes. */
void placed_terms_init(struct placed_terms *terms, struct cache *cache);
void placed_terms_free(struct placed_terms *terms);

/* The `struct placed_term`s of a role that match the shape. The list lasts until the next call. */
const struct candidates *placed_terms_matching(struct placed_terms *terms, enum term_role role,
                                               const struct pod_shape *shape);

static inline bool placed_terms_exist(const struct placed_terms *terms, enum term_role role)
{
    return terms->by_term[role].count > 0;
}

#endif
