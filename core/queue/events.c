#include "core/queue/events.h"

#include "core/base/text.h"

enum { UNASSIGNED_PODS = KIND_LIMIT };

/* By action bit. */
static const char *const action_names[ACTION_BITS] = {
    "Add",
    "Delete",
    "UpdateNodeAllocatable",
    "UpdateNodeLabel",
    "UpdateNodeTaint",
    "UpdateNodeCondition",
    "UpdateNodeAnnotation",
    "UpdatePodLabel",
    "UpdatePodScaleDown",
    "UpdatePodToleration",
    "UpdatePodSchedulingGatesEliminated",
    "Update",
    "UpdatePodGeneratedResourceClaim",
    "UpdateNodeDeclaredFeature",
};

static const char *const action_names_before_hints[ACTION_BITS] = {
    "Add",
    "Delete",
    "AllocatableChange",
    "LabelChange",
    "TaintChange",
    "ConditionChange",
    "AnnotationChange",
    "Update",
    "Update",
    "Update",
    "Update",
    "Update",
    "Update",
    "Update",
};

static bool is_before_hints(const struct event_labels *labels)
{
    return !labels->config->features.queue.labels_events_by_action;
}

void event_labels_init(struct event_labels *labels, struct catalog *catalog,
                       const struct scheduler_config *config)
{
    *labels = (struct event_labels){catalog, config};

    const char *const names[QUEUE_LABEL_COUNT] = {
        [LABEL_POD_ADD] = is_before_hints(labels) ? "PodAdd" : "UnschedulablePodAdd",
        [LABEL_POD_UPDATE] = is_before_hints(labels) ? "PodUpdate" : "UnschedulablePodUpdate",
        [LABEL_ATTEMPT_FAILURE] = "ScheduleAttemptFailure",
        [LABEL_BACKOFF_COMPLETE] = "BackoffComplete",
        [LABEL_POP_FROM_BACKOFF] = "PopFromBackoffQ",
        [LABEL_FORCE_ACTIVATE] = "ForceActivate",
        [LABEL_TIMEOUT] = "UnschedulableTimeout",
        [LABEL_GROUP_ATTEMPT] = "PodGroupAttempt",
    };

    for (size_t i = 0; i < QUEUE_LABEL_COUNT; i++)
        labels->of_queue[i] = symbol_intern(catalog, names[i]);
}

static const char *resource_name(const struct event_labels *labels, size_t row)
{
    bool old = is_before_hints(labels);

    if (row == UNASSIGNED_PODS)
        return old ? "Pod" : "UnschedulablePod";
    if (row >= KIND_FIRST_CUSTOM)
        return labels->config->custom_kinds.items[row - KIND_FIRST_CUSTOM];

    const struct kind_descriptor *kind = kind_descriptor((enum kind)row);
    const char *name = old ? kind->event_name_before_hints : kind->event_name;

    return name ? name : kind->name;
}

static symbol label_of(struct event_labels *labels, size_t row, enum action action)
{
    int bit = __builtin_ctz(action);
    symbol *label = &labels->of_kind[row][bit];

    if (!*label) {
        struct text name = {0};

        text_append(&name, resource_name(labels, row));
        text_append(&name,
                    (is_before_hints(labels) ? action_names_before_hints : action_names)[bit]);
        *label = symbol_intern(labels->catalog, text_string(&name));
        text_free(&name);
    }
    return *label;
}

symbol event_label(struct event_labels *labels, enum kind kind, enum action action)
{
    bool is_of_waiter = action & (ACTION_POD_TOLERATION | ACTION_POD_GATES_ELIMINATED);

    return label_of(labels, is_of_waiter ? (size_t)UNASSIGNED_PODS : kind, action);
}

struct splitter {
    struct event_labels *labels;
    struct event_list *events;
    struct cluster_event model;
    size_t row;
};

static void add_if(const struct splitter *splitter, bool changed, enum action action)
{
    struct labelled_event *added = &splitter->events->items[splitter->events->count];

    if (!changed)
        return;
    *added =
        (struct labelled_event){splitter->model, label_of(splitter->labels, splitter->row, action)};
    added->event.action = action;
    splitter->events->count++;
}

static void split_node_update(const struct splitter *splitter, const struct node *old,
                              const struct node *new)
{
    bool resized = old->pod_limit != new->pod_limit ||
                   resources_exceed(&old->allocatable, &new->allocatable) ||
                   resources_exceed(&new->allocatable, &old->allocatable);

    add_if(splitter, old->unschedulable && !new->unschedulable, ACTION_NODE_TAINT);
    if (splitter->events->count && is_before_hints(splitter->labels))
        splitter->events->items[0].label =
            symbol_intern(splitter->labels->catalog, "NodeSpecUnschedulableChange");
    add_if(splitter, resized, ACTION_NODE_ALLOCATABLE);
    add_if(splitter, !SLICES_EQUAL(old->labels, new->labels), ACTION_NODE_LABEL);
    add_if(splitter, !SLICES_EQUAL(old->taints, new->taints), ACTION_NODE_TAINT);
    add_if(splitter, !SLICES_EQUAL(old->conditions, new->conditions), ACTION_NODE_CONDITION);
    add_if(splitter, old->annotations != new->annotations, ACTION_NODE_ANNOTATION);
    add_if(splitter, old->declared_features != new->declared_features,
           ACTION_NODE_DECLARED_FEATURE);
}

static void split_pod_update(const struct splitter *splitter, const struct pod *old_pod,
                             const struct pod *new_pod)
{
    const struct pod_shape *old = old_pod->shape;
    const struct pod_shape *new = new_pod->shape;

    if (old != new) {
        bool shrank = resources_exceed(&old->requests, &new->requests) ||
                      old->gpu_share_milli > new->gpu_share_milli;

        add_if(splitter, !SLICES_EQUAL(old->labels, new->labels), ACTION_POD_LABEL);
        add_if(splitter, shrank, ACTION_POD_SCALE_DOWN);
        add_if(splitter, old->gate_count && !new->gate_count, ACTION_POD_GATES_ELIMINATED);
        add_if(splitter, old->tolerations.count != new->tolerations.count, ACTION_POD_TOLERATION);
    }
    add_if(splitter, !splitter->events->count, ACTION_OTHER_UPDATE);
    add_if(splitter, old_pod->generated_claims != new_pod->generated_claims,
           ACTION_POD_GENERATED_CLAIM);
}

void events_of_change(struct event_labels *labels, const void *old, const void *new,
                      struct event_list *events)
{
    const struct object *object = latest_version(old, new);
    struct splitter splitter = {labels,
                                events,
                                {.resource = object->kind, .old_object = old, .new_object = new},
                                object->kind};

    if (object->kind == KIND_POD && !pod_is_assigned(as_pod(object)))
        splitter.row = UNASSIGNED_PODS;
    events->count = 0;
    if (!old || !new)
        add_if(&splitter, true, old ? ACTION_DELETE : ACTION_ADD);
    else if (object->kind == KIND_NODE)
        split_node_update(&splitter, old, new);
    else if (object->kind == KIND_POD)
        split_pod_update(&splitter, as_pod(old), as_pod(new));
    else
        add_if(&splitter, true, ACTION_OTHER_UPDATE);
}

struct labelled_event event_of_room_freed(struct event_labels *labels, const struct pod *pod)
{
    return (struct labelled_event){{KIND_POD, ACTION_DELETE, .old_pod = pod},
                                   label_of(labels, KIND_POD, ACTION_DELETE)};
}

bool pod_spec_or_metadata_changed(const struct pod *old, const struct pod *new)
{
    return old->shape != new->shape || old->annotations != new->annotations ||
           old->generated_claims != new->generated_claims || old->deletion_ns != new->deletion_ns ||
           old->meta.generation != new->meta.generation;
}

bool change_is_only_status_of_waiter(const void *old, const void *new)
{
    return old && new != NULL && ((const struct object *)new)->kind == KIND_POD &&
           !pod_is_assigned(new) && !pod_is_terminal(new) &&
           !pod_spec_or_metadata_changed(old, new);
}
