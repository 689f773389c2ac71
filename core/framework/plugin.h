/*
 * The interface of a built-in plugin.
 *
 * Each profile has its own instance, `self`. An attempt is computed in one instant, so what
 * `pre_filter` leaves in the instance lasts through that attempt's filters, dry runs and scores. It
 * does not last to `reserve`, and `pre_filter` also runs for probes: up to there a plugin must have
 * no effect but on its own caches. Every function may be NULL.
 */
#ifndef SCHEDSIM_CORE_FRAMEWORK_PLUGIN_H
#define SCHEDSIM_CORE_FRAMEWORK_PLUGIN_H

#include "core/api/event.h"
#include "core/base/text.h"
#include "core/framework/handle.h"
#include "core/framework/refusal.h"

enum { MAX_NODE_SCORE = 100, MOST_REGISTRATIONS = 12 };

/* A wait that spends the latency and the rate limit of one call. */
#define AFTER_AN_API_CALL INT64_C(-1)

enum status {
    STATUS_SUCCESS,
    STATUS_SKIP,
    STATUS_WAIT,
    STATUS_UNSCHEDULABLE,
    STATUS_UNRESOLVABLE, /* UnschedulableAndUnresolvable: preemption cannot help */
    STATUS_PENDING,      /* and the plugin's hint then wakes the pod without backoff */
    STATUS_ERROR,
};

/*
 * Why a node failed; 0 if it passed. A filter sets a bit for each of its reasons, and perhaps
 * VERDICT_UNRESOLVABLE. The framework adds which plugin it was.
 */
typedef uint32_t verdict;

enum { VERDICT_REASON_BITS = 24, VERDICT_UNRESOLVABLE = 1 << VERDICT_REASON_BITS };

#define REASON(index) ((verdict)1 << (index))

struct filter_batch {
    node_slot *slots; /* the filter keeps those that pass, in order */
    size_t count;
    verdict *verdicts; /* by slot; written for the nodes that fail */
    verdict mark;      /* added to each of those */
};

/* The body of most filters. `judge` is inlined, so a rule is written once, for one node. */
static inline __attribute__((always_inline)) void
filter_each(struct filter_batch *batch,
            verdict (*judge)(void *self, const struct pod *pod, node_slot slot), void *self,
            const struct pod *pod)
{
    node_slot *slots = batch->slots;
    verdict *verdicts = batch->verdicts;
    verdict mark = batch->mark;
    size_t count = batch->count;
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        node_slot slot = slots[i];
        verdict found = judge(self, pod, slot);

        if (found)
            verdicts[slot] = found | mark;
        else
            slots[kept++] = slot;
    }
    batch->count = kept;
}

struct pre_filter_result {
    struct text *message;        /* for a rejection: append the reason */
    bool narrows;                /* only the nodes named below are to be filtered */
    struct symbols node_names;   /* without repeats; must last through the attempt */
    bool counts_pods_everywhere; /* upstream walks every node here, which costs time */
};

enum scoring {
    SCORES_SKIPPED, /* upstream's PreScore skips this pod */
    SCORES_EQUAL,   /* every node has scores[0], and no more is written */
    SCORES_WRITTEN,
};

struct attempt;
struct explanation;

enum hint { HINT_SKIP, HINT_QUEUE };

/* One call answers for every waiting pod of a shape, so a hint sees no more than the shape. */
typedef enum hint hint_fn(void *self, const struct pod_shape *waiting,
                          const struct cluster_event *event);

static inline enum hint hint_if(bool may_help)
{
    return may_help ? HINT_QUEUE : HINT_SKIP;
}

/* The hint for a change that helps only the pod that it is made to. */
static inline enum hint hint_if_own(void *self, const struct pod_shape *waiting,
                                    const struct cluster_event *event)
{
    (void)self, (void)waiting;
    return hint_if(event->own);
}

/* A list of these ends at the first without actions. */
struct registration {
    enum kind resource;
    unsigned actions;
    hint_fn *hint; /* without this or the next, it always queues */
    /* A loaded plugin's hint may tell alike pods apart, so it is asked pod by pod. */
    enum hint (*pod_hint)(const void *context, const struct pod *waiting,
                          const struct cluster_event *event);
    const void *context; /* NULL for `self` */
};

/* Takes the place of a plugin's own registrations for these actions. */
struct hint_replacement {
    symbol plugin;
    struct registration registration;
};

struct plugin {
    const char *name;
    /* Without `create`, `self` is the handle. */
    void *(*create)(const struct handle *handle);
    void (*destroy)(void *self);
    void *shared_instance; /* in place of both: a loaded plugin has one `self` for all profiles */

    bool sorts_queue;           /* PrioritySort, which the queue carries out itself */
    bool extends_more_upstream; /* it may be enabled at points where it does nothing here */

    /* Whether the pod may enter the active or backoff queue. */
    bool (*pre_enqueue)(void *self, const struct pod *pod);
    /* Whether that would refuse every pod of the shape. NULL says no. */
    bool (*gates_shape)(void *self, const struct pod_shape *shape);

    /* Return STATUS_SKIP whenever no node could fail: the filter then costs nothing. */
    enum status (*pre_filter)(void *self, const struct pod *pod, struct pre_filter_result *result);
    /*
     * A trial has put `other` on the slot (`delta` 1) or taken it off (-1). Trials span one node.
     */
    void (*try_pod)(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta);
    void (*filter)(void *self, const struct pod *pod, struct filter_batch *batch);
    /* The text of each reason; or, where it depends on the pod, a function that appends it. */
    const char *const *reasons;
    void (*describe)(void *self, const struct pod *pod, unsigned reason, struct text *text);
    /* Says what is behind one reason of a verdict that `filter` has just given. */
    void (*explain)(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal);
    /* The same for a rejection by `pre_filter`: a clause, if there is more than its message. */
    void (*explain_rejection)(void *self, const struct pod *pod, struct text *words);
    /* For `explain`: the devices that the pod would be given on a node that passed. */
    void (*list_devices)(void *self, node_slot slot, struct explanation *explanation);
    /* A node's verdict depends on nothing but the shape, that node and its pods. */
    bool node_local;
    /* Otherwise: whether a placed pod can bear on the verdicts of other nodes. NULL says yes. */
    bool (*reaches_other_nodes)(void *self, const struct pod_shape *waiting,
                                const struct pod_shape *placed);
    /* Whether taking off lower pods, terminating ones aside, may change a verdict. NULL says yes.
     */
    bool (*counts_lower_pods)(void *self, const struct pod *pod);

    /* Runs when no node is feasible; see attempt.h. */
    enum status (*post_filter)(void *self, struct attempt *attempt);

    /*
     * PreScore, Score and NormalizeScore in one. Writes scores[i], 0 to MAX_NODE_SCORE, for
     * slots[i]. It must not count on `pre_filter` having run.
     */
    enum scoring (*score)(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores);
    int32_t default_weight;

    /*
     * Ends the filters and scores of an attempt that is no probe. It may say that they met
     * STATUS_ERROR, which it appends, or that a node's verdict was STATUS_PENDING.
     */
    enum status (*conclude)(void *self, const struct pod *pod, bool has_node, struct text *message);

    /* From here on `pod->node` is the chosen node. A refusal appends its reason to `message`. */
    enum status (*reserve)(void *self, const struct pod *pod, struct text *message);
    void (*unreserve)(void *self, const struct pod *pod);
    /* STATUS_WAIT holds the pod until it is allowed or rejected, or for `*timeout_ns`. */
    enum status (*permit)(void *self, const struct pod *pod, int64_t *timeout_ns,
                          struct text *message);
    /* STATUS_WAIT is asked again after `*retry_ns`, which may be AFTER_AN_API_CALL. */
    enum status (*pre_bind)(void *self, const struct pod *pod, int64_t *retry_ns,
                            struct text *message);
    /* STATUS_SKIP leaves the pod to the next binder. */
    enum status (*bind)(void *self, const struct pod *pod);
    void (*post_bind)(void *self, const struct pod *pod);

    /* What it registers in 1.31, and in 1.34. The framework adds the implicit taint event. */
    struct registration events[MOST_REGISTRATIONS];
    struct registration hints[MOST_REGISTRATIONS];
    /* All of `hints` again with the known faults mended; empty if it has none. */
    struct registration corrected_hints[MOST_REGISTRATIONS];
};

/* The plugins that a profile can name. */
struct registry {
    /* NULL if there is none of this name. */
    const struct plugin *(*find)(const struct scheduler_config *config, const char *name);
    /* Those that are on unless disabled, in multiPoint order; NULL past the last. */
    const struct plugin *(*default_at)(const struct scheduler_config *config, size_t index);
};

#endif
