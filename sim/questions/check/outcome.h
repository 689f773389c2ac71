/* What one disturbance did to the cluster: a file applied, a domain lost, or a node drained. */
#ifndef SCHEDSIM_SIM_QUESTIONS_CHECK_OUTCOME_H
#define SCHEDSIM_SIM_QUESTIONS_CHECK_OUTCOME_H

#include "sim/questions/causes.h"
#include "sim/run/fork.h"

enum check_type { CHECK_APPLY, CHECK_LOSE, CHECK_DRAIN };
/* The worst first. */
enum problem_type { PROBLEM_DOWN, PROBLEM_SHORT, PROBLEM_BLOCKED };

struct problem {
    enum problem_type type;
    const char *workload; /* `Deployment/shop/web`; empty if none is to blame for a drain */
    int64_t missing;      /* pods */
    const char *effect;   /* `has 2 of its 3 pods Ready` */
    const char *cause;
};

/* Its strings lie in the cluster's arena. */
struct check_outcome {
    enum check_type check;
    const char *subject;
    VECTOR(struct problem) problems;
    int64_t pods_placed;
    int64_t duration_ns; /* until the cluster last changed */
    const char *remark;  /* on what happened and is no problem; or empty */
    VECTOR(struct step) ready_history;
};

struct check_outcomes {
    VECTOR_OF(struct check_outcome);
};

/* Appends `Deployment shop/web is left without a Ready pod`. */
void problem_tell_effect(const struct problem *problem, struct text *text);

/* Once the cluster has settled: fills in what has got worse since `before` and the watch began. */
void outcome_judge(struct check_outcome *outcome, struct live_cluster *cluster,
                   const struct health_census *before);
/* Fills in the problems that `before` had too, and that are no worse now: these are no findings. */
void outcome_list_standing(struct check_outcome *outcome, struct live_cluster *cluster,
                           const struct health_census *before);
/* Out of a what-if. Neither passes `check` or `subject`. */
void outcome_write(const struct check_outcome *outcome, struct reply *reply);
void outcome_read(struct check_outcome *outcome, struct arena *arena, struct reply *reply);
void outcome_free(struct check_outcome *outcome);
void outcomes_free(struct check_outcomes *outcomes);

const char *check_type_name(enum check_type check);
const char *problem_type_name(enum problem_type type);

#endif
