/*
 * The kinds of object. To add one, describe it in kind_list.h and write its decoder in
 * sim/manifests; the store, the API server, the watch, events and patches then serve it.
 */
#ifndef SCHEDSIM_CORE_API_KIND_H
#define SCHEDSIM_CORE_API_KIND_H

#include <stdbool.h>

enum { MOST_CUSTOM_KINDS = 46 };

enum kind {
#define KIND(enumerator, ...) enumerator,
#include "core/api/kind_list.h"
#undef KIND
    KIND_FIRST_CUSTOM, /* kinds that loaded plugins register are numbered from here */
    KIND_LIMIT = KIND_FIRST_CUSTOM + MOST_CUSTOM_KINDS,
};

/* The objects of time 0 are loaded in this order, and within a stage as they were written. */
enum load_stage {
    LOAD_CLASSES = -1, /* what admission looks up for other objects */
    LOAD_ORDINARY,
    LOAD_PLACED_PODS,
    LOAD_WAITING_PODS,
    LOAD_STAGE_END,
};

/* Only `name`, `plural` and `groups` are required. */
struct kind_descriptor {
    const char *name;
    const char *plural; /* the resource, as kubectl and audit logs name it */
    /* Its API groups, ending with NULL. Others have kinds of the same name: Knative's Service. */
    const char *const *groups;
    bool cluster_scoped;
    bool optional;  /* a CRD, or behind a gate: not every cluster serves it */
    bool of_add_on; /* not Kubernetes' own, so a loaded plugin may mean another by its name */
    enum load_stage load_stage;

    /* How the labels of its events begin, if not with `name`. */
    const char *event_name;
    const char *event_name_before_hints;
    /* The mask of enum action that moves pods in a queue without registrations. */
    unsigned unconditional_actions;

    /*
     * What comes and goes with pods must not be interned for the run: an object holds it by a
     * counted reference. This is called with 1 for a new clone, and with -1 before a version goes.
     */
    void (*count_references)(const void *object, int change);
};

/* The custom kinds share one descriptor, which has no names. */
const struct kind_descriptor *kind_descriptor(enum kind kind);

/* `Pod`, `PersistentVolumeClaim` and so on; built-in kinds only. */
const char *kind_name(enum kind kind);
/* Of two kinds that share a name, the first. */
bool kind_from_name(const char *name, enum kind *kind);

static inline bool kind_is_kueues(enum kind kind)
{
    return kind >= KIND_RESOURCE_FLAVOR && kind <= KIND_KUEUE_CONFIGURATION;
}

static inline bool kind_is_namespaced(enum kind kind)
{
    return !kind_descriptor(kind)->cluster_scoped;
}

#endif
