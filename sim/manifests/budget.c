/* A PodDisruptionBudget. */
#include <string.h>

#include "core/api/workload.h"
#include "sim/manifests/readers.h"

enum { DECIMAL = 10 };

/* More changes nothing, and of the most replicas it would overflow. */
enum { LARGEST_SURGE_PERCENT = 10000 };

bool field_read_count_or_percent(struct field field, struct count_or_percent *out,
                                 struct error *error)
{
    const char *text = value_text(field.value, "");
    size_t digits = strspn(text, "0123456789");

    if (!field.mention)
        return true;
    *out =
        (struct count_or_percent){.set = field.value != NULL, .percent = strchr(text, '%') != NULL};
    if (!out->percent) {
        bool ok = field_read_int32(field, 0, 0, &out->value, error);

        out->value = MIN(out->value, MOST_REPLICAS);
        return ok;
    }

    long percent = strtol(text, NULL, DECIMAL);
    bool is_surge = field.value && field.value->key && strcmp(field.value->key, "maxSurge") == 0;

    if (!digits || strcmp(text + digits, "%") != 0 || (percent > WHOLE_PERCENT && !is_surge))
        return value_refuse(field.value, error, "a count, or a whole percentage%s",
                            is_surge ? "" : " up to 100%");
    out->value = (int32_t)MIN(percent, LARGEST_SURGE_PERCENT);
    return true;
}

static bool read_disrupted_pods(struct decoder *decoder, struct field field, struct budget *budget,
                                struct error *error)
{
    VECTOR(struct disrupted_pod) pods = {0};
    bool ok = true;

    if (!field.mention)
        return true;
    if (!value_expect(field.value, VALUE_MAP, error))
        return false;
    FOR_EACH (pod, budget->disrupted_pods) {
        if (!field_get(field, symbol_text(decoder->catalog, pod->name)).mention)
            vector_push(&pods, *pod);
    }
    FOR_EACH (member, field_members(field)) {
        struct disrupted_pod pod = {.name = symbol_intern(decoder->catalog, member->key)};

        if (member->type == VALUE_NULL)
            continue;
        ok = ok && field_read_time(decoder, field_of(member), 0, &pod.since_ns, error);
        vector_push(&pods, pod);
    }
    slice_intern(decoder->catalog, &budget->disrupted_pods, pods.items, pods.count);
    vector_free(&pods);
    return ok;
}

static bool read_status(struct decoder *decoder, struct field status, struct budget *budget,
                        struct error *error)
{
    int32_t observed = (int32_t)budget->observed_generation;

    if (!field_read_int32(field_get(status, "observedGeneration"), 0, 0, &observed, error))
        return false;
    budget->observed_generation = observed;
    return field_read_int32(field_get(status, "disruptionsAllowed"), INT32_MIN, 0,
                            &budget->disruptions_allowed, error) &&
           field_read_int32(field_get(status, "currentHealthy"), 0, 0, &budget->current_healthy,
                            error) &&
           field_read_int32(field_get(status, "desiredHealthy"), 0, 0, &budget->desired_healthy,
                            error) &&
           field_read_int32(field_get(status, "expectedPods"), 0, 0, &budget->expected_pods,
                            error) &&
           read_disrupted_pods(decoder, field_get(status, "disruptedPods"), budget, error);
}

static bool read_selector(struct decoder *decoder, struct field manifest, struct budget *budget,
                          struct error *error)
{
    struct field selector = field_get(field_get(manifest, "spec"), "selector");
    const char *version = value_text(value_get(manifest.value, "apiVersion"), "");

    if (!selector.mention)
        return true;
    if (!manifest_read_selector(decoder, selector.value, &budget->selector, error))
        return false;
    /* Only since policy/v1 does an empty selector match every pod. */
    if (!budget->selector.count && strcmp(version, "policy/v1beta1") == 0)
        budget->selector = selector_of_nothing();
    return true;
}

static bool read_budget(struct decoder *decoder, struct field manifest, void *object,
                        struct error *error)
{
    struct budget *budget = as_editable_budget(object);
    struct field spec = field_get(manifest, "spec");

    if (!manifest_expect_fields(decoder, manifest.value, OBJECT_FIELDS, error) ||
        !manifest_expect_fields(
            decoder, spec.value,
            NAMES("selector", "minAvailable", "maxUnavailable", "unhealthyPodEvictionPolicy"),
            error) ||
        !read_selector(decoder, manifest, budget, error) ||
        !field_read_count_or_percent(field_get(spec, "minAvailable"), &budget->min_available,
                                     error) ||
        !field_read_count_or_percent(field_get(spec, "maxUnavailable"), &budget->max_unavailable,
                                     error) ||
        !field_read_either(field_get(spec, "unhealthyPodEvictionPolicy"), "IfHealthyBudget",
                           "AlwaysAllow", &budget->always_evicts_unhealthy, error))
        return false;
    if (budget->min_available.set && budget->max_unavailable.set)
        return error_at(error, value_origin(spec.change ? spec.change : spec.value),
                        "a budget takes minAvailable or maxUnavailable, not both");
    return read_status(decoder, field_get(manifest, "status"), budget, error);
}

DEFINE_DECODER(budget, budget, read_budget);
