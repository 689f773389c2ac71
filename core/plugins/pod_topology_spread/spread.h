/* PodTopologySpread: keeps the pods of a selector even across topology domains. */
#ifndef SCHEDSIM_CORE_PLUGINS_POD_TOPOLOGY_SPREAD_SPREAD_H
#define SCHEDSIM_CORE_PLUGINS_POD_TOPOLOGY_SPREAD_SPREAD_H

#include "core/cache/indexes/pod_counts.h"
#include "core/cache/indexes/service_index.h"
#include "core/framework/plugin.h"

enum { SPREAD_REASON_SKEW, SPREAD_REASON_MISSING_LABEL };
enum { SPREAD_OWNER_KINDS = 3 };

/* The hard, or the soft, constraints of one pod. */
struct constraint_list {
    VECTOR_OF(struct spread_constraint);
};

/* A hard constraint, ready to filter by. */
struct skew_check {
    struct pod_counter *counter;
    const uint32_t *domain_of;
    struct tally_view pods;
    int64_t most_pods;   /* that a node's domain may hold, trials aside, for the node to pass */
    int32_t self;        /* 1 if the pod matches its own selector */
    int32_t trial_delta; /* what trials have added to their node's domain */
};

struct spread {
    const struct handle *handle;
    struct pod_counts counts;
    struct service_index services;
    symbol owner_kinds[SPREAD_OWNER_KINDS];

    /* What pre_filter leaves: a check for each hard constraint, and perhaps spare ones. */
    struct constraint_list hard;
    VECTOR(struct skew_check) checks;

    /* Scratch for one call of the score or of a hint. */
    struct constraint_list constraints;
    VECTOR(symbol) keys;
    struct tally_view view;
    VECTOR(double) raw_scores;
    VECTOR(bool) domain_seen;
};

/* constraints.c */
void spread_name_owner_kinds(struct spread *spread);
/* The shape's own constraints of one kind; if it has none of either, the defaults. */
void spread_constraints_of(struct spread *spread, const struct pod_shape *shape, bool hard,
                           struct constraint_list *constraints);
struct symbols spread_topology_keys(struct spread *spread,
                                    const struct constraint_list *constraints);
/* Counts the constraint's pods on the nodes that have `keys` and meet its inclusion policies. */
struct pod_counter *spread_count_by_domain(struct spread *spread, const struct pod_shape *shape,
                                           const struct spread_constraint *constraint,
                                           struct symbols keys);
struct pod_counter *spread_count_by_node(struct spread *spread, const struct pod_shape *shape,
                                         const struct spread_constraint *constraint);

/* filter.c */
enum status spread_pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result);
void spread_try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta);
bool spread_counts_lower_pods(void *self, const struct pod *pod);
void spread_filter(void *self, const struct pod *pod, struct filter_batch *batch);

/* explain.c */
void spread_explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal);

/* score.c */
enum scoring spread_score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores);

#endif
