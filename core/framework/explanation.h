/* Everything about one attempt, node by node. Its strings are its own, so it outlives the run. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_EXPLANATION_H
#define SCHEDSIM_CORE_FRAMEWORK_EXPLANATION_H

#include "core/api/record.h"
#include "core/framework/attempt.h"

struct plugin_score {
    const char *plugin;
    int64_t score; /* normalised and weighted */
};

struct string_list {
    VECTOR_OF(const char *);
};

struct node_explanation {
    const char *name;
    const char *plugin; /* that rejected the node; NULL if it is feasible */
    struct string_list reasons;
    VECTOR(struct plugin_score) scores;
    int64_t total;
};

struct given_device {
    const char *claim; /* NULL for an extended resource, which `request` then names */
    const char *request;
    const char *device; /* DRIVER/POOL/NAME */
};

struct explanation {
    /* The question. */
    const char *namespace;
    const char *name;
    int64_t attempt_number; /* from 1, over all pods of that name */

    int64_t attempts_seen;
    bool pod_seen;
    bool answered;

    int64_t start_ns;
    enum attempt_result result;
    const char *node;    /* chosen, or nominated by preemption; or NULL */
    const char *message; /* or NULL */
    const char *cause;   /* of a failure, as core/placement/cause.h tells it; or NULL */
    size_t cluster_size;
    VECTOR(struct node_explanation) nodes; /* the feasible ones first; unexamined ones left out */
    struct string_list victims;            /* as namespace/name */
    VECTOR(struct given_device) devices;   /* on the chosen node */
    struct arena arena;
};

/* Whether the question is about this pod. */
bool explanation_concerns(const struct explanation *explanation, const struct catalog *catalog,
                          const struct pod *pod);
/* Counts an attempt, and tells whether it is the one to explain. */
bool explanation_wants_attempt(struct explanation *explanation, const struct catalog *catalog,
                               const struct pod *pod);

/* The steps of that attempt, in order. Nodes are added before the diagnosis and any dry run. */
void explanation_add_nodes(struct explanation *explanation, const struct attempt *attempt);
void explanation_add_scores(struct explanation *explanation, const struct attempt *attempt,
                            const struct plugin_instance *instance, enum scoring scoring);
/* Asks the filters, which answer with the function after it. */
void explanation_add_devices(struct explanation *explanation, const struct attempt *attempt,
                             node_slot chosen);
void explanation_add_device(struct explanation *explanation, struct given_device given);
void explanation_conclude(struct explanation *explanation, const struct catalog *catalog,
                          const struct attempt_record *record, const struct preemption_plan *plan);

void explanation_free(struct explanation *explanation);

#endif
