/* How the Eviction API judges a request, and how a budget's status follows from its pods. */
#ifndef SCHEDSIM_CORE_EVICTION_RULES_H
#define SCHEDSIM_CORE_EVICTION_RULES_H

#include "core/api/workload.h"
#include "core/framework/client.h"

/* The API server refuses evictions while a budget lists more pods than this as disrupted. */
enum { MOST_DISRUPTED_PODS = 2000 };

struct eviction_verdict {
    enum http_status status; /* HTTP_CREATED if the pod is to be deleted */
    bool charges_budget;     /* which a request for another UID does too, although it fails */
    bool refused_by_budget;
    int64_t retry_after_ns;
    int64_t held_ns; /* spent on the server's own retries */
};

/* `budget` is the first of the `budget_count` that select the pod. A `uid` of 0 fits any pod. */
struct eviction_verdict eviction_judge(const struct pod *pod, uint64_t uid,
                                       const struct budget *budget, size_t budget_count);

/* What the disruption controller counts for one budget. */
struct budget_census {
    int32_t selected;
    int32_t healthy; /* Ready, not terminating and not listed as disrupted */
    int32_t scale;   /* the replicas of the selected pods' controllers */
    bool scale_unknown;
};

/* Whether the budget's status depends on `scale`. */
bool budget_needs_scale(const struct budget *budget);
/* Writes the counts of the status, and the observed generation. */
void budget_set_status(struct budget *budget, struct budget_census census);
bool budget_specs_equal(const struct budget *a, const struct budget *b);
bool budget_statuses_equal(const struct budget *a, const struct budget *b);

#endif
