/* Why a pod waits, or a workload is short, also where no filter is to blame. */
#ifndef SCHEDSIM_SIM_QUESTIONS_CAUSES_H
#define SCHEDSIM_SIM_QUESTIONS_CAUSES_H

#include "core/placement/cause.h"
#include "sim/questions/health.h"

/* As `placement_tell_cause`, and then why preemption does not help, if `with_preemption`. */
void tell_why_pending(struct live_cluster *cluster, const struct pod *pod, bool with_preemption,
                      struct survey *survey, struct text *text);
/* In the same form. The census must be fresh. */
void tell_why_short(struct live_cluster *cluster, const struct health *health, struct text *text);
/* A copy of such sentences on one line. */
const char *cause_on_one_line(struct arena *arena, const char *lines);
/* A sentence on a pod that has a node, and is not Ready or does not go. */
void tell_stuck_pod(const struct live_cluster *cluster, const struct pod *pod, struct text *text);

#endif
