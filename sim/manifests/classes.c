/* The small kinds that pods refer to: namespaces, services, classes and groups. */
#include <string.h>

#include "core/api/classes.h"
#include "core/base/clock.h"
#include "sim/manifests/pods/gated_fields.h"
#include "sim/manifests/readers.h"

static bool read_service(struct decoder *decoder, struct field manifest, void *object,
                         struct error *error)
{
    struct service *service = as_editable_service(object);

    return field_read_labels(decoder, field_get(field_get(manifest, "spec"), "selector"),
                             &service->selector, error);
}

DEFINE_DECODER(service, service, read_service);

static bool read_labelled(struct decoder *decoder, struct field manifest, void *object,
                          struct error *error)
{
    return field_read_labels(decoder, field_get(field_get(manifest, "metadata"), "labels"),
                             &as_editable_labelled_object(object)->labels, error);
}

DEFINE_DECODER(labelled, labelled_object, read_labelled);

static bool read_namespace(struct decoder *decoder, struct field manifest, void *object,
                           struct error *error)
{
    struct labelled_object *namespace = as_editable_labelled_object(object);

    if (!read_labelled(decoder, manifest, object, error))
        return false;
    FOR_EACH (annotation, value_items(value_at(manifest.value, "metadata.annotations"))) {
        if (*value_text(annotation, "") &&
            names_include(NAMES("openshift.io/node-selector",
                                "scheduler.alpha.kubernetes.io/node-selector",
                                "scheduler.alpha.kubernetes.io/defaultTolerations"),
                          annotation->key))
            manifest_note_not_modelled(decoder, annotation,
                                       "a namespace's node selector and default tolerations: a new "
                                       "pod gets only what its siblings in the dump show");
    }
    namespace->labels = labels_with(decoder->catalog, namespace->labels, SYMBOL_NAMESPACE_NAME,
                                    symbol_intern(decoder->catalog, namespace->meta.name));
    return true;
}

DEFINE_DECODER(namespace, labelled_object, read_namespace);

static bool read_preemption_policy(struct field parent, bool *never_preempts, struct error *error)
{
    return field_read_either(field_get(parent, "preemptionPolicy"), "PreemptLowerPriority", "Never",
                             never_preempts, error);
}

static bool read_priority_class(struct decoder *decoder, struct field manifest, void *object,
                                struct error *error)
{
    struct priority_class *class = as_editable_priority_class(object);

    return manifest_expect_fields(decoder, manifest.value,
                                  NAMES("apiVersion", "kind", "metadata", "value", "globalDefault",
                                        "preemptionPolicy", "description"),
                                  error) &&
           field_read_int32(field_get(manifest, "value"), INT32_MIN, 0, &class->value, error) &&
           field_read_bool(field_get(manifest, "globalDefault"), &class->global_default, error) &&
           read_preemption_policy(manifest, &class->never_preempts, error);
}

DEFINE_DECODER(priority_class, priority_class, read_priority_class);

static bool read_runtime_class(struct decoder *decoder, struct field manifest, void *object,
                               struct error *error)
{
    struct runtime_class *class = as_editable_runtime_class(object);
    struct field overhead = field_get(manifest, "overhead");
    struct field scheduling = field_get(manifest, "scheduling");
    struct field tolerations = field_get(scheduling, "tolerations");

    return manifest_expect_fields(
               decoder, manifest.value,
               NAMES("apiVersion", "kind", "metadata", "handler", "overhead", "scheduling"),
               error) &&
           manifest_expect_fields(decoder, overhead.value, NAMES("podFixed"), error) &&
           manifest_expect_fields(decoder, scheduling.value, NAMES("nodeSelector", "tolerations"),
                                  error) &&
           field_read_resources(decoder, field_get(overhead, "podFixed"), &class->overhead,
                                error) &&
           field_read_labels(decoder, field_get(scheduling, "nodeSelector"), &class->node_selector,
                             error) &&
           (!tolerations.mention ||
            manifest_read_tolerations(decoder, tolerations.value, &class->tolerations, error));
}

DEFINE_DECODER(runtime_class, runtime_class, read_runtime_class);

/* 1.36 writes a name, and 1.37 a map with one key. */
static bool read_disruption_mode(struct field mode, struct pod_group *group, struct error *error)
{
    if (!mode.mention || !mode.value || mode.value->type != VALUE_MAP)
        return field_read_either(mode, "Pod", "PodGroup", &group->disrupted_together, error);
    group->disrupted_together = value_member(mode.value, "all");
    return value_check_keys(mode.value, NAMES("single", "all"), error) &&
           (mode.value->count <= 1 || error_at(error, value_origin(mode.value),
                                               "disruptionMode takes single or all, not both"));
}

static bool read_group_policy(struct decoder *decoder, struct field policy, struct pod_group *group,
                              struct error *error)
{
    const struct manifest_features *features = decoder_features(decoder);
    struct field gang = field_get(policy, "gang");

    if (!policy.mention)
        return true;
    if (!value_check_keys(policy.value, NAMES("basic", "gang"), error) ||
        (gang.value && !value_require(gang.value, "minCount", error)))
        return false;
    if (gang.value && value_get(policy.value, "basic"))
        return error_at(error, value_origin(policy.value), "a policy is basic or gang, not both");
    if (!field_read_int32(field_get(gang, "minCount"), 1, 0, &group->min_count, error))
        return false;
    if (gang.value && features->pod_groups && !features->gang_policies) {
        notes_add(decoder->notes, NOTE_WARNING, value_origin(gang.value), 1,
                  "a gang's minCount is ignored: it needs the feature gate GangScheduling too");
        group->min_count = 0;
    }
    return true;
}

static bool read_in_tree_group(struct decoder *decoder, struct field spec, struct pod_group *group,
                               struct error *error)
{
    struct field priority = field_get(spec, "priority");

    if (priority.mention)
        group->has_priority = priority.value;
    manifest_note_not_modelled(decoder, value_get(spec.value, "schedulingConstraints"),
                               "a PodGroup's schedulingConstraints are ignored");
    manifest_note_not_modelled(decoder, value_get(spec.value, "resourceClaims"),
                               "a PodGroup's resourceClaims (DRA) are ignored");
    return manifest_expect_fields(decoder, spec.value,
                                  NAMES("schedulingPolicy", "disruptionMode", "priorityClassName",
                                        "priority", "preemptionPolicy", "podGroupTemplateRef",
                                        "workloadRef", "schedulingConstraints", "resourceClaims"),
                                  error) &&
           read_group_policy(decoder, field_get(spec, "schedulingPolicy"), group, error) &&
           read_disruption_mode(field_get(spec, "disruptionMode"), group, error) &&
           field_read_int32(priority, INT32_MIN, 0, &group->priority, error) &&
           read_preemption_policy(spec, &group->never_preempts, error);
}

static bool read_custom_group(struct decoder *decoder, struct field spec, struct pod_group *group,
                              struct error *error)
{
    manifest_note_not_modelled(decoder, value_get(spec.value, "minResources"),
                               "a PodGroup's minResources are ignored: only minMember counts");
    manifest_note_not_modelled(decoder, value_get(spec.value, "minTaskMember"),
                               "a PodGroup's minTaskMember is ignored: only minMember counts");
    manifest_note_not_modelled(decoder, value_get(spec.value, "queue"),
                               "a PodGroup's queue is ignored: there are no Volcano queues");
    return manifest_expect_fields(decoder, spec.value,
                                  NAMES("minMember", "minResources", "scheduleTimeoutSeconds",
                                        "minTaskMember", "queue", "priorityClassName"),
                                  error) &&
           field_read_int32(field_get(spec, "minMember"), 0, 0, &group->min_count, error);
}

/* Without an apiVersion, minMember tells a custom resource from the in-tree kind. */
static enum group_form form_of(const struct value *manifest)
{
    int index = manifest_api_group_among(manifest, kind_descriptor(KIND_POD_GROUP)->groups);

    if (index > GROUP_VOLCANO ||
        (!value_get(manifest, "apiVersion") && value_at(manifest, "spec.minMember")))
        return GROUP_SCHEDULER_PLUGINS;
    return (enum group_form)index;
}

static bool read_pod_group(struct decoder *decoder, struct field manifest, void *object,
                           struct error *error)
{
    struct pod_group *group = as_editable_pod_group(object);
    struct field spec = field_get(manifest, "spec");

    if (manifest.mention == MENTION_WHOLE)
        group->form = form_of(manifest.value);
    return field_read_symbol(decoder, field_get(spec, "priorityClassName"), SYMBOL_EMPTY,
                             &group->priority_class, error) &&
           field_read_seconds(field_get(spec, "scheduleTimeoutSeconds"), NEVER, &group->timeout_ns,
                              error) &&
           (group->form == GROUP_IN_TREE ? read_in_tree_group(decoder, spec, group, error)
                                         : read_custom_group(decoder, spec, group, error));
}

DEFINE_DECODER(pod_group, pod_group, read_pod_group);
