/* Which constraints apply to a pod, and which pods each of them counts. */
#include "core/api/workload.h"
#include "core/plugins/pod_topology_spread/spread.h"

static const enum kind owner_kinds[SPREAD_OWNER_KINDS] = {KIND_REPLICA_SET, KIND_STATEFUL_SET,
                                                          KIND_REPLICATION_CONTROLLER};

static const struct spread_constraint system_defaults[] = {
    {.topology_key = SYMBOL_HOSTNAME,
     .max_skew = 3,
     .min_domains = 1,
     .honors_node_affinity = true},
    {.topology_key = SYMBOL_ZONE, .max_skew = 5, .min_domains = 1, .honors_node_affinity = true},
};

void spread_name_owner_kinds(struct spread *spread)
{
    for (size_t i = 0; i < SPREAD_OWNER_KINDS; i++)
        spread->owner_kinds[i] = symbol_intern(spread->handle->catalog, kind_name(owner_kinds[i]));
}

static struct selector owner_selector(const struct spread *spread, const struct pod_shape *shape)
{
    const struct handle *handle = spread->handle;

    for (size_t i = 0; i < SPREAD_OWNER_KINDS; i++) {
        if (shape->owner.kind != spread->owner_kinds[i])
            continue;

        const struct workload *owner =
            store_get(&handle->cache->objects, owner_kinds[i], shape->namespace,
                      symbol_text(handle->catalog, shape->owner.name));

        if (owner && !SLICES_EQUAL(owner->selector, selector_of_nothing()))
            return owner->selector;
    }
    return (struct selector){0};
}

/* What default constraints select: the pods that share this one's Services and its owner. */
static struct selector default_selector(struct spread *spread, const struct pod_shape *shape)
{
    struct selector of_services =
        service_index_selector(&spread->services, spread->handle->cache, shape);
    struct selector of_owner = owner_selector(spread, shape);
    VECTOR(struct requirement) both = {0};
    struct selector selector;

    if (!of_services.count || !of_owner.count)
        return of_services.count ? of_services : of_owner;
    FOR_EACH (requirement, of_services)
        vector_push(&both, *requirement);
    FOR_EACH (requirement, of_owner)
        vector_push(&both, *requirement);
    slice_intern(spread->handle->catalog, &selector, both.items, both.count);
    vector_free(&both);
    return selector;
}

static void keep_of_kind(struct spread_constraints all, bool hard, struct constraint_list *kept)
{
    kept->count = 0;
    FOR_EACH (constraint, all) {
        if (constraint->hard == hard)
            vector_push(kept, *constraint);
    }
}

void spread_constraints_of(struct spread *spread, const struct pod_shape *shape, bool hard,
                           struct constraint_list *constraints)
{
    const struct plugin_args *args = spread->handle->args;
    struct spread_constraints defaults = args->spread.defaults;

    keep_of_kind(shape->spread, hard, constraints);
    if (shape->spread.count ||
        (!shape->owner.kind && !spread->handle->cache->objects.of_kind[KIND_SERVICE].count))
        return;
    if (args->spread.system_defaults)
        defaults = (struct spread_constraints){system_defaults, COUNT_OF(system_defaults)};
    keep_of_kind(defaults, hard, constraints);
    if (!constraints->count)
        return;

    struct selector selector = default_selector(spread, shape);

    if (!selector.count)
        constraints->count = 0;
    FOR_EACH (constraint, *constraints)
        constraint->selector = selector;
}

struct symbols spread_topology_keys(struct spread *spread,
                                    const struct constraint_list *constraints)
{
    struct symbols keys;

    spread->keys.count = 0;
    FOR_EACH (constraint, *constraints)
        vector_push(&spread->keys, constraint->topology_key);
    slice_intern(spread->handle->catalog, &keys, spread->keys.items, spread->keys.count);
    return keys;
}

static struct pod_counter *count_in(struct spread *spread, const struct pod_shape *shape,
                                    struct selector selector, const struct scope_rule *rule)
{
    struct pod_query query = {
        /* Upstream counts no pod for the empty selector, although it matches all. */
        .selector = selector.count ? selector : selector_of_nothing(),
        .namespace = shape->namespace,
        .scope = pod_counts_scope(&spread->counts, rule),
    };

    return pod_counts_get(&spread->counts, &query);
}

struct pod_counter *spread_count_by_domain(struct spread *spread, const struct pod_shape *shape,
                                           const struct spread_constraint *constraint,
                                           struct symbols keys)
{
    struct scope_rule rule = {.topology_key = constraint->topology_key, .needed_keys = keys};

    if (constraint->honors_node_affinity) {
        rule.node_selector = shape->node_selector;
        rule.node_terms = shape->node_affinity.required;
    }
    if (constraint->honors_taints) {
        rule.honors_taints = true;
        rule.tolerations = shape->tolerations;
    }
    return count_in(spread, shape, constraint->selector, &rule);
}

struct pod_counter *spread_count_by_node(struct spread *spread, const struct pod_shape *shape,
                                         const struct spread_constraint *constraint)
{
    return count_in(spread, shape, constraint->selector,
                    &(struct scope_rule){.topology_key = KEY_OF_EACH_NODE});
}
