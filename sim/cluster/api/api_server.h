/*
 * The API server: the true state of the cluster. Every call takes effect at once; a caller that
 * models latency or a rate limit spends it first.
 *
 * A pointer to an object lasts until the next change to that object; retain it to keep it longer.
 * To change an object, clone it, edit the clone and pass that to `api_update`.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_API_API_SERVER_H
#define SCHEDSIM_SIM_CLUSTER_API_API_SERVER_H

#include "core/api/store.h"
#include "core/framework/client.h"
#include "sim/cluster/admission/barrier.h"
#include "sim/cluster/world.h"

/* The custom kinds share one bit. */
#define KIND_BIT(kind) (UINT64_C(1) << MIN(kind, KIND_FIRST_CUSTOM))
_Static_assert(KIND_FIRST_CUSTOM < 64, "a mask has a bit for each kind");
#define ALL_KINDS UINT64_MAX
/* For a deletion or an eviction that names no grace period. */
#define OWN_GRACE INT64_C(-1)

/* A pod through all of its versions, with room for the parts that follow every pod. */
struct pod_entry {
    const struct pod *pod; /* the current version */
    struct store_entry *stored;
    struct list_link on_node;
    struct hold *hold;      /* that keeps a gate on it, or NULL */
    bool has_job_finalizer; /* the Job controller may set it, as a subscriber too */
    bool removal_is_due;    /* only a finalizer keeps it */
    struct {
        struct kubelets *kubelets;
        struct timer timer;
        int64_t ready_ns;      /* when it is to become Ready, or NEVER */
        int64_t exit_ns;       /* when it obeys a deletion within its grace, or NEVER */
        symbol awaited_volume; /* attached to another node; or SYMBOL_EMPTY */
    } kubelet;
    struct {
        struct family *family; /* NULL without an owner */
        struct list_link link;
        struct list_link active;
        struct list_link maturing;
        int64_t available_ns; /* when it will have been Ready for long enough, while maturing */
        int64_t unready_ns;   /* when a Job's pod stopped being Ready, or 0 */
        uint64_t revision;    /* of the template that it was made from */
        int32_t ordinal;      /* in a StatefulSet or an indexed Job; negative without one */
        symbol target;        /* the node that a DaemonSet meant it for */
        bool available;
        bool dismissed; /* by its own controller */
    } owned;
};

struct change {
    union { /* NULL for a creation */
        const void *old_object;
        const struct pod *old_pod;
        const struct node *old_node;
    };
    union { /* NULL for a removal */
        const void *new_object;
        const struct pod *new_pod;
        const struct node *new_node;
    };
    enum kind kind;
    bool loaded;             /* it was there before the run */
    struct pod_entry *entry; /* of a pod; it is freed after its removal */
};

/*
 * Called at the instant of each change, in order of subscription. It may read, but must not write:
 * to answer a change, set a timer.
 */
typedef void subscriber_fn(void *context, const struct change *change);

struct api_server *api_server_create(struct world *world, struct error *error);
void api_server_destroy(struct api_server *api);
/* `kinds` is a mask of KIND_BIT. A subscription lasts for the run. */
void api_subscribe(struct api_server *api, uint64_t kinds, subscriber_fn *notify, void *context);
/* Edits the version in which a pod gets its node, to spare a version for the kubelet's answer. */
typedef void placement_fn(void *context, struct pod *pod, bool loaded);
void api_on_placement(struct api_server *api, placement_fn *edit, void *context);
/* Edits an object that admission has taken, before it is stored: Kueue's webhook. */
typedef void creation_fn(void *context, struct object *object, bool loaded);
void api_on_creation(struct api_server *api, creation_fn *edit, void *context);
/* Warns of what-if settings that met nothing, when the run ends. */
void api_server_finish(struct api_server *api);
/* The calls of the scheduler. */
struct api_client api_scheduler_client(struct api_server *api);

/* Reading. */

const struct store *api_store(const struct api_server *api);
/* What admission holds or has refused; see admission/holds.h. */
struct holds *api_holds(const struct api_server *api);
const void *api_get(const struct api_server *api, enum kind kind, symbol namespace,
                    const char *name);
const struct node *api_node(const struct api_server *api, symbol name);
bool api_has_limit_range(const struct api_server *api, symbol namespace);
/* The current version of the object with this one's name and UID; NULL if that is gone. */
const void *api_current(const struct api_server *api, const void *object);
/* The entry of the pod with this one's name and UID, or NULL. */
struct pod_entry *api_pod_entry(const struct api_server *api, const struct pod *pod);
/* The pods bound to a node, which need not exist, in order of binding; see `pod_on_node_at`. */
struct list api_pods_on_node(const struct api_server *api, symbol node);

/* The entry at a link of the store's list of pods. */
static inline struct pod_entry *pod_entry_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct store_entry, link)->attachment;
}

static inline struct pod_entry *pod_entry_on_node_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct pod_entry, on_node);
}

static inline const struct pod *pod_on_node_at(const struct list_link *link)
{
    return pod_entry_on_node_at(link)->pod;
}

/* Writing. Each call that is given an editable object takes over the caller's reference. */

/*
 * Admits a new object and gives it a UID; with kubelets, a pod's status is reset. HTTP_CREATED,
 * HTTP_CONFLICT if the name is taken, or HTTP_FORBIDDEN if admission refuses it, which is recorded.
 */
enum http_status api_create(struct api_server *api, void *object);
/* The same for a caller who tries again: after a refusal it keeps the object, and records a hold.
 */
enum http_status api_try_create(struct api_server *api, void *object, struct barrier *barrier);
/*
 * Completes an editable object as admission would, and stores nothing; the caller keeps it. Returns
 * how many like it would be taken, one after another. Unless that is UNLIMITED, `barrier` tells
 * what ends it. A pod that is made from a template needs its `spec`.
 */
int64_t api_dry_run(struct api_server *api, void *object, struct barrier *barrier);
/* Gives a pod its defaults, priority and overhead, whether or not admission would take it. */
void api_complete_pod(struct api_server *api, struct pod *pod);
/* As `api_create`, for an object that was there before the run: its status stays as written. */
enum http_status api_load(struct api_server *api, void *object);
/* Shows admission a shape that is to come, whose written priority may stand for a missing class. */
void api_preview(struct api_server *api, const struct pod_shape *shape);
/* Creates the namespace if there is none, as any object in it would. */
void api_imply_namespace(struct api_server *api, symbol name, bool loaded);
/* Replaces the object of this one's name, keeping its UID. HTTP_OK or HTTP_NOT_FOUND. */
enum http_status api_update(struct api_server *api, void *object);
/* Replaces an object of time 0 before the run, as if the input had said so. */
void api_amend(struct api_server *api, void *object);
/* As `api_update`, for a pod whose entry is at hand. */
void api_update_pod(struct api_server *api, struct pod_entry *entry, struct pod *next);
/*
 * Deletes the object with this one's name: HTTP_OK, HTTP_NOT_FOUND, or HTTP_CONFLICT if that has
 * another UID. A pod that runs on a node is only marked, until its kubelet removes it or a later
 * call gives a grace of 0; a later call can shorten the grace, and never lengthens it.
 */
enum http_status api_delete(struct api_server *api, const void *object, int64_t grace_ns);
/* Sets the DisruptionTarget condition, and then deletes the pod in the same way. */
enum http_status api_disrupt(struct api_server *api, const struct pod *pod, enum disruption reason,
                             int64_t grace_ns);
/* Gives a pod a terminal phase, and then removes it. */
void api_finish_pod(struct api_server *api, struct pod_entry *entry, enum pod_phase phase);

/* Removes a pod at once. One with a finalizer ends, and stays until that is removed. */
void api_remove_pod(struct api_server *api, struct pod_entry *entry);
/* The entry may be gone afterwards. */
void api_remove_job_finalizer(struct api_server *api, struct pod_entry *entry);

struct eviction_request {
    symbol namespace;
    const char *name;
    uint64_t uid;     /* a precondition, or 0 */
    int64_t grace_ns; /* or OWN_GRACE */
};

struct eviction_response {
    enum http_status status;
    uint64_t uid;                /* of the pod that has the name, or 0 */
    const struct budget *budget; /* the one that refused (the first of several), or NULL */
    int64_t retry_after_ns;      /* the Retry-After header, or 0 */
    int64_t held_ns;             /* how long the server's own retries keep the caller waiting */
};

struct budget_list {
    VECTOR_OF(const struct budget *);
};

/* The budgets that select a pod. The caller frees the list. */
struct budget_list api_budgets_of(struct api_server *api, const struct pod *pod);

/* One call of the Eviction API. It emits the RECORD_EVICTION. */
struct eviction_response api_evict(struct api_server *api, const struct eviction_request *request);

/* For a placed pod that has long been idle: starts to fetch the memory that a change will touch. */
void api_prefetch_pod(const struct api_server *api, const struct pod_entry *entry);

#endif
