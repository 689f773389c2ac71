/* Versions v1 and v2 of the HorizontalPodAutoscaler. A patch has all of the spec read again. */
#include "sim/manifests/autoscaler.h"

#include "core/base/clock.h"
#include "sim/manifests/readers.h"
#include "sim/values/scalar.h"

#define DEFAULT_DOWN_WINDOW_NS (5 * MINUTE_NS)
#define DEFAULT_PERIOD_NS (15 * SECOND_NS)
#define SPEC_FIELDS                                                              \
    NAMES("scaleTargetRef", "minReplicas", "maxReplicas", "metrics", "behavior", \
          "targetCPUUtilizationPercentage")

enum { DEFAULT_UTILIZATION = 80, DEFAULT_TOLERANCE_MILLI = 100, DEFAULT_PODS_ADDED = 4 };

static bool read_utilization(const struct value *value, struct metric *metric, struct error *error)
{
    int64_t percent = DEFAULT_UTILIZATION;
    bool ok = value_read_integer(value, 1, INT32_MAX, &percent, error);

    metric->target_milli = percent * (THOUSANDTHS / PERCENT);
    return ok;
}

static bool read_metric(struct decoder *decoder, const struct value *item, const void *context,
                        void *out, struct error *error)
{
    static const char *const sources[] = {"resource", "containerResource", "pods", "object",
                                          "external"};
    struct metric *metric = out;
    int type = 0;

    (void)context;
    if (!value_require(item, "type", error) ||
        !value_read_choice(value_get(item, "type"),
                           NAMES("Resource", "ContainerResource", "Pods", "Object", "External"),
                           &type, error))
        return false;

    const struct value *source = value_require(item, sources[type], error);
    const struct value *target = source ? value_require(source, "target", error) : NULL;
    const struct value *identifier = value_get(source, "metric");
    const struct value *average = value_get(target, "averageValue");

    if (!target || !manifest_require_symbol(decoder, identifier ? identifier : source, "name",
                                            &metric->name, error))
        return false;
    metric->container =
        symbol_intern(decoder->catalog, value_text(value_get(source, "container"), ""));
    if (value_get(target, "averageUtilization"))
        return read_utilization(value_get(target, "averageUtilization"), metric, error);
    metric->type = average ? TARGET_AVERAGE_VALUE : TARGET_VALUE;
    return (average || value_require(target, "value", error)) &&
           value_read_exact_quantity(average ? average : value_get(target, "value"),
                                     &metric->target_milli, error);
}

static bool read_metrics(struct decoder *decoder, const struct value *spec,
                         struct autoscaler *autoscaler, struct error *error)
{
    struct metric cpu = {.name = SYMBOL_CPU};

    if (!MANIFEST_READ_SLICE(decoder, value_get(spec, "metrics"), &autoscaler->metrics, read_metric,
                             NULL, error) ||
        !read_utilization(value_get(spec, "targetCPUUtilizationPercentage"), &cpu, error))
        return false;
    if (!autoscaler->metrics.count)
        slice_intern(decoder->catalog, &autoscaler->metrics, &cpu, 1);
    return true;
}

static bool read_policy(struct decoder *decoder, const struct value *item, const void *context,
                        void *out, struct error *error)
{
    struct scaling_policy *policy = out;
    struct field field = field_of(item);
    bool is_percent = false;

    (void)decoder;
    (void)context;
    if (!field_read_either(field_get(field, "type"), "Pods", "Percent", &is_percent, error))
        return false;
    policy->is_percent = is_percent;
    return value_require(item, "value", error) &&
           field_read_int32(field_get(field, "value"), 1, 1, &policy->value, error) &&
           field_read_seconds(field_get(field, "periodSeconds"), DEFAULT_PERIOD_NS,
                              &policy->period_ns, error);
}

static bool read_rules(struct decoder *decoder, const struct value *behavior, bool up,
                       struct scaling_rules *rules, struct error *error)
{
    static const struct scaling_policy defaults[] = {
        {PERCENT, true, DEFAULT_PERIOD_NS}, {DEFAULT_PODS_ADDED, false, DEFAULT_PERIOD_NS}};
    struct field field = field_of(value_get(behavior, up ? "scaleUp" : "scaleDown"));
    int choice = CHOOSE_MAX;

    rules->tolerance_milli = DEFAULT_TOLERANCE_MILLI;
    if (!value_expect(field.value, VALUE_MAP, error) ||
        !field_read_choice(field_get(field, "selectPolicy"), NAMES("Max", "Min", "Disabled"),
                           &choice, error) ||
        !MANIFEST_READ_SLICE(decoder, value_get(field.value, "policies"), &rules->policies,
                             read_policy, NULL, error))
        return false;
    rules->choice = (enum policy_choice)choice;
    if (!rules->policies.count)
        slice_intern(decoder->catalog, &rules->policies, defaults, up ? COUNT_OF(defaults) : 1);
    return value_read_exact_quantity(value_get(field.value, "tolerance"), &rules->tolerance_milli,
                                     error) &&
           field_read_seconds(field_get(field, "stabilizationWindowSeconds"),
                              up ? 0 : DEFAULT_DOWN_WINDOW_NS, &rules->window_ns, error);
}

static bool read_bounds(struct field spec, struct autoscaler *autoscaler, struct error *error)
{
    struct field most = field_get(spec, "maxReplicas");

    return value_require(spec.value, "maxReplicas", error) &&
           field_read_int32(field_get(spec, "minReplicas"), 0, 1, &autoscaler->min_replicas,
                            error) &&
           field_read_int32(most, MAX(autoscaler->min_replicas, 1), 1, &autoscaler->max_replicas,
                            error);
}

static bool read_autoscaler(struct decoder *decoder, struct field manifest, void *object,
                            struct error *error)
{
    struct autoscaler *autoscaler = as_editable_autoscaler(object);

    if (!field_get(manifest, "spec").mention)
        return true;

    const struct value *spec = value_require(manifest.value, "spec", error);
    const struct value *target = spec ? value_require(spec, "scaleTargetRef", error) : NULL;
    const struct value *behavior = value_get(spec, "behavior");

    autoscaler->has_behavior = behavior != NULL;
    return target && manifest_expect_fields(decoder, spec, SPEC_FIELDS, error) &&
           manifest_require_symbol(decoder, target, "kind", &autoscaler->target.kind, error) &&
           manifest_require_symbol(decoder, target, "name", &autoscaler->target.name, error) &&
           read_bounds(field_of(spec), autoscaler, error) &&
           read_metrics(decoder, spec, autoscaler, error) &&
           value_expect(behavior, VALUE_MAP, error) &&
           read_rules(decoder, behavior, true, &autoscaler->up, error) &&
           read_rules(decoder, behavior, false, &autoscaler->down, error);
}

DEFINE_DECODER(autoscaler, autoscaler, read_autoscaler);
