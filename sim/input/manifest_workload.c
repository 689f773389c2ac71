/* The owners of pods: Deployments, ReplicaSets, StatefulSets, DaemonSets and Jobs. */
#include "core/api/workload.h"
#include "core/base/clock.h"
#include "sim/input/manifest_kinds.h"

static bool read_template(struct decoder *decoder, struct field template, struct workload *workload,
                          struct error *error)
{
    if (!template.mention)
        return true;

    const struct pod_shape *old = workload->template;
    bool edits = old && !template.before && template.mention == MENTION_IN_PART;
    struct pod_shape draft = edits ? *old : shape_draft(workload->meta.namespace);

    /* No admission acts on a template, so the manifest is the whole truth where there is one. */
    if (!manifest_read_shape(decoder, edits ? template : field_of(template.value), &draft,
                             &workload->pod_duration_ns, error))
        return false;
    draft.owner = (struct owner){0};
    workload->template = template.value ? shape_intern(decoder->catalog, &draft) : NULL;
    shape_release(old);
    return true;
}

/* A ReplicationController's selector is a plain map, and is its template's labels by default. */
static bool read_selector(struct decoder *decoder, struct field selector, struct workload *workload,
                          struct error *error)
{
    struct labels labels = workload->template ? workload->template->labels : (struct labels){0};

    if (!selector.mention)
        return true;
    if (workload->meta.kind != KIND_REPLICATION_CONTROLLER)
        return manifest_read_selector(decoder, selector.value, &workload->selector, error);
    if (selector.value && !manifest_read_labels(decoder, selector.value, &labels, error))
        return false;
    workload->selector = labels.count
                             ? selector_with_labels(decoder->catalog, (struct selector){0}, labels)
                             : selector_of_nothing();
    return true;
}

bool manifest_read_workload(struct decoder *decoder, struct field manifest, void *object,
                            struct error *error)
{
    struct workload *workload = object;
    struct field spec = field_get(manifest, "spec");
    const char *count_key = workload->meta.kind == KIND_JOB ? "parallelism" : "replicas";

    return manifest_expect_fields(decoder, manifest.value, OBJECT_FIELDS, error) &&
           field_read_owner(decoder, field_get(field_get(manifest, "metadata"), "ownerReferences"),
                            &workload->owner, error) &&
           field_read_int32(field_get(spec, count_key), 0, 1, &workload->replicas, error) &&
           read_template(decoder, field_get(spec, "template"), workload, error) &&
           read_selector(decoder, field_get(spec, "selector"), workload, error);
}
