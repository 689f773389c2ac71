/*
 * One search for a node for one pod: PreFilter, Filter and Score. It computes and does not act,
 * so real attempts, dry runs and probes all use it. The scheduler reuses one struct attempt.
 */
#ifndef SCHEDSIM_CORE_FRAMEWORK_ATTEMPT_H
#define SCHEDSIM_CORE_FRAMEWORK_ATTEMPT_H

#include "core/base/random.h"
#include "core/cache/nominator.h"
#include "core/framework/preemption_plan.h"
#include "core/framework/profile.h"
#include "core/framework/reasons.h"

/* What kube-scheduler would have done, whatever our caches saved. */
struct work {
    int64_t nodes_filtered;
    int64_t nodes_scored;
    int64_t nodes_counted; /* walked by PreFilters that count pods */
    int64_t empty_dry_runs;
    int64_t dry_runs;
};

struct attempt {
    struct cache *cache;
    const struct nominator *nominator;

    const struct profile *profile;
    const struct pod *pod;
    struct work work;

    /* From PreFilter. */
    enum status pre_filter_status;
    struct instance_list filters; /* those that did not skip */
    plugin_mask narrowers;        /* those that named the nodes to filter */
    struct slot_list named;

    /* From Filter. `examined` counts through `searched` from `first_examined`, and wraps. */
    const struct slot_list *searched;
    size_t first_examined;
    size_t examined;
    struct slot_list feasible;
    VECTOR(verdict) verdicts; /* by slot; valid for examined nodes that are not feasible */

    /* Of a failure. */
    plugin_mask rejectors;
    size_t resolvable_nodes; /* those where preemption might help */
    bool
        has_no_victims; /* known: none of those has a pod of lower priority. No verdict is valid. */
    struct text message;
    symbol nomination;           /* PostFilter's: a node, SYMBOL_EMPTY or KEEP_NOMINATION */
    struct preemption_plan plan; /* PostFilter's victims */

    struct verdict_tally tally;
    struct reason_list reasons;
    VECTOR(int32_t) scores;
    VECTOR(int32_t) totals;
    struct explanation *explanation; /* to fill in, or NULL */
};

/* Starts over for `pod` and runs PreFilter. Returns false if that rejects it outright. */
bool attempt_begin(struct attempt *attempt, const struct profile *profile, const struct pod *pod);

/* Those that PreFilter named, or else all. */
const struct slot_list *attempt_nodes_to_search(struct attempt *attempt);
/*
 * Tries the pod's nominated node, then samples the others from `*cursor`, which it advances.
 * Returns whether any is feasible.
 */
bool attempt_search(struct attempt *attempt, size_t *cursor);
/* Whether one of `slots`, or of all nodes if that is NULL, is feasible. */
bool attempt_search_any(struct attempt *attempt, const struct slot_list *slots);

/* Scores the feasible nodes and returns the best. */
node_slot attempt_choose(struct attempt *attempt, struct random *ties);

/* Whether PreFilter has left the node to the filters, if only for preemption. */
bool attempt_may_filter(const struct attempt *attempt, node_slot slot);
/* Filters one node, with its nominated pods and without them. */
verdict attempt_filter_node(struct attempt *attempt, node_slot slot);
/* A trial (see cache.h) that the plugins follow too. */
void attempt_try_pod(struct attempt *attempt, node_slot slot, const struct pod *other, int delta);
/* The same for the nominees that the pod must leave room for. Returns whether there are any. */
bool attempt_try_nominees(struct attempt *attempt, node_slot slot, int delta);

void attempt_free(struct attempt *attempt);

/* The framework's mark in a verdict: the index of the plugin. */
enum { VERDICT_PLUGIN_SHIFT = VERDICT_REASON_BITS + 1 };

static inline const struct plugin_instance *verdict_plugin(const struct attempt *attempt,
                                                           verdict failure)
{
    return &attempt->profile->instances[failure >> VERDICT_PLUGIN_SHIFT];
}

#endif
