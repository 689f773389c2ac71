#include "core/api/object.h"

#include <assert.h>
#include <string.h>

#include "core/api/pod.h"
#include "core/api/workload.h"

static const struct {
    const char *name;
    bool namespaced;
} kinds[KIND_FIRST_CUSTOM] = {
    [KIND_NODE] = {"Node", false},
    [KIND_POD] = {"Pod", true},
    [KIND_SERVICE] = {"Service", true},
    [KIND_NAMESPACE] = {"Namespace", false},
    [KIND_PRIORITY_CLASS] = {"PriorityClass", false},
    [KIND_RUNTIME_CLASS] = {"RuntimeClass", false},
    [KIND_BUDGET] = {"PodDisruptionBudget", true},
    [KIND_POD_GROUP] = {"PodGroup", true},
    [KIND_DEPLOYMENT] = {"Deployment", true},
    [KIND_REPLICA_SET] = {"ReplicaSet", true},
    [KIND_REPLICATION_CONTROLLER] = {"ReplicationController", true},
    [KIND_STATEFUL_SET] = {"StatefulSet", true},
    [KIND_DAEMON_SET] = {"DaemonSet", true},
    [KIND_JOB] = {"Job", true},
    [KIND_VOLUME] = {"PersistentVolume", false},
    [KIND_CLAIM] = {"PersistentVolumeClaim", true},
    [KIND_STORAGE_CLASS] = {"StorageClass", false},
    [KIND_CSI_NODE] = {"CSINode", false},
};

const char *kind_name(enum kind kind)
{
    assert(kind < KIND_FIRST_CUSTOM);
    return kinds[kind].name;
}

bool kind_from_name(const char *name, enum kind *kind)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(kinds[i].name, name) == 0) {
            *kind = (enum kind)i;
            return true;
        }
    }
    return false;
}

bool kind_is_namespaced(enum kind kind)
{
    return kind >= KIND_FIRST_CUSTOM || kinds[kind].namespaced;
}

/* The one counted reference that an object can hold. */
static const struct pod_shape *shape_held_by(const struct object *object)
{
    if (object->kind == KIND_POD)
        return as_pod(object)->shape;
    return kind_is_workload(object->kind) ? as_workload(object)->template : NULL;
}

/* Copies the structure from `model`, or zeroes it if there is none. */
static struct object *allocate(const void *model, size_t size, const char *name)
{
    size_t name_size = strlen(name) + 1;
    struct object *object = memory_alloc(size + name_size);

    if (model)
        memcpy(object, model, size);
    else
        memset(object, 0, size);
    object->references = 1;
    object->size = (uint32_t)size;
    object->name = memcpy((char *)object + size, name, name_size);
    return object;
}

void *object_new(enum kind kind, size_t size, symbol namespace, const char *name)
{
    struct object *object = allocate(NULL, size, name);

    object->kind = kind;
    object->namespace = namespace;
    return object;
}

void *object_clone_as(const void *object, const char *name)
{
    shape_retain(shape_held_by(object));
    return allocate(object, ((const struct object *)object)->size, name);
}

void *object_clone(const void *object)
{
    return object_clone_as(object, ((const struct object *)object)->name);
}

void object_release(const void *object)
{
    struct object *released = (struct object *)object;

    if (!released || --released->references)
        return;
    shape_release(shape_held_by(released));
    free(released);
}
