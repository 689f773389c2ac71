#include "core/cache/namespaces.h"

#include "core/api/classes.h"

struct labels namespace_labels(const struct cache *cache, symbol namespace)
{
    const struct labelled_object *declared = store_get(
        &cache->objects, KIND_NAMESPACE, SYMBOL_EMPTY, symbol_text(cache->catalog, namespace));
    struct labels labels = declared ? declared->labels : (struct labels){0};

    if (labels_get(labels, SYMBOL_NAMESPACE_NAME) == namespace)
        return labels;
    return labels_with(cache->catalog, labels, SYMBOL_NAMESPACE_NAME, namespace);
}

bool pod_term_matches(const struct cache *cache, const struct pod_term *term,
                      enum namespace_view view, symbol namespace, struct labels labels)
{
    if (!selector_matches(term->selector, labels))
        return false;
    if (symbols_contain(term->namespaces, namespace) || !term->namespace_selector.count)
        return true;
    if (!pod_term_selects_namespaces(term))
        return false;
    if (view & NAMESPACE_UNLABELLED &&
        selector_matches(term->namespace_selector, (struct labels){0}))
        return true;
    return view & NAMESPACE_LABELLED &&
           selector_matches(term->namespace_selector, namespace_labels(cache, namespace));
}

bool pod_terms_all_match(const struct cache *cache, struct pod_terms terms,
                         enum namespace_view view, symbol namespace, struct labels labels)
{
    FOR_EACH (term, terms) {
        if (!pod_term_matches(cache, term, view, namespace, labels))
            return false;
    }
    return terms.count > 0;
}
