/* One loaded plugin in one run: what its adapter and the public functions share. */
#ifndef SCHEDSIM_SIM_EXTENSIONS_LOADED_PLUGIN_H
#define SCHEDSIM_SIM_EXTENSIONS_LOADED_PLUGIN_H

#include "core/framework/attempt.h"
#include "include/schedsim/plugin.h"
#include "sim/extensions/reads.h"
#include "sim/values/value.h"

struct adapted_event {
    schedsim *run;
    const struct schedsim_event *event;
};

struct public_objects {
    VECTOR_OF(const schedsim_object *);
};

enum call_type {
    CALL_NONE,
    CALL_READS,
    CALL_PREPARES, /* may make the cycle's state */
    CALL_ACTS,     /* may activate, allow and reject pods */
};

/* The callback that is running. One may lead to another, as activating a pod runs PreEnqueue. */
struct call {
    enum call_type type;
    const struct pod *pod;
    const struct profile_config *profile; /* where there is no pod */
    struct attempt *failed_attempt;       /* in `post_filter` */
};

/* What the plugin has made of the attempt in hand. */
struct loaded_cycle {
    uint64_t uid; /* of the pod that `state` is for */
    void *state;
    struct text reasons[VERDICT_REASON_BITS]; /* of nodes; the first stays the plugin's default */
    unsigned reason_count;
    bool is_pending;
    struct text error; /* empty without one */
};

struct schedsim {
    const struct schedsim_plugin *loaded;
    void *state;
    struct handle handle;
    const struct read_observer *reads; /* or NULL */

    struct plugin plugin;
    struct adapted_event events[MOST_REGISTRATIONS];

    struct call call;
    struct text reason;            /* of the last `schedsim_refuse` */
    enum schedsim_verdict refusal; /* and its verdict */
    struct arena scratch;          /* lasts until the outermost callback returns */
    struct pod_list waiting;
    struct public_objects listed[KIND_LIMIT];

    struct loaded_cycle cycle;
    struct map binding_states; /* the cycle states of pods that have a node, by UID */
};

/* Makes `run->plugin` call the library. */
void extension_points_adapt(schedsim *run);
void extension_points_free(schedsim *run);

/* The plugin's `args` in the profile's pluginConfig, or NULL. */
const struct value *args_in(const schedsim *run, const struct profile_config *profile);

/* Returns what to give `call_end`. */
static inline struct call call_begin(schedsim *run, const struct pod *pod, enum call_type type)
{
    struct call outer = run->call;

    run->call = (struct call){type, pod};
    return outer;
}

static inline void call_end(schedsim *run, struct call outer)
{
    run->call = outer;
    if (outer.type == CALL_NONE)
        arena_reset(&run->scratch);
}

static inline void report_read(const schedsim *run, struct plugin_read read)
{
    if (run->reads)
        run->reads->on_read(run->reads->context, &read);
}

static inline const schedsim_object *as_public(const void *object)
{
    return object;
}

static inline const struct object *meta_of(const schedsim_object *object)
{
    return (const struct object *)object;
}

static inline const void *if_kind(const schedsim_object *object, enum kind kind)
{
    return object && meta_of(object)->kind == kind ? object : NULL;
}

/* SYMBOL_ABSENT for a text that nothing in the run has. */
static inline symbol lookup(const schedsim *run, const char *text)
{
    return symbol_find(run->handle.catalog, text);
}

static inline const schedsim_object *node_in(const schedsim *run, node_slot slot)
{
    return as_public(run->handle.cache->nodes.items[slot].node);
}

/* NO_SLOT unless it is a node that exists. */
static inline node_slot slot_of(const schedsim *run, const schedsim_object *object)
{
    const struct node *node = if_kind(object, KIND_NODE);

    return node ? cache_slot(run->handle.cache, node->name) : NO_SLOT;
}

#endif
