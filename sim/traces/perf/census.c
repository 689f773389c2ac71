#include "sim/traces/perf/census.h"

struct namespace_census *census_of(struct census *census, symbol namespace)
{
    struct namespace_census *found = map_get(&census->by_namespace, namespace);

    if (!found) {
        found = NEW(struct namespace_census);
        map_put(&census->by_namespace, namespace, found);
        vector_push(&census->namespaces, found);
    }
    return found;
}

/* The API server gives a gated pod the condition that otherwise shows a failed attempt. */
static void count(struct census *census, const struct pod *pod, int step)
{
    if (!pod || !labels_include(pod->shape->labels, census->labels))
        return;

    struct namespace_census *counts = census_of(census, pod->meta.namespace);

    counts->scheduled += pod_is_assigned(pod) ? step : 0;
    counts->attempted += pod_is_assigned(pod) || pod->failure || pod->shape->gate_count ? step : 0;
}

void census_select(struct census *census, struct labels labels)
{
    if (SLICES_EQUAL(labels, census->labels))
        return;
    census->labels = labels;
    FOR_EACH (counts, census->namespaces)
        (*counts)->scheduled = (*counts)->attempted = 0;
    LIST_FOR_EACH (link, api_store(census->world->api)->of_kind[KIND_POD])
        count(census, store_object_at(link), 1);
}

static void count_binding(struct census *census, struct namespace_census *counts,
                          const struct pod *pod)
{
    int64_t now_ns = world_now_ns(census->world);

    counts->bindings++;
    if (!counts->is_measured || !labels_include(pod->shape->labels, census->measured_labels))
        return;
    census->measured_bindings++;
    census->measured_ns += now_ns - census->measured_since_ns;
    census->measured_since_ns = now_ns;
}

const struct namespace_census *census_observe(struct census *census, const struct change *change)
{
    const struct pod *old = change->old_pod;
    const struct pod *new = change->new_pod;
    const struct pod *pod = latest_version(old, new);
    struct namespace_census *counts = census_of(census, pod->meta.namespace);
    int64_t before = counts->scheduled + counts->attempted;

    count(census, old, -1);
    count(census, new, 1);
    if (new != NULL && pod_is_assigned(new) && !(old && pod_is_assigned(old)))
        count_binding(census, counts, new);
    return counts->scheduled + counts->attempted > before ? counts : NULL;
}

void census_free(struct census *census)
{
    map_free_with(&census->by_namespace, free);
    vector_free(&census->namespaces);
}
