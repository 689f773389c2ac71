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
 * The callbacks from `pre_enqueue` to `normalize_score` also serve dry runs and the audit's probes:
 * they may be called any number of times, and must change nothing but the cycle's state.
 *
 * Later releases only add to this header, so a plugin that was built against it keeps loading.
 */
#ifndef SCHEDSIM_PLUGIN_H
#define SCHEDSIM_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCHEDSIM_PLUGIN_VERSION 2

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

/* Upstream's status codes. Give one its reason with `schedsim_refuse`. */
enum schedsim_verdict {
    SCHEDSIM_PASS,
    SCHEDSIM_UNSCHEDULABLE,
    SCHEDSIM_UNRESOLVABLE, /* and preemption cannot help */
    SCHEDSIM_ERROR,        /* ends the attempt; the pod is tried again after its backoff */
    /* As UNRESOLVABLE, but the plugin's hint then wakes the pod without backoff. */
    SCHEDSIM_PENDING,       /* from `filter`, `reserve` and `permit` */
    SCHEDSIM_WAIT,          /* from `permit` */
    SCHEDSIM_NOT_CONCERNED, /* upstream's Skip: from `pre_filter` and `pre_score` */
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
    const char *reason; /* of a refusal that gives none: "node(s) were ..." */
    /* Runs if no node is feasible and no earlier PostFilter, such as DefaultPreemption, helped. */
    void (*post_filter)(schedsim *run, const schedsim_object *pod);
    /* From 0 to 100, unless there is a `normalize_score`. */
    int (*score)(schedsim *run, const schedsim_object *pod, const schedsim_object *node);
    int weight;
    void (*post_bind)(schedsim *run, const schedsim_object *pod);

    /* Since version 2. */
    const char *const *cluster_kinds; /* custom kinds without namespaces; ends with NULL */
    const char *const *args;          /* the keys that its pluginConfig may have; ends with NULL */
    /* Checks `schedsim_args`, once for each profile. A refusal stops the run as bad input. */
    enum schedsim_verdict (*configure)(schedsim *run);

    /* After SCHEDSIM_UNSCHEDULABLE, preemption still asks `filter` whether victims would help. */
    enum schedsim_verdict (*pre_filter)(schedsim *run, const schedsim_object *pod);
    /*
     * AddPod (`delta` 1) and RemovePod (-1): a dry run has put `other` on the node or taken it off,
     * so mend the cycle's state. Each call is reversed later. Only for a plugin with a `filter`.
     */
    void (*try_pod)(schedsim *run, const schedsim_object *pod, const schedsim_object *other,
                    const schedsim_object *node, int delta);
    enum schedsim_verdict (*pre_score)(schedsim *run, const schedsim_object *pod);
    /* Brings scores[i], that of nodes[i], into 0 to 100. One that is not fails the attempt. */
    void (*normalize_score)(schedsim *run, const schedsim_object *pod,
                            const schedsim_object *const *nodes, int64_t *scores, size_t count);

    /* From here on the pod is on `schedsim_pod_node`. */
    enum schedsim_verdict (*reserve)(schedsim *run, const schedsim_object *pod);
    /* The pod has lost its node before it was bound, perhaps before `reserve` was reached. */
    void (*unreserve)(schedsim *run, const schedsim_object *pod);
    /* SCHEDSIM_WAIT holds the pod for `*timeout_ns`, 15 minutes at most, and then rejects it. */
    enum schedsim_verdict (*permit)(schedsim *run, const schedsim_object *pod, int64_t *timeout_ns);
    /*
     * Before `reserve`, for a pod that shares a GPU and is in no gang: the card of the node to put
     * it on, which its share is not yet taken from. One without room leaves the choice to schedsim.
     */
    size_t (*choose_card)(schedsim *run, const schedsim_object *pod, const schedsim_object *node);
};

extern const struct schedsim_plugin schedsim_plugin;

/* What `create` returned. */
void *schedsim_state(schedsim *run);
int64_t schedsim_now_ns(schedsim *run);

/* The plugin's `args` in the profile of the pod in hand, to read fields from; or NULL. */
const schedsim_object *schedsim_args(schedsim *run);

/*
 * Returns `code`, and gives it a reason as printf would. An attempt tells 23 reasons of `filter`
 * apart, and further ones read as `reason`. A callback that returns no verdict may still fail the
 * attempt with SCHEDSIM_ERROR, if it is `score` or `normalize_score`.
 */
enum schedsim_verdict schedsim_refuse(schedsim *run, enum schedsim_verdict code, const char *format,
                                      ...) __attribute__((format(printf, 3, 4)));

/*
 * In `pre_filter` and `pre_score` only: `size` zeroed bytes, in place of any earlier ones, that
 * last until the pod's attempt has failed or it is bound. NULL if it is called elsewhere.
 */
void *schedsim_new_cycle_state(schedsim *run, size_t size);
/* Those of the pod in hand, or NULL. */
void *schedsim_cycle_state(schedsim *run);

/* Any object. A label or field that is absent gives NULL. */
const char *schedsim_name(schedsim *run, const schedsim_object *object);
const char *schedsim_namespace(schedsim *run, const schedsim_object *object);
const char *schedsim_label(schedsim *run, const schedsim_object *object, const char *key);
const char *schedsim_annotation(schedsim *run, const schedsim_object *object, const char *key);
/* The status of the condition of this type, such as "True". */
const char *schedsim_condition(schedsim *run, const schedsim_object *object, const char *type);
int64_t schedsim_created_ns(schedsim *run, const schedsim_object *object);
/*
 * The text of a scalar in the manifest, at a path such as "spec.containers.0.image". A pod that a
 * controller or generator made has its template's fields. What the run changes or defaults in pods
 * and nodes is current, but for timestamps and a pod's requests, which have functions here. The
 * objects of a trace have only such fields.
 */
const char *schedsim_field(schedsim *run, const schedsim_object *object, const char *path);
/*
 * An item of the list or map at a path such as "spec.taints", to read fields from; NULL past the
 * last. Its name is its key in a map, and the field "" is its own text.
 */
const schedsim_object *schedsim_item(schedsim *run, const schedsim_object *object, const char *path,
                                     size_t index);
/* An object of any kind but Pod, or NULL. `space` is ignored for a kind without namespaces. */
const schedsim_object *schedsim_find(schedsim *run, const char *kind, const char *space,
                                     const char *name);

/* Pods and nodes. Amounts are in millicores for "cpu", and otherwise in whole units. */
/* Reads a quantity such as "500m" or "2Gi" as an amount. False for NULL or any other text. */
bool schedsim_read_amount(const char *quantity, const char *resource, int64_t *amount);
int32_t schedsim_pod_priority(schedsim *run, const schedsim_object *pod);
int64_t schedsim_pod_request(schedsim *run, const schedsim_object *pod, const char *resource);
bool schedsim_pod_is_terminating(schedsim *run, const schedsim_object *pod);
/* status.startTime, or INT64_MAX if the pod has not started. */
int64_t schedsim_pod_start_ns(schedsim *run, const schedsim_object *pod);
/* The node that the pod is on, or else is nominated to; or NULL. */
const schedsim_object *schedsim_pod_node(schedsim *run, const schedsim_object *pod);
int64_t schedsim_node_allocatable(schedsim *run, const schedsim_object *node, const char *resource);
int64_t schedsim_node_requested(schedsim *run, const schedsim_object *node, const char *resource);

/* GPUs, in thousandths of a card. Whole cards are the resource "nvidia.com/gpu". */
int64_t schedsim_pod_gpu_share(schedsim *run, const schedsim_object *pod);
/* The card that a placed pod shares, or SIZE_MAX. */
size_t schedsim_pod_card(schedsim *run, const schedsim_object *pod);
/* What is free on a card, counting from 0; -1 past the last. */
int64_t schedsim_card_free(schedsim *run, const schedsim_object *node, size_t card);

/* Each counts from 0, and gives NULL past the last. */
const schedsim_object *schedsim_node_at(schedsim *run, size_t index);
const schedsim_object *schedsim_pod_on(schedsim *run, const schedsim_object *node, size_t index);
/* The objects of any kind but Pod. Index 0 takes a new list. */
const schedsim_object *schedsim_object_at(schedsim *run, const char *kind, size_t index);
/* The pods that are not on a node, in order of creation. Index 0 takes a new list. */
const schedsim_object *schedsim_waiting_pod_at(schedsim *run, size_t index);

/*
 * In `post_filter` only: nominates the pod to the node, and hands the victims to the executor that
 * DefaultPreemption uses. Returns false if it is called elsewhere, or a victim is on no node.
 */
bool schedsim_preempt(schedsim *run, const schedsim_object *node,
                      const schedsim_object *const *victims, size_t count);
/*
 * In `post_filter` only: whether the pod would pass every filter on the node without these pods of
 * that node. It changes the order of `schedsim_pod_on`.
 */
bool schedsim_fits_without(schedsim *run, const schedsim_object *node,
                           const schedsim_object *const *victims, size_t count);
/* IsPodRunningPreemption. */
bool schedsim_is_preempting(schedsim *run, const schedsim_object *pod);

/* These act in `post_filter`, `reserve`, `unreserve`, `permit` and `post_bind` only. */

/* Moves a waiting pod to the active queue. */
bool schedsim_activate(schedsim *run, const schedsim_object *pod);
/* Ends this plugin's wait at Permit for the pod. False if there is none. */
bool schedsim_allow(schedsim *run, const schedsim_object *pod);
/* Takes its node from a pod that waits at Permit. False if it does not. */
bool schedsim_reject(schedsim *run, const schedsim_object *pod, const char *reason);

#endif
