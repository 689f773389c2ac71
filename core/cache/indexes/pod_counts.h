/*
 * How many pods that match a selector there are in each topology domain.
 *
 * A counter is built when it is first asked for, from the pods that match, and then follows the
 * cache. It is dropped once following has cost more since its last use than building it again
 * would. Until the first is asked for, the index does not even listen.
 */
#ifndef SCHEDSIM_CORE_CACHE_INDEXES_POD_COUNTS_H
#define SCHEDSIM_CORE_CACHE_INDEXES_POD_COUNTS_H

#include "core/cache/indexes/cohorts.h"
#include "core/cache/node_scope.h"

struct pod_query {
    /* With terms: the pods that match all of them, as terms of the incoming pod. */
    struct pod_terms terms;
    /* Without: those of the namespace that match the selector and are not terminating. */
    struct selector selector;
    uint64_t namespace;
    const struct node_scope *scope;
};

struct pod_counter {
    struct pod_query query;
    struct tally pods;       /* by domain of the query's scope */
    int32_t lowest_priority; /* none of those pods has a lower one */

    VECTOR(uint32_t) domains_holding; /* by number of pods, from 1; for queries without terms */
    int32_t least_occupied;           /* no domain holds fewer, but for the empty ones */
    struct filing filing;
    bool reads_namespaces;
    uint64_t namespace_revision;
    int64_t build_cost;
    int64_t upkeep; /* since its last use */
};

/* Set `cache` and zero the rest. It must not move, and must last as long as the cache changes. */
struct pod_counts {
    struct cache *cache;
    bool listening;
    struct node_scopes scopes;
    struct cohorts cohorts;
    struct map by_query;
    struct tag_index by_anchor; /* of struct pod_counter */
    struct candidates candidates;
};

/* Scopes and counters last until the cache changes or `pod_counts_trim` is called. */
const struct node_scope *pod_counts_scope(struct pod_counts *counts, const struct scope_rule *rule);
struct pod_counter *pod_counts_get(struct pod_counts *counts, const struct pod_query *query);
/* Forgets every scope and counter if there are too many. Call it before asking for some. */
void pod_counts_trim(struct pod_counts *counts);
void pod_counts_free(struct pod_counts *counts);

/* These two are for a query without terms, whose scope has at least one domain. */
int32_t pod_counter_least(struct pod_counter *counter);
/* What the least would be if one domain held `after` pods where it holds `before`. */
int32_t pod_counter_least_if(struct pod_counter *counter, int32_t before, int32_t after);

#endif
