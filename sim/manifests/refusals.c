#include "sim/manifests/refusals.h"

#include <string.h>

#include "core/api/workload.h"
#include "sim/manifests/pods/amounts.h"
#include "sim/manifests/pods/template_digest.h"

#define DIFFERS(a, b, member) (memcmp(&(a)->member, &(b)->member, sizeof(a)->member) != 0)
#define CHANGE "a change to "
#define IMMUTABLE(kind, path, usual)   \
    {                                  \
        kind, path, usual, CHANGE path \
    }

static const struct immutable_field {
    enum kind kind;
    const char *path;
    const char *usual; /* the default; without one, a field that is absent may still be set */
    const char *fault;
} immutable_fields[] = {
    IMMUTABLE(KIND_STATEFUL_SET, "spec.podManagementPolicy", "OrderedReady"),
    IMMUTABLE(KIND_STATEFUL_SET, "spec.serviceName", NULL),
    IMMUTABLE(KIND_JOB, "spec.completionMode", "NonIndexed"),
    IMMUTABLE(KIND_PRIORITY_CLASS, "value", "0"),
    IMMUTABLE(KIND_PRIORITY_CLASS, "preemptionPolicy", "PreemptLowerPriority"),
    IMMUTABLE(KIND_STORAGE_CLASS, "provisioner", NULL),
    IMMUTABLE(KIND_STORAGE_CLASS, "reclaimPolicy", "Delete"),
    IMMUTABLE(KIND_STORAGE_CLASS, "volumeBindingMode", "Immediate"),
    IMMUTABLE(KIND_CLAIM, "spec.storageClassName", NULL),
    IMMUTABLE(KIND_CLAIM, "spec.accessModes", NULL),
};

static bool asks_above_a_limit(const struct value *spec)
{
    for (const char *const *list = CONTAINER_LISTS; *list; list++) {
        FOR_EACH (container, value_items(value_get(spec, *list))) {
            FOR_EACH (limit, value_items(value_at(container, "resources.limits"))) {
                if (limit->type != VALUE_NULL &&
                    container_amount(container, BOUND_REQUEST, limit->key) >
                        container_amount(container, BOUND_LIMIT, limit->key))
                    return true;
            }
        }
    }
    return false;
}

static const char *workload_fault(const struct workload *workload)
{
    const struct update_policy *update = &workload->update;
    enum kind kind = workload->meta.kind;

    if (workload->template && value_at(workload->meta.manifest, "spec.selector") &&
        kind != KIND_JOB && !selector_matches(workload->selector, workload->template->labels))
        return "a selector that its template's labels do not match";
    if ((kind == KIND_DEPLOYMENT || kind == KIND_DAEMON_SET) &&
        update->strategy == UPDATE_ROLLING && !update->max_surge.value &&
        !update->max_unavailable.value)
        return "0 for both maxSurge and maxUnavailable";
    if (kind == KIND_DAEMON_SET && update->strategy == UPDATE_ROLLING && update->max_surge.value &&
        update->max_unavailable.value)
        return "a maxSurge without `maxUnavailable: 0`";
    return NULL;
}

const char *object_fault(const struct object *object)
{
    bool is_workload = kind_is_workload(object->kind);

    if (!object->manifest || (!is_workload && object->kind != KIND_POD))
        return NULL;
    if (asks_above_a_limit(is_workload ? as_workload(object)->pod_spec : pod_spec(as_pod(object))))
        return "a request above its container's limit";
    return is_workload ? workload_fault(as_workload(object)) : NULL;
}

static bool has_changed(const struct immutable_field *field, const struct value *current,
                        const struct value *next)
{
    const struct value usual = {.text = field->usual, .type = VALUE_STRING};
    const struct value *before = value_at(current, field->path);
    const struct value *after = value_at(next, field->path);

    if (!field->usual && (!before || !after))
        return false;
    return template_digest(before ? before : &usual) != template_digest(after ? after : &usual);
}

static bool claim_templates_differ(const struct value *current, const struct value *next)
{
    struct value old = value_items(value_at(current, "spec.volumeClaimTemplates"));
    struct value new = value_items(value_at(next, "spec.volumeClaimTemplates"));
    bool differ = old.count != new.count;

    for (size_t i = 0; i < old.count && !differ; i++) {
        for (const char *const *path = NAMES("metadata.name", "metadata.labels", "spec"); *path;
             path++)
            differ |= template_digest(value_at(&old.items[i], *path)) !=
                      template_digest(value_at(&new.items[i], *path));
    }
    return differ;
}

/* Lists are interned, so equal ones have equal bytes. */
static const char *pod_change(const struct pod_shape *old, const struct pod_shape *new)
{
    if (DIFFERS(old, new, requests))
        return CHANGE "the resources of its containers";
    if (DIFFERS(old, new, affinity) || DIFFERS(old, new, anti_affinity) ||
        DIFFERS(old, new, spread))
        return CHANGE "its pod affinity or spread";
    /* They may be narrowed while the pod is gated. */
    if (!old->gate_count && (DIFFERS(old, new, node_selector) || DIFFERS(old, new, node_affinity)))
        return CHANGE "its node selector or affinity";
    if (old->scheduler_name != new->scheduler_name)
        return CHANGE "its schedulerName";
    return DIFFERS(old, new, priority_class) ? CHANGE "its priority class" : NULL;
}

static const char *job_change(const struct workload *old, const struct workload *new)
{
    if (!old->job.indexed && !old->job.runs_a_queue && !new->job.runs_a_queue &&
        old->job.completions != new->job.completions)
        return CHANGE "spec.completions";
    if (!old->template || !new->template)
        return NULL;

    bool is_moved = DIFFERS(old->template, new->template, tolerations) ||
                    pod_change(old->template, new->template);

    return DIFFERS(old->template, new->template, images) || (is_moved && !old->job.suspended)
               ? CHANGE "its template"
               : NULL;
}

static const char *immutable_change(const struct object *current, const struct object *next)
{
    for (size_t i = 0; i < COUNT_OF(immutable_fields) && current->manifest; i++) {
        if (immutable_fields[i].kind == current->kind &&
            has_changed(&immutable_fields[i], current->manifest, next->manifest))
            return immutable_fields[i].fault;
    }
    if (current->kind == KIND_POD)
        return pod_change(as_pod(current)->shape, as_pod(next)->shape);
    if (current->kind == KIND_JOB)
        return job_change(as_workload(current), as_workload(next));
    if (!kind_is_workload(current->kind) || current->kind == KIND_REPLICATION_CONTROLLER ||
        !current->manifest)
        return NULL;
    if (value_at(current->manifest, "spec.selector") &&
        DIFFERS(as_workload(current), as_workload(next), selector))
        return CHANGE "its selector";
    if (claim_templates_differ(current->manifest, next->manifest))
        return CHANGE "spec.volumeClaimTemplates";
    return NULL;
}

const char *update_fault(const struct object *current, const struct object *next)
{
    const char *change = immutable_change(current, next);

    /* An object that was taken as written is not held to more than it was. */
    return change || object_fault(current) ? change : object_fault(next);
}
