/* What the two files of the Job controller share. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_JOBS_JOB_STATE_H
#define SCHEDSIM_SIM_CONTROLLERS_JOBS_JOB_STATE_H

#include "sim/controllers/family.h"
#include "sim/controllers/jobs/job_indexes.h"

#define INDEX_KEY "batch.kubernetes.io/job-completion-index"

/* One of successPolicy.rules. */
struct success_rule {
    struct index_set indexes; /* empty for all */
    int64_t lacking;
};

struct job_state {
    int64_t succeeded;
    int64_t failed;
    int64_t failed_indexes;
    int64_t failures_in_a_row; /* since the last success */
    int64_t resume_ns;         /* no pod is created before this */
    int64_t start_ns;
    bool synced;
    bool running; /* started, and not suspended */
    bool finished;
    bool met_success_policy;
    const char *failure; /* why it is to fail, or NULL */
    struct job_indexes indexes;
    VECTOR(struct success_rule) success_rules;
    struct pod_list tracked; /* terminating pods that still have its finalizer */
};

/* Whether the pod takes up one of the Job's parallel places. */
static inline bool holds_a_place(const struct job_policy *policy, const struct pod *pod)
{
    return policy->waits_for_failure ? pod && !pod_is_terminal(pod) : pod_is_active(pod);
}

/* `index` is negative for a pod without one. The backoff counts from `finished_ns`. */
void job_count_failure(struct family *family, int32_t index, const struct pod *pod,
                       int64_t finished_ns);
/* Before the first sync: takes up the Job where its status, and its pods, show it to be. */
void job_take_status(struct family *family);

#endif
