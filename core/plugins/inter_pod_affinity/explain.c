/* Names the term that a node fails, and the pod that is in the way. */
#include "core/api/describe.h"
#include "core/plugins/inter_pod_affinity/affinity.h"

/* A term, and a placed pod that it matches or belongs to. */
struct clash {
    const struct pod_term *term;
    const struct pod *pod;
};

static bool share_domain(const struct node *a, const struct node *b, symbol key)
{
    symbol value = labels_get(a->labels, key);

    return value != SYMBOL_ABSENT && value == labels_get(b->labels, key);
}

/* The first of `owner`'s anti-affinity terms that keeps the two nodes' pods apart, or NULL. */
static const struct pod_term *term_against(const struct cache *cache, const struct pod_shape *owner,
                                           enum namespace_view view, const struct pod_shape *other,
                                           const struct node *a, const struct node *b)
{
    FOR_EACH (term, owner->anti_affinity.required) {
        if (share_domain(a, b, term->topology_key) &&
            pod_term_matches(cache, term, view, other->namespace, other->labels))
            return term;
    }
    return NULL;
}

static struct clash find_clash(const struct cache *cache, const struct pod_shape *shape,
                               const struct node *node, bool by_own_term)
{
    FOR_EACH (info, cache->nodes) {
        for (size_t i = 0; info->node && i < info->pods.count; i++) {
            const struct pod_shape *placed = info->pods.items[i]->shape;
            const struct pod_term *term =
                by_own_term
                    ? term_against(cache, shape, NAMESPACE_EITHER, placed, node, info->node)
                    : term_against(cache, placed, NAMESPACE_LABELLED, shape, node, info->node);

            if (term)
                return (struct clash){term, info->pods.items[i]};
        }
    }
    return (struct clash){0};
}

static void explain_clash(const struct cache *cache, const struct pod_shape *shape,
                          const struct node *node, bool by_own_term, struct text *words)
{
    const struct catalog *catalog = cache->catalog;
    struct clash clash = find_clash(cache, shape, node, by_own_term);

    if (!clash.term)
        return;

    symbol key = clash.term->topology_key;

    if (clash.pod->node == node->name)
        text_printf(words, "%s runs ", node->meta.name);
    else
        text_printf(words, "%s shares %s with ", node->meta.name,
                    symbol_text(catalog, labels_get(node->labels, key)));
    describe_object(words, catalog, clash.pod);
    text_append(words, by_own_term ? ", and its own anti-affinity" : ", whose anti-affinity");
    text_append(words, " forbids pods with ");
    describe_selector(words, catalog, clash.term->selector);
    text_printf(words, " in the same %s", symbol_text(catalog, key));
}

/* A term looks only at its pod's own namespace unless told otherwise, which surprises many. */
static const struct pod *find_in_any_namespace(const struct cache *cache, struct pod_terms terms)
{
    FOR_EACH (info, cache->nodes) {
        FOR_EACH (pod, info->pods) {
            bool matches = true;

            FOR_EACH (term, terms)
                matches = matches && selector_matches(term->selector, (*pod)->shape->labels);
            if (matches)
                return *pod;
        }
    }
    return NULL;
}

static void explain_no_peer_at_all(const struct cache *cache, const struct pod_shape *shape,
                                   struct text *words)
{
    const struct pod *elsewhere = find_in_any_namespace(cache, shape->affinity.required);

    text_append(words, " (no such pod runs anywhere in the namespaces that it looks at");
    if (elsewhere && elsewhere->meta.namespace != shape->namespace) {
        text_append(words, ", but there is ");
        describe_object(words, cache->catalog, elsewhere);
    }
    text_append(words, ")");
}

static void explain_missing_peer(const struct affinity *affinity, const struct pod_shape *shape,
                                 const struct node *node, struct text *words)
{
    const struct catalog *catalog = affinity->handle->catalog;
    struct pod_terms terms = shape->affinity.required;

    FOR_EACH (term, terms) {
        if (labels_get(node->labels, term->topology_key) == SYMBOL_ABSENT) {
            text_printf(words, "%s lacks the label %s, by which its pod affinity goes",
                        node->meta.name, symbol_text(catalog, term->topology_key));
            return;
        }
    }
    text_printf(words, "%s has no pod with ", node->meta.name);
    FOR_EACH (term, terms) {
        text_append(words, term == terms.items ? "" : " and at once with ");
        describe_selector(words, catalog, term->selector);
        text_printf(words, " in the same %s", symbol_text(catalog, term->topology_key));
    }
    text_append(words, ", as its pod affinity requires");
    if (!affinity->peer_total)
        explain_no_peer_at_all(affinity->handle->cache, shape, words);
}

void affinity_explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                      struct node_refusal *refusal)
{
    static const enum obstacle obstacles[] = {
        [AFFINITY_REASON_AFFINITY] = OBSTACLE_POD_AFFINITY,
        [AFFINITY_REASON_ANTI_AFFINITY] = OBSTACLE_ANTI_AFFINITY,
        [AFFINITY_REASON_EXISTING] = OBSTACLE_REPELLED,
    };
    const struct affinity *affinity = self;
    const struct cache *cache = affinity->handle->cache;
    const struct node *node = cache->nodes.items[slot].node;

    refusal->obstacle = obstacles[reason];
    if (refusal->words && reason == AFFINITY_REASON_AFFINITY)
        explain_missing_peer(affinity, pod->shape, node, refusal->words);
    else if (refusal->words)
        explain_clash(cache, pod->shape, node, reason == AFFINITY_REASON_ANTI_AFFINITY,
                      refusal->words);
}
