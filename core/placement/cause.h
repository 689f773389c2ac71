/* Why a pod fits nowhere, in sentences. `diagnose`, `check`, `explain` and `why` all tell it so. */
#ifndef SCHEDSIM_CORE_PLACEMENT_CAUSE_H
#define SCHEDSIM_CORE_PLACEMENT_CAUSE_H

#include "core/placement/survey.h"

/*
 * Appends sentences, each on a line of its own. The first is a headline in lower case, to follow a
 * colon. Unless PreFilter rejects the pod, it fills in `survey`, for the caller to free.
 */
void placement_tell_cause(struct placement *placement, const struct pod *pod, struct survey *survey,
                          struct text *text);
/* Straight after that, for a pod that did not preempt: a sentence on why that does not help. */
void placement_tell_preemption(struct placement *placement, const struct survey *survey,
                               struct text *text);

#endif
