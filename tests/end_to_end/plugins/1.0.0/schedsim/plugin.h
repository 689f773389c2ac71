/*
 * The interface of a loaded plugin: one C file that defines `schedsim_plugin`.
 *
 *     cc -shared -fPIC $(pkg-config --cflags schedsim) mine.c -o mine.so
 *     schedsim run scenario.yaml --plugin ./mine.so
 *
 * Objects are opaque, and show the scheduler's view of the cluster. They, and the strings read from
 * them, last until the callback returns. Runs share a process across threads, so keep state in
 * what `create` returns, never in a global.
 *
 * `pre_enqueue`, `filter` and `score` also serve dry runs and the audit's probes: they may be
 * called any number of times, and must change nothing.
 *
 * Later releases only add to this header, so a plugin that was built against it keeps loading.
 */
#ifndef SCHEDSIM_PLUGIN_H
#define SCHEDSIM_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCHEDSIM_PLUGIN_VERSION 1

typedef struct schedsim schedsim;               /* one plugin in one run */
typedef struct schedsim_object schedsim_object; /* a pod, a node or an object of another kind */

/* A set of actions is a mask of these. */
enum schedsim_action {
    SCHEDSIM_ADD = 1 << 0,
    SCHEDSIM_DELETE = 1 << 1,
    SCHEDSIM_UPDATE_NODE_ALLOCATABLE = 1 << 2,
    SCHEDSIM_UPDATE_NODE_LABEL = 1 << 3,
    SCHEDSIM_UPDATE_NODE_TAINT = 1 << 4,
    SCHEDSIM_UPDATE_NODE_CONDITION = 1 << 5,
    SCHEDSIM_UPDATE_NODE_ANNOTATION = 1 << 6,
    SCHEDSIM_UPDATE_POD_LABEL = 1 << 7,
    SCHEDSIM_UPDATE_POD_SCALE_DOWN = 1 << 8,
    SCHEDSIM_UPDATE_POD_TOLERATION = 1 << 9,
    SCHEDSIM_UPDATE_POD_GATES_ELIMINATED = 1 << 10,
    SCHEDSIM_UPDATE = (1 << 12) - (1 << 2), /* any update */
};

enum schedsim_verdict {
    SCHEDSIM_PASS,
    SCHEDSIM_UNSCHEDULABLE,
    SCHEDSIM_UNRESOLVABLE, /* and preemption cannot help */
};

enum schedsim_hint { SCHEDSIM_SKIP, SCHEDSIM_QUEUE };

/* An event that may help a pod which the plugin rejected. */
struct schedsim_event {
    const char *kind; /* "Pod", "Node", another built-in kind, or a custom one */
    unsigned actions;
    /*
     * `before` is NULL for an addition and `after` for a deletion. Without a hint, all are queued.
     */
    enum schedsim_hint (*hint)(schedsim *run, const schedsim_object *waiting,
                               const schedsim_object *before, const schedsim_object *after);
    /* If not NULL: a built-in plugin whose hint for these actions this one replaces. */
    const char *replaces;
};

/* All but `version` and `name` may be left out. The plugin is on in every profile by default. */
struct schedsim_plugin {
    int version; /* SCHEDSIM_PLUGIN_VERSION */
    const char *name;
    const char *const *kinds;            /* custom, namespaced kinds; ends with NULL */
    const struct schedsim_event *events; /* ends with a zeroed one */

    void *(*create)(void);
    void (*destroy)(void *state);

    bool (*pre_enqueue)(schedsim *run, const schedsim_object *pod);
    enum schedsim_verdict (*filter)(schedsim *run, const schedsim_object *pod,
                                    const schedsim_object *node);
    const char *reason; /* for the FailedScheduling message: "node(s) were ..." */
    /* Runs if no node is feasible and no earlier PostFilter, such as DefaultPreemption, helped. */
    void (*post_filter)(schedsim *run, const schedsim_object *pod);
    /* From 0 to 100. */
    int (*score)(schedsim *run, const schedsim_object *pod, const schedsim_object *node);
    int weight;
    void (*post_bind)(schedsim *run, const schedsim_object *pod);
};

extern const struct schedsim_plugin schedsim_plugin;

/* What `create` returned. */
void *schedsim_state(schedsim *run);
int64_t schedsim_now_ns(schedsim *run);

/* Any object. A label or field that is absent gives NULL. */
const char *schedsim_name(schedsim *run, const schedsim_object *object);
const char *schedsim_namespace(schedsim *run, const schedsim_object *object);
/* Of a pod, node, namespace or custom object. */
const char *schedsim_label(schedsim *run, const schedsim_object *object, const char *key);
/* The text of a scalar in a custom object's manifest, at a path such as "spec.limit". */
const char *schedsim_field(schedsim *run, const schedsim_object *object, const char *path);
/* An object of any kind but Pod, or NULL. `space` is ignored for a kind without namespaces. */
const schedsim_object *schedsim_find(schedsim *run, const char *kind, const char *space,
                                     const char *name);

/* Pods and nodes. Amounts are in millicores for "cpu", and otherwise in whole units. */
int32_t schedsim_pod_priority(schedsim *run, const schedsim_object *pod);
int64_t schedsim_pod_request(schedsim *run, const schedsim_object *pod, const char *resource);
bool schedsim_pod_is_terminating(schedsim *run, const schedsim_object *pod);
/* The node that the pod is on, or else is nominated to; or NULL. */
const schedsim_object *schedsim_pod_node(schedsim *run, const schedsim_object *pod);
int64_t schedsim_node_allocatable(schedsim *run, const schedsim_object *node, const char *resource);
int64_t schedsim_node_requested(schedsim *run, const schedsim_object *node, const char *resource);

/* Each counts from 0, and gives NULL past the last. */
const schedsim_object *schedsim_node_at(schedsim *run, size_t index);
const schedsim_object *schedsim_pod_on(schedsim *run, const schedsim_object *node, size_t index);
/* The pods that are not on a node, in order of creation. Index 0 takes a new list. */
const schedsim_object *schedsim_waiting_pod_at(schedsim *run, size_t index);

/*
 * In `post_filter` only: nominates the pod to the node, and hands the victims to the executor that
 * DefaultPreemption uses. Returns false if it is called elsewhere, or a victim is on no node.
 */
bool schedsim_preempt(schedsim *run, const schedsim_object *node,
                      const schedsim_object *const *victims, size_t count);
/* IsPodRunningPreemption. */
bool schedsim_is_preempting(schedsim *run, const schedsim_object *pod);
/* In `post_filter` and `post_bind` only: moves a waiting pod to the active queue. */
bool schedsim_activate(schedsim *run, const schedsim_object *pod);

#endif
