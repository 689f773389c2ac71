/* The small kinds that pods refer to: namespaces, services, classes and groups. */
#ifndef SCHEDSIM_CORE_API_CLASSES_H
#define SCHEDSIM_CORE_API_CLASSES_H

#include "core/api/shape.h"

/* A Namespace, or an object of a custom kind. */
struct labelled_object {
    struct object meta;
    struct labels labels;
};

DEFINE_DOWNCASTS(labelled_object, kind == KIND_NAMESPACE || kind >= KIND_FIRST_CUSTOM)

struct service {
    struct object meta;
    struct labels selector; /* an empty one selects nothing */
};

DEFINE_DOWNCASTS(service, kind == KIND_SERVICE)

struct priority_class {
    struct object meta;
    int32_t value;
    bool global_default;
    bool never_preempts;
};

DEFINE_DOWNCASTS(priority_class, kind == KIND_PRIORITY_CLASS)

struct runtime_class {
    struct object meta;
    struct resources overhead;
    struct labels node_selector;
    struct tolerations tolerations;
};

DEFINE_DOWNCASTS(runtime_class, kind == KIND_RUNTIME_CLASS)

enum group_form { GROUP_IN_TREE, GROUP_SCHEDULER_PLUGINS, GROUP_VOLCANO };

struct pod_group {
    struct object meta;
    enum group_form form;
    int32_t min_count;  /* 0 under the basic policy */
    int64_t timeout_ns; /* scheduleTimeoutSeconds, or NEVER for the form's default */
    symbol priority_class;
    int32_t priority;
    bool has_priority; /* written, or resolved from a class */
    bool never_preempts;
    bool disrupted_together; /* disruptionMode all, or PodGroup */
    bool goes_with_members;  /* is deleted after its last pod, as if a Job owned it */
};

DEFINE_DOWNCASTS(pod_group, kind == KIND_POD_GROUP)

#endif
