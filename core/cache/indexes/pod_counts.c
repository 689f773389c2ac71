#include "core/cache/indexes/pod_counts.h"

#include <string.h>

#include "core/base/hash.h"
#include "core/cache/namespaces.h"

enum {
    MOST_SCOPES = 1024,
    /* Counters are limited to so many, and so many more for each cohort. */
    SPARE_COUNTERS = 4096,
    COUNTERS_PER_COHORT = 4,
    /* What building even an empty counter is taken to cost, in pod changes. */
    LEAST_BUILD_COST = 256,
};

static bool query_matches(const struct cache *cache, const struct pod_query *query,
                          const struct pod_identity *pod)
{
    if (query->terms.count)
        return pod_terms_all_match(cache, query->terms, NAMESPACE_EITHER, pod->namespace,
                                   pod->labels);
    return !pod->terminating && pod->namespace == query->namespace &&
           selector_matches(query->selector, pod->labels);
}

static void move_in_histogram(struct pod_counter *counter, int32_t before, int32_t after)
{
    if (before)
        counter->domains_holding.items[before]--;
    if (!after)
        return;
    if ((size_t)after >= counter->domains_holding.count)
        vector_extend(&counter->domains_holding, (size_t)after + 1);
    counter->domains_holding.items[after]++;
    counter->least_occupied = MIN(counter->least_occupied, after);
}

static void count_on_slot(struct pod_counter *counter, node_slot slot, int32_t delta,
                          int32_t priority)
{
    const struct node_scope *scope = counter->query.scope;

    if (!node_scope_includes(scope, slot))
        return;
    counter->lowest_priority = MIN(counter->lowest_priority, priority);

    int32_t count = tally_add(&counter->pods, topology_domain_of(scope->topology, slot), delta);

    if (!counter->query.terms.count)
        move_in_histogram(counter, count - delta, count);
}

static uint64_t hash_query(const struct pod_query *query)
{
    return hash_bytes(query, sizeof *query);
}

static void free_counter(struct pod_counts *counts, struct pod_counter *counter)
{
    tag_index_withdraw(&counts->by_anchor, counter->filing);
    tally_free(&counter->pods);
    vector_free(&counter->domains_holding);
    free(counter);
}

static void drop_counter(struct pod_counts *counts, struct pod_counter *counter)
{
    map_erase(&counts->by_query, hash_query(&counter->query), counter);
    free_counter(counts, counter);
}

static bool is_stale(const struct pod_counts *counts, const struct pod_counter *counter)
{
    return counter->reads_namespaces &&
           counter->namespace_revision != counts->cache->objects.revisions[KIND_NAMESPACE];
}

static void update_counters(struct pod_counts *counts, const struct pod *pod, node_slot slot,
                            int delta)
{
    struct pod_identity identity = pod_identity_of(pod);

    tag_index_find_selectors(&counts->by_anchor, identity.namespace, identity.labels,
                             &counts->candidates);
    FOR_EACH (candidate, counts->candidates) {
        struct pod_counter *counter = *candidate;

        if (is_stale(counts, counter) ||
            ++counter->upkeep > counter->build_cost + counter->pods.total)
            drop_counter(counts, counter);
        else if (query_matches(counts->cache, &counter->query, &identity))
            count_on_slot(counter, slot, delta, pod->shape->priority);
    }
}

static void on_pod_changed(void *context, node_slot slot, const struct pod *pod, int delta)
{
    struct pod_counts *counts = context;

    if (counts->cohorts.regroupings)
        cohorts_count(&counts->cohorts, pod, slot, delta);
    update_counters(counts, pod, slot, delta);
}

static void on_node_changed(void *context, node_slot slot, const struct node *old,
                            const struct node *current)
{
    struct pod_counts *counts = context;
    const struct pod_list *pods = &counts->cache->nodes.items[slot].pods;

    if (old && current && SLICES_EQUAL(old->labels, current->labels) &&
        SLICES_EQUAL(old->taints, current->taints))
        return;
    FOR_EACH (pod, *pods)
        update_counters(counts, *pod, slot, -1);
    node_scopes_update(&counts->scopes, counts->cache, slot);
    FOR_EACH (pod, *pods)
        update_counters(counts, *pod, slot, 1);
}

const struct node_scope *pod_counts_scope(struct pod_counts *counts, const struct scope_rule *rule)
{
    if (!counts->listening)
        cache_subscribe(counts->cache,
                        (struct cache_listener){counts, on_node_changed, on_pod_changed});
    counts->listening = true;
    return node_scopes_get(&counts->scopes, counts->cache, rule);
}

static void count_cohorts(struct pod_counts *counts, struct pod_counter *counter,
                          struct anchor anchor)
{
    tag_index_find_pods(&counts->cohorts.by_tag, anchor, &counts->candidates);
    counter->build_cost = LEAST_BUILD_COST + (int64_t)counts->candidates.count;
    FOR_EACH (candidate, counts->candidates) {
        const struct cohort *cohort = *candidate;
        struct tally_entry entry;

        if (!query_matches(counts->cache, &counter->query, &cohort->identity))
            continue;
        for (size_t position = 0; tally_next(&cohort->pods, &position, &entry);)
            count_on_slot(counter, entry.index, entry.count, cohort->lowest_priority);
    }
}

static void prepare_cohorts(struct pod_counts *counts, const struct pod_query *query)
{
    bool must_regroup = cohorts_expect(&counts->cohorts, query->selector);

    FOR_EACH (term, query->terms)
        must_regroup |= cohorts_expect(&counts->cohorts, term->selector);
    if (must_regroup)
        cohorts_regroup(&counts->cohorts, counts->cache);
}

static struct pod_counter *build_counter(struct pod_counts *counts, const struct pod_query *query)
{
    const struct tag_index *pods = &counts->cohorts.by_tag;
    struct pod_counter *counter = NEW(struct pod_counter);
    symbol namespace = (symbol)query->namespace;
    struct anchor anchor =
        query->terms.count
            ? tag_index_term_anchor(pods, query->terms.items)
            : tag_index_rarest_anchor(pods, query->selector, (struct symbols){&namespace, 1});

    counter->query = *query;
    counter->least_occupied = 1;
    counter->lowest_priority = INT32_MAX;
    counter->namespace_revision = counts->cache->objects.revisions[KIND_NAMESPACE];
    FOR_EACH (term, query->terms) {
        if (pod_term_selects_namespaces(term) && term->namespace_selector.count)
            counter->reads_namespaces = true;
    }
    count_cohorts(counts, counter, anchor);
    counter->filing = tag_index_file_selector(&counts->by_anchor, anchor, counter);
    return counter;
}

static bool has_query(const void *counter, const void *query)
{
    return memcmp(&((const struct pod_counter *)counter)->query, query, sizeof(struct pod_query)) ==
           0;
}

struct pod_counter *pod_counts_get(struct pod_counts *counts, const struct pod_query *query)
{
    uint64_t hash = hash_query(query);
    struct pod_counter *counter = map_find(&counts->by_query, hash, has_query, query);

    if (counter && !is_stale(counts, counter)) {
        counter->upkeep = 0;
        return counter;
    }
    if (counter)
        drop_counter(counts, counter);
    prepare_cohorts(counts, query);
    counter = build_counter(counts, query);
    map_insert(&counts->by_query, hash, counter);
    return counter;
}

static void drop_all_counters(struct pod_counts *counts)
{
    struct pod_counter *counter;

    MAP_FOR_EACH (counter, &counts->by_query)
        free_counter(counts, counter);
    map_free(&counts->by_query);
}

void pod_counts_trim(struct pod_counts *counts)
{
    size_t most_counters = SPARE_COUNTERS + COUNTERS_PER_COHORT * counts->cohorts.by_identity.count;
    size_t most_scopes = counts->cache->catalog->takes_shortcuts ? MOST_SCOPES : 0;
    bool too_many_scopes = counts->scopes.by_rule.count > most_scopes;

    if (too_many_scopes || counts->by_query.count > most_counters)
        drop_all_counters(counts);
    if (too_many_scopes)
        node_scopes_clear(&counts->scopes);
}

void pod_counts_free(struct pod_counts *counts)
{
    drop_all_counters(counts);
    tag_index_free(&counts->by_anchor);
    node_scopes_free(&counts->scopes);
    cohorts_free(&counts->cohorts);
    vector_free(&counts->candidates);
}

static size_t domains_holding(const struct pod_counter *counter, int32_t pods)
{
    if (!pods)
        return counter->query.scope->nodes.occupied - counter->pods.occupied;
    return (size_t)pods < counter->domains_holding.count ? counter->domains_holding.items[pods] : 0;
}

int32_t pod_counter_least(struct pod_counter *counter)
{
    if (domains_holding(counter, 0))
        return 0;
    while (!domains_holding(counter, counter->least_occupied))
        counter->least_occupied++;
    return counter->least_occupied;
}

int32_t pod_counter_least_if(struct pod_counter *counter, int32_t before, int32_t after)
{
    for (int32_t pods = pod_counter_least(counter); pods < after; pods++) {
        if (domains_holding(counter, pods) > (pods == before ? 1U : 0U))
            return pods;
    }
    return after;
}
