/* How much room is there? Both questions leave the cluster as it is, and last as long as it does.
 */
#ifndef SCHEDSIM_SIM_QUESTIONS_CAPACITY_CAPACITY_H
#define SCHEDSIM_SIM_QUESTIONS_CAPACITY_CAPACITY_H

#include "results/document/document.h"
#include "sim/questions/check/check.h"

/* How many more copies of a pod the scheduler binds without preempting. */
struct headroom {
    const char *of;  /* `Deployment shop/web` */
    struct pod *pod; /* as admission leaves a copy */
    int64_t fits;
    const char *limit; /* why the next does not: a sentence on each line */
    VECTOR(int64_t) by_slot;
};

/* `manifests` are those of a file with one pod or workload, and perhaps other objects. */
bool headroom_measure(struct live_cluster *cluster, const struct value *manifests, const char *path,
                      struct headroom *headroom, struct error *error);
void headroom_free(struct headroom *headroom);

struct kept_node {
    symbol node;
    const char *reason;
    bool is_suspect; /* it has failed only together with others, which may have stayed since */
};

/* Nodes that were deleted all at once in a what-if, with no workload the worse once it settled. */
struct spare_nodes {
    VECTOR(symbol) removable;
    VECTOR(struct kept_node) kept; /* those that were tried, or could not be */
    size_t untried;
    const char *lose;       /* as for `check_lose`, or NULL */
    size_t already_at_risk; /* workloads that such a loss harms even with every node */
};

bool spare_nodes_find(struct live_cluster *cluster, const char *lose, struct spare_nodes *spare,
                      struct error *error);
void spare_nodes_free(struct spare_nodes *spare);

/* presentation.c */
void headroom_write_json(struct live_cluster *cluster, const struct headroom *headroom,
                         struct json_writer *json);
void headroom_present(struct live_cluster *cluster, const struct headroom *headroom,
                      struct document *document);
void spare_nodes_write_json(const struct live_cluster *cluster, const struct spare_nodes *spare,
                            struct json_writer *json);
void spare_nodes_present(struct live_cluster *cluster, const struct spare_nodes *spare,
                         struct document *document);
/* Adds to that what `other`, found under the scheduler configuration `config`, would save. */
void spare_nodes_present_saving(const struct spare_nodes *own, const struct spare_nodes *other,
                                const char *config, struct document *document);

#endif
