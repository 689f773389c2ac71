/* Why is it pending, and what would fix it? */
#ifndef SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_DIAGNOSIS_H
#define SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_DIAGNOSIS_H

#include "results/document/document.h"
#include "sim/questions/causes.h"

/* Fixes are tried for this many groups, the largest; each takes several what-ifs. */
enum { MOST_GROUPS_FIXED = 25 };

struct fix {
    const char *change; /* `ask for 1700m CPU` */
    const struct value *events;

    /* Once tried. */
    int64_t helped;      /* pods of the group that then run */
    int64_t places;      /* how many fewer pods are then pending in the whole cluster */
    const char *outcome; /* `places 3 of 3, and preempts 2 pods of Job batch/etl` */
};

struct fix_list {
    VECTOR_OF(struct fix);
};

/* Pods of one workload, or of none, that wait for one cause. */
struct pending_group {
    const struct health *workload; /* NULL for pods without one */
    struct pod_list pods;          /* none if admission keeps them from being */
    int64_t size;                  /* those pods, or the ones that are kept from being */
    const char *cause;             /* a sentence on each line */
    struct survey survey;          /* for the first pod */
    struct fix_list fixes;         /* that help, the smallest first */
    struct fix_list in_vain;
    bool fixes_tried;
};

bool group_is_of_daemons(const struct live_cluster *cluster, const struct pending_group *group);
/* The pods that a StatefulSet creates only once the group's are Ready. */
int32_t group_count_followers(const struct pending_group *group);

/* A workload that is short of a pod that has a node. */
struct stuck_workload {
    const struct health *workload;
    const char *cause;
};

/* It lasts as long as its cluster, which it leaves as it is. A zeroed diagnosis is empty. */
struct diagnosis {
    VECTOR_OF(struct pending_group *); /* the largest first */
    VECTOR(struct stuck_workload) stuck;
    struct health_census census;
    const char *about_the_pod; /* if one was asked about that is not pending */
};

/* `pod` is NS/NAME, to diagnose its group alone; or NULL. */
bool diagnose(struct live_cluster *cluster, const char *pod, struct diagnosis *diagnosis,
              struct error *error);
void diagnosis_free(struct diagnosis *diagnosis);

/* presentation.c */
void diagnosis_write_json(struct live_cluster *cluster, const struct diagnosis *diagnosis,
                          struct json_writer *json);
void diagnosis_present(struct live_cluster *cluster, const struct diagnosis *diagnosis,
                       struct document *document);

#endif
