/* A Pod: its shape, and its status. */
#include <string.h>

#include "core/api/pod.h"
#include "core/base/hash.h"
#include "sim/manifests/devices/parts.h"

static const struct value *find_condition(const struct value *conditions, const char *type,
                                          const char *status)
{
    const struct value *condition = manifest_find_item(conditions, "type", type);

    return strcasecmp(value_text(value_get(condition, "status"), ""), status) == 0 ? condition
                                                                                   : NULL;
}

static enum disruption disruption_of(const struct value *condition)
{
    static const char *const reasons[] = {
        [DISRUPTION_PREEMPTED] = "PreemptionByScheduler",
        [DISRUPTION_EVICTED] = "EvictionByEvictionAPI",
        [DISRUPTION_TAINT] = "DeletionByTaintManager",
        [DISRUPTION_NODE_GONE] = "DeletionByPodGC",
    };

    for (size_t i = DISRUPTION_PREEMPTED; i < COUNT_OF(reasons); i++) {
        if (strcmp(value_text(value_get(condition, "reason"), ""), reasons[i]) == 0)
            return (enum disruption)i;
    }
    return DISRUPTION_NONE;
}

static bool read_conditions(struct field field, struct pod *pod, struct error *error)
{
    if (!field.mention)
        return true;

    const struct value *failure = find_condition(field.value, "PodScheduled", "False");

    pod->ready = find_condition(field.value, "Ready", "True");
    pod->disruption = disruption_of(find_condition(field.value, "DisruptionTarget", "True"));
    pod->failure = failure ? hash_string(value_text(value_get(failure, "message"), "")) : 0;
    return manifest_expect_maps(field.value, error);
}

static bool read_status(struct decoder *decoder, struct field status, struct pod *pod,
                        struct error *error)
{
    int phase = (int)pod->phase;

    if (!field_read_choice(field_get(status, "phase"),
                           NAMES("Pending", "Running", "Succeeded", "Failed", "Unknown"), &phase,
                           error))
        return false;
    /* A pod whose phase is unknown still holds its node. */
    pod->phase = phase > POD_FAILED ? POD_RUNNING : (enum pod_phase)phase;
    return field_read_symbol(decoder, field_get(status, "nominatedNodeName"), SYMBOL_EMPTY,
                             &pod->nominated_node, error) &&
           field_read_time(decoder, field_get(status, "startTime"), NEVER, &pod->start_ns, error) &&
           manifest_read_claim_statuses(decoder, field_get(status, "resourceClaimStatuses"), pod,
                                        error) &&
           read_conditions(field_get(status, "conditions"), pod, error);
}

/* Admission has resolved these already, and the API server refuses to change them. */
static bool check_classes_kept(const struct pod_shape *old, const struct pod_shape *draft,
                               struct field manifest, struct error *error)
{
    return !old ||
           (old->priority_class == draft->priority_class &&
            old->runtime_class == draft->runtime_class) ||
           error_at(error, value_origin(manifest.change),
                    "a patch cannot change a pod's priorityClassName or runtimeClassName");
}

static bool read_pod(struct decoder *decoder, struct field manifest, void *object,
                     struct error *error)
{
    struct pod *pod = as_editable_pod(object);
    struct pod_shape draft = pod->shape ? *pod->shape : shape_draft(pod->meta.namespace);
    struct field metadata = field_get(manifest, "metadata");

    if (!manifest_read_shape(decoder, manifest, &draft, &pod->duration_ns, error) ||
        !check_classes_kept(pod->shape, &draft, manifest, error))
        return false;
    if (!pod->shape)
        pod->real_wait_ns = NEVER;
    if (field_get(field_get(manifest, "spec"), "containers").mention)
        pod->spec = NULL;
    pod_reshape(decoder->catalog, pod, &draft);
    return field_read_symbol(decoder, field_get(field_get(manifest, "spec"), "nodeName"),
                             SYMBOL_EMPTY, &pod->node, error) &&
           field_read_digest(field_get(metadata, "annotations"), &pod->annotations, error) &&
           field_read_time(decoder, field_get(metadata, "deletionTimestamp"), NEVER,
                           &pod->deletion_ns, error) &&
           read_status(decoder, field_get(manifest, "status"), pod, error);
}

DEFINE_DECODER(pod, pod, read_pod);
