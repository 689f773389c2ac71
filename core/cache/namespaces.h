/* Namespaces as pod affinity sees them, and the matching of terms that depends on them. */
#ifndef SCHEDSIM_CORE_CACHE_NAMESPACES_H
#define SCHEDSIM_CORE_CACHE_NAMESPACES_H

#include "core/cache/cache.h"

/* A namespace that was never declared has the one label that the API server gives to all. */
struct labels namespace_labels(const struct cache *cache, symbol namespace);

static inline bool pod_term_selects_namespaces(const struct pod_term *term)
{
    return !SLICES_EQUAL(term->namespace_selector, selector_of_nothing());
}

/* Which labels a term's namespaceSelector is held against. Upstream differs from place to place. */
enum namespace_view {
    NAMESPACE_LABELLED = 1,   /* the namespace's own: for the terms of placed pods */
    NAMESPACE_UNLABELLED = 2, /* none: in queueing hints */
    /* For the incoming pod's terms, so that NotIn and DoesNotExist select every namespace. */
    NAMESPACE_EITHER = NAMESPACE_LABELLED | NAMESPACE_UNLABELLED,
};

/* Whether the term matches a pod with this namespace and these labels. */
bool pod_term_matches(const struct cache *cache, const struct pod_term *term,
                      enum namespace_view view, symbol namespace, struct labels labels);
/* False if there are no terms. */
bool pod_terms_all_match(const struct cache *cache, struct pod_terms terms,
                         enum namespace_view view, symbol namespace, struct labels labels);

#endif
