/* Kueue's Workload. A patch reads the whole of it again. */
#include "core/base/clock.h"
#include "sim/manifests/addons/kueue.h"
#include "sim/manifests/readers.h"

#define MAIN_POD_SET "main"

static const struct value *true_condition(const struct value *status, const char *type)
{
    const struct value *condition =
        manifest_find_item(value_get(status, "conditions"), "type", type);

    return strcasecmp(value_text(value_get(condition, "status"), ""), "True") == 0 ? condition
                                                                                   : NULL;
}

static bool read_pod_set(struct decoder *decoder, const struct value *item, const void *context,
                         void *out, struct error *error)
{
    const struct object *workload = context;
    const char *name = value_text(value_get(item, "name"), MAIN_POD_SET);
    const struct value *reclaimable =
        manifest_find_item(value_at(workload->manifest, "status.reclaimablePods"), "name", name);
    struct pod_set_spec *set = out;
    struct pod_shape draft;
    int64_t duration_ns = NEVER;
    int64_t count = 1;
    int64_t spare = 0;

    manifest_note_not_modelled(decoder, value_get(item, "minCount"),
                               "Kueue's partial admission: a job is admitted whole or not at all");
    if (!value_require(item, "template", error) ||
        !manifest_read_template(decoder, value_get(item, "template"), workload->namespace, &draft,
                                &duration_ns, error) ||
        !value_read_integer(value_get(item, "count"), 0, MOST_REPLICAS, &count, error) ||
        !value_read_integer(value_get(reclaimable, "count"), 0, MOST_REPLICAS, &spare, error))
        return false;
    *set = pod_set_of_shape(&draft, (int32_t)MAX(count - spare, 0));
    set->name = symbol_intern(decoder->catalog, name);
    return true;
}

static bool read_assignment(struct decoder *decoder, const struct value *item, const void *context,
                            void *out, struct error *error)
{
    struct assigned_flavors *assigned = out;

    (void)context;
    assigned->pod_set =
        symbol_intern(decoder->catalog, value_text(value_get(item, "name"), MAIN_POD_SET));
    return manifest_read_labels(decoder, value_get(item, "flavors"), &assigned->by_resource, error);
}

static bool read_status(struct decoder *decoder, const struct value *status,
                        struct kueue_workload *workload, struct error *error)
{
    const struct value *reserved = true_condition(status, "QuotaReserved");

    workload->finished = true_condition(status, "Finished");
    return field_read_symbol(decoder, field_of(value_at(status, "admission.clusterQueue")),
                             SYMBOL_EMPTY, &workload->admitted_to, error) &&
           field_read_time(decoder, field_of(value_get(reserved, "lastTransitionTime")),
                           workload->meta.created_ns, &workload->admitted_ns, error) &&
           MANIFEST_READ_SLICE(decoder, value_at(status, "admission.podSetAssignments"),
                               &workload->flavors, read_assignment, NULL, error);
}

static bool read_owner(struct decoder *decoder, const struct value *references, struct owner *owner,
                       struct error *error)
{
    const struct value *first = value_items(references).count ? &references->items[0] : NULL;

    *owner = (struct owner){0};
    return manifest_expect_maps(references, error) &&
           (!first || (manifest_require_symbol(decoder, first, "kind", &owner->kind, error) &&
                       manifest_require_symbol(decoder, first, "name", &owner->name, error)));
}

static bool read_kueue_workload(struct decoder *decoder, struct field manifest, void *object,
                                struct error *error)
{
    struct kueue_workload *workload = as_editable_kueue_workload(object);
    const struct value *whole = workload->meta.manifest;
    const struct value *spec = whole ? value_require(whole, "spec", error) : NULL;
    const struct value *class = value_at(spec, "priorityClassRef.name");
    const struct value *annotations = value_at(whole, "metadata.annotations");

    (void)manifest;
    if (!spec)
        return !error_is_set(error);
    workload->active = true;
    workload->duration_ns = NEVER;
    workload->has_priority = value_get(spec, "priority");
    manifest_note_not_modelled(decoder, value_get(spec, "maximumExecutionTimeSeconds"),
                               "Kueue's maximum execution time: these jobs run on past it");
    return read_owner(decoder, value_at(whole, "metadata.ownerReferences"), &workload->owner,
                      error) &&
           value_read_duration(value_get(annotations, "schedsim/duration"), &workload->duration_ns,
                               error) &&
           value_read_bool(value_get(spec, "active"), &workload->active, error) &&
           field_read_symbol(decoder, field_of(value_get(spec, "queueName")), SYMBOL_EMPTY,
                             &workload->queue, error) &&
           field_read_symbol(decoder,
                             field_of(class ? class : value_get(spec, "priorityClassName")),
                             SYMBOL_EMPTY, &workload->priority_class, error) &&
           field_read_int32(field_of(value_get(spec, "priority")), INT32_MIN, 0,
                            &workload->priority, error) &&
           value_require(spec, "podSets", error) &&
           MANIFEST_READ_SLICE(decoder, value_get(spec, "podSets"), &workload->pod_sets,
                               read_pod_set, workload, error) &&
           read_status(decoder, value_get(whole, "status"), workload, error);
}

DEFINE_DECODER(kueue_workload, kueue_workload, read_kueue_workload);
