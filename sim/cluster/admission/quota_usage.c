/* A pod of a trace or a generator has no spec: it counts as one container, with limits as requests.
 */
#include "sim/cluster/admission/quota_usage.h"

#include "core/api/volume.h"
#include "sim/manifests/pods/amounts.h"
#include "sim/values/scalar.h"

static bool is_best_effort(const struct pod *pod)
{
    const struct value *spec = pod_spec(pod);

    if (!spec)
        return !pod->shape->requests.cpu_milli && !pod->shape->requests.memory_bytes;
    for (enum bound bound = BOUND_REQUEST; bound <= BOUND_LIMIT; bound++) {
        if (spec_amount(spec, bound, "cpu") > 0 || spec_amount(spec, bound, "memory") > 0)
            return false;
    }
    return true;
}

static bool names_namespaces(const struct value *term)
{
    return value_items(value_get(term, "namespaces")).count || value_get(term, "namespaceSelector");
}

static bool has_cross_namespace_terms(const struct value *affinity)
{
    FOR_EACH (terms, value_items(affinity)) {
        FOR_EACH (term, value_items(terms)) {
            if (names_namespaces(term) || names_namespaces(value_get(term, "podAffinityTerm")))
                return true;
        }
    }
    return false;
}

static bool class_matches(const struct scope_term *term, symbol class)
{
    if (term->test == SELECT_IN || term->test == SELECT_NOT_IN)
        return symbols_contain(term->values, class) == (term->test == SELECT_IN);
    return (class != SYMBOL_EMPTY) == (term->test == SELECT_EXISTS);
}

static bool pod_is_in_scope(const struct scope_term *term, const struct pod *pod)
{
    const struct value *spec = pod_spec(pod);

    switch (term->scope) {
    case SCOPE_TERMINATING:
        return value_get(spec, "activeDeadlineSeconds");
    case SCOPE_NOT_TERMINATING:
        return !value_get(spec, "activeDeadlineSeconds");
    case SCOPE_BEST_EFFORT:
        return is_best_effort(pod);
    case SCOPE_NOT_BEST_EFFORT:
        return !is_best_effort(pod);
    case SCOPE_PRIORITY_CLASS:
        return class_matches(term, pod->shape->priority_class);
    case SCOPE_CROSS_NAMESPACE_AFFINITY:
        return has_cross_namespace_terms(value_at(spec, "affinity.podAffinity")) ||
               has_cross_namespace_terms(value_at(spec, "affinity.podAntiAffinity"));
    default:
        return false;
    }
}

static bool is_in_scope(const struct scope_term *term, const struct object *object)
{
    if (object->kind == KIND_POD)
        return pod_is_in_scope(term, as_pod(object));
    return object->kind == KIND_CLAIM && term->scope == SCOPE_VOLUME_ATTRIBUTES_CLASS &&
           class_matches(term, as_claim(object)->spec.attributes_class);
}

bool quota_covers(const struct resource_quota *quota, const struct object *object)
{
    bool limits_kind = false;

    FOR_EACH (limit, quota->hard)
        limits_kind |= limit->kind == object->kind && limit->measure != QUOTA_NOTHING;
    FOR_EACH (term, quota->scopes)
        limits_kind = limits_kind && is_in_scope(term, object);
    return limits_kind;
}

static int64_t in_quota_units(symbol resource, int64_t thousandths)
{
    return resource == SYMBOL_CPU ? MAX(thousandths, 0)
                                  : (thousandths + THOUSANDTHS - 1) / THOUSANDTHS;
}

/* Overhead adds to a limit that there is. It is the part of the request that no container asks. */
static int64_t pod_limit(const struct catalog *catalog, const struct pod *pod, symbol resource)
{
    const struct value *spec = pod_spec(pod);
    const char *name = symbol_text(catalog, resource);
    int64_t requested = resources_get(&pod->shape->requests, resource);

    if (!spec)
        return requested;

    int64_t limit = in_quota_units(resource, spec_amount(spec, BOUND_LIMIT, name));

    if (!limit || !(pod->shape->flags & SHAPE_OVERHEAD_INCLUDED))
        return limit;
    return limit +
           MAX(0, requested - in_quota_units(resource, spec_amount(spec, BOUND_REQUEST, name)));
}

static int64_t claim_usage(const struct hard_limit *limit, const struct claim *claim)
{
    if (limit->storage_class != SYMBOL_ABSENT && limit->storage_class != claim->spec.class)
        return 0;
    return limit->measure == QUOTA_STORAGE ? claim->spec.size_bytes : 1;
}

int64_t quota_usage(const struct catalog *catalog, const struct hard_limit *limit,
                    const struct object *object)
{
    if (limit->kind != object->kind || limit->measure == QUOTA_NOTHING)
        return 0;
    if (object->kind == KIND_CLAIM)
        return claim_usage(limit, as_claim(object));
    if (limit->measure == QUOTA_OBJECTS)
        return 1;

    const struct pod *pod = as_pod(object);

    if (pod_is_terminal(pod))
        return 0;
    if (limit->measure == QUOTA_LIVE_PODS)
        return 1;
    return limit->measure == QUOTA_LIMITS ? pod_limit(catalog, pod, limit->resource)
                                          : resources_get(&pod->shape->requests, limit->resource);
}

const char *quota_silent_container(const struct catalog *catalog, const struct hard_limit *limit,
                                   const struct pod *pod)
{
    const struct value *spec = pod_spec(pod);
    enum bound bound = limit->measure == QUOTA_LIMITS ? BOUND_LIMIT : BOUND_REQUEST;

    if (limit->kind != KIND_POD ||
        (limit->resource != SYMBOL_CPU && limit->resource != SYMBOL_MEMORY) ||
        spec_has_pod_level_resources(spec))
        return NULL;
    for (const char *const *list = CONTAINER_LISTS; *list; list++) {
        FOR_EACH (container, value_items(value_get(spec, *list))) {
            if (container_amount(container, bound, symbol_text(catalog, limit->resource)) < 0)
                return value_text(value_get(container, "name"), "");
        }
    }
    return NULL;
}

symbol quota_unit(const struct hard_limit *limit)
{
    if (limit->measure == QUOTA_REQUESTS || limit->measure == QUOTA_LIMITS)
        return limit->resource;
    return limit->measure == QUOTA_STORAGE ? SYMBOL_EPHEMERAL_STORAGE : SYMBOL_PODS;
}
