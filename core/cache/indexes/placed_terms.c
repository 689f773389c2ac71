#include "core/cache/indexes/placed_terms.h"

#include <string.h>

#include "core/base/hash.h"
#include "core/cache/namespaces.h"

static bool has_term(const void *placed, const void *term)
{
    return memcmp(&((const struct placed_term *)placed)->term, term, sizeof(struct pod_term)) == 0;
}

static struct placed_term *new_placed_term(struct placed_terms *terms, enum term_role role,
                                           const struct pod_term *term)
{
    struct placed_term *placed = NEW(struct placed_term);
    struct tag_index *index = &terms->by_anchor[role];

    placed->term = *term;
    placed->topology = topologies_get(&terms->topologies, terms->cache, term->topology_key);
    placed->filing = tag_index_file_selector(index, tag_index_term_anchor(index, term), placed);
    return placed;
}

static void free_placed_term(struct placed_terms *terms, enum term_role role,
                             struct placed_term *placed)
{
    tag_index_withdraw(&terms->by_anchor[role], placed->filing);
    tally_free(&placed->pods);
    free(placed);
}

static void count_term(struct placed_terms *terms, enum term_role role, const struct pod_term *term,
                       node_slot slot, int delta)
{
    uint64_t hash = hash_bytes(term, sizeof *term);
    struct placed_term *placed = map_find(&terms->by_term[role], hash, has_term, term);

    if (!placed) {
        placed = new_placed_term(terms, role, term);
        map_insert(&terms->by_term[role], hash, placed);
    }

    uint32_t domain = topology_domain_of(placed->topology, slot);

    if (domain != NO_DOMAIN)
        tally_add(&placed->pods, domain, delta);
    placed->carriers += delta;
    if (!placed->carriers) {
        map_erase(&terms->by_term[role], hash, placed);
        free_placed_term(terms, role, placed);
    }
}

static void on_pod_changed(void *context, node_slot slot, const struct pod *pod, int delta)
{
    const struct pod_shape *shape = pod->shape;

    FOR_EACH (term, shape->anti_affinity.required)
        count_term(context, TERM_FORBIDS, term, slot, delta);
    FOR_EACH (term, shape->affinity.required)
        count_term(context, TERM_REQUIRES, term, slot, delta);
    FOR_EACH (term, shape->affinity.preferred)
        count_term(context, TERM_ATTRACTS, term, slot, delta);
    FOR_EACH (term, shape->anti_affinity.preferred)
        count_term(context, TERM_REPELS, term, slot, delta);
}

static void count_slot(struct placed_terms *terms, node_slot slot, int delta)
{
    FOR_EACH (pod, terms->cache->nodes.items[slot].pods)
        on_pod_changed(terms, slot, *pod, delta);
}

static void on_node_changed(void *context, node_slot slot, const struct node *old,
                            const struct node *current)
{
    struct placed_terms *terms = context;

    if (old && current && SLICES_EQUAL(old->labels, current->labels))
        return;
    count_slot(terms, slot, -1);
    topologies_set_node(&terms->topologies, slot, current);
    count_slot(terms, slot, 1);
}

void placed_terms_init(struct placed_terms *terms, struct cache *cache)
{
    *terms = (struct placed_terms){.cache = cache};
    for (node_slot slot = 0; slot < cache->nodes.count; slot++)
        count_slot(terms, slot, 1);
    cache_subscribe(cache, (struct cache_listener){terms, on_node_changed, on_pod_changed});
}

void placed_terms_free(struct placed_terms *terms)
{
    for (enum term_role role = 0; role < TERM_ROLES; role++) {
        struct placed_term *placed;

        MAP_FOR_EACH (placed, &terms->by_term[role])
            free_placed_term(terms, role, placed);
        map_free(&terms->by_term[role]);
        tag_index_free(&terms->by_anchor[role]);
    }
    topologies_free(&terms->topologies);
    vector_free(&terms->matches);
}

const struct candidates *placed_terms_matching(struct placed_terms *terms, enum term_role role,
                                               const struct pod_shape *shape)
{
    struct candidates *matches = &terms->matches;
    size_t kept = 0;

    tag_index_find_selectors(&terms->by_anchor[role], shape->namespace, shape->labels, matches);
    FOR_EACH (candidate, *matches) {
        struct placed_term *placed = *candidate;

        if (pod_term_matches(terms->cache, &placed->term, NAMESPACE_LABELLED, shape->namespace,
                             shape->labels))
            matches->items[kept++] = placed;
    }
    matches->count = kept;
    return matches;
}
