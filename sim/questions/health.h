/* How every workload is doing at one time, to tell later what has got worse. */
#ifndef SCHEDSIM_SIM_QUESTIONS_HEALTH_H
#define SCHEDSIM_SIM_QUESTIONS_HEALTH_H

#include "core/api/workload.h"
#include "sim/cluster/admission/holds.h"
#include "sim/questions/live_cluster.h"

/* A pod without an owner counts as a workload of one, of the kind Pod. */
struct health {
    symbol namespace;
    symbol kind;
    const char *name;
    int32_t desired;
    int32_t ready;
    int32_t fewest_ready; /* since the watch began */
    int32_t active;
    int32_t pending;
    int32_t held_pods;   /* that admission keeps from being */
    int32_t excused;     /* for its user: a shortfall that is not new, though it has passed */
    bool ends_by_itself; /* its pods have a duration */
    uint64_t revision;   /* of its template; 0 without one */

    /* These last until the cluster next changes. */
    const struct workload *object; /* or NULL */
    const struct pod *first_pending;
    const struct pod *stuck; /* one that is terminating, or placed and not Ready; or NULL */
    const struct hold *hold; /* by which admission keeps its pods from being; or NULL */
};

/* A zeroed census is empty. */
struct health_census {
    VECTOR_OF(struct health *);
    struct map by_name;
    int64_t pending_pods;
    struct arena arena;
};

enum census_scope {
    EVERY_WORKLOAD,
    TROUBLED_WORKLOADS, /* may leave out those whose pods are all Ready, and were never all down */
};

void health_census_take(struct health_census *census, const struct live_cluster *cluster,
                        enum census_scope scope);
void health_census_free(struct health_census *census);
/* The workload of this one's name, or NULL. */
const struct health *health_census_find(const struct health_census *census,
                                        const struct health *like);
/* That of a pod which has not changed since the census; NULL for a static pod or a lone daemon. */
const struct health *health_census_of_pod(const struct health_census *census,
                                          const struct live_cluster *cluster,
                                          const struct pod_entry *entry);

static inline int32_t health_shortfall(const struct health *health)
{
    return health ? MAX(health->desired - health->ready, 0) : 0;
}

bool health_is_of_kind(const struct health *health, const struct catalog *catalog, enum kind kind);
/* Appends the kind, `separator` and `shop/web`. */
void describe_workload(struct text *text, const struct catalog *catalog,
                       const struct health *health, char separator);
/* The same, as a text that lasts as long as the cluster. */
const char *name_workload(struct live_cluster *cluster, const struct health *workload,
                          char separator);
/* Appends `2 pods of Job batch/etl and pod a/b`, for the pods preempted since the watch began. */
void describe_displaced(struct text *text, const struct live_cluster *cluster);
/* The same for the Ready pods that workloads lack now, and did not `before`. */
void describe_missing(struct text *text, const struct live_cluster *cluster,
                      const struct health_census *before);

#endif
