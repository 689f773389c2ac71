/* What the queue asks about pod affinity. `namespace_labels` comes with the include. */
#ifndef SCHEDSIM_CORE_PLUGINS_POD_TERMS_H
#define SCHEDSIM_CORE_PLUGINS_POD_TERMS_H

#include "core/cache/namespaces.h"

/* Whether any required affinity term of `waiting` matches `pod`, namespace labels included. */
static inline bool any_affinity_term_matches(const struct cache *cache,
                                             const struct pod_shape *waiting, const struct pod *pod)
{
    FOR_EACH (term, waiting->affinity.required) {
        if (pod_term_matches(cache, term, NAMESPACE_LABELLED, pod->shape->namespace,
                             pod->shape->labels))
            return true;
    }
    return false;
}

#endif
