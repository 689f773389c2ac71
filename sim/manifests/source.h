/* Every input is a source: timed operations on the cluster, pulled one at a time. */
#ifndef SCHEDSIM_SIM_MANIFESTS_SOURCE_H
#define SCHEDSIM_SIM_MANIFESTS_SOURCE_H

#include "core/api/labels.h"
#include "core/api/object.h"
#include "core/base/notes.h"
#include "sim/values/value.h"

/* What turning input into objects needs. Each run has its own. */
struct decoder {
    struct catalog *catalog;
    struct notes *notes;
    struct arena arena; /* for merged manifests; lasts as long as the run */
    int64_t epoch_ns;   /* the Unix time that timestamps take as time 0; NEVER until it is known */
    uint64_t generated_names; /* how many objects have been named from their generateName */
};

enum operation_type {
    OPERATION_LOAD,   /* part of the cluster at time 0: taken as written, status included */
    OPERATION_CREATE, /* status is reset, as the API server does */
    OPERATION_UPDATE, /* a recorded later version; a pod keeps its simulated node and status */
    OPERATION_PATCH,
    OPERATION_DELETE,
    OPERATION_EVICT,
    OPERATION_DRAIN,
    OPERATION_FAIL_NODE, /* its kubelet stops answering */
    OPERATION_RECOVER_NODE,
    OPERATION_APPLY, /* as kubectl apply does with the object's manifest */
};

struct operation {
    int64_t at_ns;
    enum operation_type type;
    struct origin origin;
    struct object *object; /* to load, create, update or apply; the receiver takes this reference */

    /* The target of the other types. `name` lasts until the source is next pulled. */
    enum kind kind;
    symbol namespace;
    const char *name; /* NULL where nodes are chosen by `selector` */
    struct selector selector;
    const struct value *body; /* the merge patch, or a drain's whole event; lasts for the run */
    int64_t grace_ns;         /* of a deletion or eviction; negative for the pod's own */
    bool target_may_be_gone;  /* no warning if it is, as in traces and generated churn */
};

enum pull { PULL_OPERATION, PULL_END, PULL_ERROR };

struct world;

/* Embedded at the start of each source's own state. */
struct source {
    /* Times never fall, and loads come first. */
    enum pull (*pull)(struct source *source, struct operation *operation, struct error *error);
    void (*destroy)(struct source *source);
    int64_t end_ns; /* where a replay ends unless told otherwise, or NEVER; final at PULL_END */
    bool endless;   /* a run with this source needs `until` */

    /*
     * For input that waits on the cluster; otherwise NULL. Once the objects of time 0 are loaded,
     * such a source may subscribe, set timers and write, as a part of the world does.
     */
    void (*start)(struct source *source, struct world *world);
    void (*finish)(struct source *source); /* emits its totals, when the run ends */
};

struct source_list {
    VECTOR_OF(struct source *);
};

#endif
