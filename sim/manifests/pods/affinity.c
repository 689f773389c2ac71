/* A pod's affinity to other pods, and its topology spread constraints. */
#include "sim/manifests/readers.h"

/* Adds `key test (the pod's value)` for each of `keys` that the pod has, as the API server does. */
static bool merge_label_keys(struct decoder *decoder, const struct value *keys,
                             enum selector_operator test, struct labels pod_labels,
                             struct selector *selector, struct error *error)
{
    VECTOR(struct requirement) merged = {0};
    struct symbols names = {0};

    if (!manifest_read_symbols(decoder, keys, &names, error))
        return false;
    if (!names.count)
        return true;
    if (SLICES_EQUAL(*selector, selector_of_nothing()))
        return error_at(error, value_origin(keys), "%s needs a labelSelector", keys->key);
    FOR_EACH (requirement, *selector)
        vector_push(&merged, *requirement);
    FOR_EACH (key, names) {
        symbol value = labels_get(pod_labels, *key);
        struct requirement requirement = {*key, test};

        if (value == SYMBOL_ABSENT)
            continue;
        slice_intern(decoder->catalog, &requirement.values, &value, 1);
        vector_push(&merged, requirement);
    }
    slice_intern(decoder->catalog, selector, merged.items, merged.count);
    vector_free(&merged);
    return true;
}

static bool read_pod_selector(struct decoder *decoder, const struct value *term,
                              struct labels pod_labels, struct selector *selector,
                              struct error *error)
{
    return manifest_read_selector(decoder, value_get(term, "labelSelector"), selector, error) &&
           merge_label_keys(decoder, value_get(term, "matchLabelKeys"), SELECT_IN, pod_labels,
                            selector, error);
}

static bool read_term(struct decoder *decoder, const struct value *item, const void *context,
                      void *out, struct error *error)
{
    const struct pod_shape *pod = context;
    const struct value *namespace_selector = value_get(item, "namespaceSelector");
    struct pod_term *term = out;

    if (!manifest_expect_fields(decoder, item,
                                NAMES("labelSelector", "topologyKey", "namespaces",
                                      "namespaceSelector", "matchLabelKeys", "mismatchLabelKeys"),
                                error) ||
        !manifest_require_symbol(decoder, item, "topologyKey", &term->topology_key, error) ||
        !read_pod_selector(decoder, item, pod->labels, &term->selector, error) ||
        !merge_label_keys(decoder, value_get(item, "mismatchLabelKeys"), SELECT_NOT_IN, pod->labels,
                          &term->selector, error) ||
        !manifest_read_symbols(decoder, value_get(item, "namespaces"), &term->namespaces, error) ||
        !manifest_read_selector(decoder, namespace_selector, &term->namespace_selector, error))
        return false;
    if (!term->namespaces.count && !namespace_selector)
        slice_intern(decoder->catalog, &term->namespaces, &pod->namespace, 1);
    return true;
}

static bool read_weighted_term(struct decoder *decoder, const struct value *item,
                               const void *context, void *out, struct error *error)
{
    const struct value *term = value_require(item, "podAffinityTerm", error);
    int64_t weight = 0;

    if (!term || !manifest_read_weight(item, &weight, error))
        return false;
    ((struct pod_term *)out)->weight = (int32_t)weight;
    return read_term(decoder, term, context, out, error);
}

static bool read_pod_affinity(struct decoder *decoder, struct field field,
                              const struct pod_shape *pod, struct pod_affinity *affinity,
                              struct error *error)
{
    struct field required = field_get(field, REQUIRED_KEY);
    struct field preferred = field_get(field, PREFERRED_KEY);

    return manifest_expect_fields(decoder, field.value, NAMES(REQUIRED_KEY, PREFERRED_KEY),
                                  error) &&
           (!required.mention || MANIFEST_READ_SLICE(decoder, required.value, &affinity->required,
                                                     read_term, pod, error)) &&
           (!preferred.mention ||
            MANIFEST_READ_SLICE(decoder, preferred.value, &affinity->preferred, read_weighted_term,
                                pod, error));
}

static bool read_node_affinity(struct decoder *decoder, struct field field,
                               struct node_affinity *affinity, struct error *error)
{
    struct node_affinity written = {0};

    if (!field.mention)
        return true;
    if (!manifest_read_node_affinity(decoder, field.value, &written, error))
        return false;
    if (field_get(field, REQUIRED_KEY).mention)
        affinity->required = written.required;
    if (field_get(field, PREFERRED_KEY).mention)
        affinity->preferred = written.preferred;
    return true;
}

bool manifest_read_affinity(struct decoder *decoder, struct field affinity, struct pod_shape *draft,
                            struct error *error)
{
    if (!affinity.mention)
        return true;
    return manifest_expect_fields(decoder, affinity.value,
                                  NAMES("nodeAffinity", "podAffinity", "podAntiAffinity"), error) &&
           read_node_affinity(decoder, field_get(affinity, "nodeAffinity"), &draft->node_affinity,
                              error) &&
           read_pod_affinity(decoder, field_get(affinity, "podAffinity"), draft, &draft->affinity,
                             error) &&
           read_pod_affinity(decoder, field_get(affinity, "podAntiAffinity"), draft,
                             &draft->anti_affinity, error);
}

static bool read_constraint(struct decoder *decoder, const struct value *item, const void *context,
                            void *out, struct error *error)
{
    struct spread_constraint *constraint = out;
    struct field field = field_of(item);
    bool ignores_node_affinity = false;

    if (!manifest_expect_fields(decoder, item, SPREAD_CONSTRAINT_FIELDS, error) ||
        !value_require(item, "maxSkew", error) ||
        !value_require(item, "whenUnsatisfiable", error) ||
        !manifest_require_symbol(decoder, item, "topologyKey", &constraint->topology_key, error) ||
        !field_read_int32(field_get(field, "maxSkew"), 1, 1, &constraint->max_skew, error) ||
        !field_read_int32(field_get(field, "minDomains"), 1, 1, &constraint->min_domains, error) ||
        !field_read_either(field_get(field, "whenUnsatisfiable"), "ScheduleAnyway", "DoNotSchedule",
                           &constraint->hard, error) ||
        !field_read_either(field_get(field, "nodeAffinityPolicy"), "Honor", "Ignore",
                           &ignores_node_affinity, error) ||
        !field_read_either(field_get(field, "nodeTaintsPolicy"), "Ignore", "Honor",
                           &constraint->honors_taints, error))
        return false;
    constraint->honors_node_affinity = !ignores_node_affinity;
    if (!constraint->hard && value_get(item, "minDomains"))
        return error_at(error, value_origin(value_get(item, "minDomains")),
                        "minDomains needs whenUnsatisfiable: DoNotSchedule");
    return read_pod_selector(decoder, item, *(const struct labels *)context, &constraint->selector,
                             error);
}

bool manifest_read_spread(struct decoder *decoder, const struct value *list,
                          struct labels pod_labels, struct spread_constraints *constraints,
                          struct error *error)
{
    if (!manifest_expect_maps(list, error) ||
        !MANIFEST_READ_SLICE(decoder, list, constraints, read_constraint, &pod_labels, error))
        return false;
    for (size_t i = 0; i < constraints->count; i++) {
        const struct spread_constraint *later = &constraints->items[i];

        for (const struct spread_constraint *other = constraints->items; other < later; other++) {
            if (other->topology_key == later->topology_key && other->hard == later->hard)
                return error_at(error, value_origin(&list->items[i]),
                                "two constraints have the same topologyKey and whenUnsatisfiable");
        }
    }
    return true;
}
