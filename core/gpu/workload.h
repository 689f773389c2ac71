/*
 * The typical GPU requests among the pods seen so far, and how much of a node's free GPUs they
 * could use. What they could not is fragmentation, as in Weng et al., "Beware of Fragmentation"
 * (ATC 2023).
 */
#ifndef SCHEDSIM_CORE_GPU_WORKLOAD_H
#define SCHEDSIM_CORE_GPU_WORKLOAD_H

#include "core/gpu/cards.h"

enum { MOST_TYPICAL_REQUESTS = 256, MOST_NODE_CHOICES = 64 };

struct typical_request {
    int64_t gpu_milli;
    int64_t cpu_milli;
    int64_t memory_bytes; /* the mean */
    int64_t pods;
    unsigned node_choice; /* its index in the workload's */
};

/* A zeroed workload is empty. */
struct gpu_workload {
    int64_t pods;
    int64_t gpu_pods;
    VECTOR(struct request_count *) counts;
    struct map counts_by_hash;

    /* As of the last review, which comes whenever the pods have grown by half. */
    int64_t reviewed_pods;
    double gpu_pod_ratio;
    VECTOR(struct typical_request) typical; /* by rising GPU request */
    int64_t typical_pods;
    uint16_t typical_up_to[CARD_MILLI]; /* how many ask for at most so many thousandths */
    VECTOR(const struct pod_shape *) node_choices; /* one for each node selector and affinity */
};

void gpu_workload_add(struct gpu_workload *workload, const struct pod_shape *shape);
void gpu_workload_review(struct gpu_workload *workload);
void gpu_workload_free(struct gpu_workload *workload);

/* A bit for each of `node_choices` that takes the node. */
uint64_t gpu_workload_choosing(const struct gpu_workload *workload, const struct catalog *catalog,
                               const struct node *node);

/* The typical pods that would take a node and fit its CPU and memory. */
struct takers {
    const struct gpu_workload *workload;
    int64_t among_first[MOST_TYPICAL_REQUESTS + 1]; /* so many of the typical requests */
};

void takers_count(struct takers *takers, const struct gpu_workload *workload, uint64_t choosing,
                  int64_t cpu_milli, int64_t memory_bytes);

/*
 * Thousandths of a GPU that a taker could use, summed over the takers: of the free part of one
 * shared card, or of all the untouched cards of a node.
 */
int64_t takers_use_of(const struct takers *takers, int64_t free_milli);
/* The same for all of a node's cards. */
int64_t takers_use_of_room(const struct takers *takers, const struct gpu_room *room);

#endif
