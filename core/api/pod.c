#include "core/api/pod.h"

struct pod *pod_new(const char *name, const struct pod_shape *shape)
{
    struct pod *pod = object_new(KIND_POD, sizeof *pod, shape->namespace, name);

    pod->shape = shape;
    pod->start_ns = NEVER;
    pod->deletion_ns = NEVER;
    pod->duration_ns = NEVER;
    pod->real_wait_ns = NEVER;
    return pod;
}

void pod_reshape(struct catalog *catalog, struct pod *pod, const struct pod_shape *draft)
{
    const struct pod_shape *old = pod->shape;

    pod->shape = shape_intern(catalog, draft);
    shape_release(old);
}

void pod_reset_status(struct pod *pod)
{
    pod->nominated_node = SYMBOL_EMPTY;
    pod->phase = POD_PENDING;
    pod->disruption = DISRUPTION_NONE;
    pod->start_ns = NEVER;
    pod->deletion_ns = NEVER;
    pod->failure = 0;
    pod->ready = false;
}

struct pod *pod_successor(const struct pod *pod, const char *name, const struct value *spec)
{
    struct pod *successor = pod_new(name, shape_retain(pod->shape));

    successor->duration_ns = pod->duration_ns;
    successor->spec = spec;
    successor->annotations = pod->annotations;
    successor->template = pod->template ? pod->template : pod->meta.manifest;
    return successor;
}

void pod_count_references(const void *object, int change)
{
    shape_count_reference(as_pod(object)->shape, change);
}
