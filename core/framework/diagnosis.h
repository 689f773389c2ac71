/* Why no node would do: the rejectors, and the text of the FailedScheduling event. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_DIAGNOSIS_H
#define SCHEDSIM_CORE_FRAMEWORK_DIAGNOSIS_H

#include "core/framework/attempt.h"

/* In a verdict, says that the bits below it are one reason's number, and not a set of reasons. */
#define REASON_IS_NUMBERED REASON(VERDICT_REASON_BITS - 1)

static inline verdict verdict_reasons(verdict failure)
{
    return failure & (VERDICT_UNRESOLVABLE - 1);
}

/* Removes the first of `verdict_reasons`, and returns it. */
static inline unsigned reasons_take(verdict *reasons)
{
    verdict all = *reasons;

    *reasons = all & REASON_IS_NUMBERED ? 0 : all & (all - 1);
    return all & REASON_IS_NUMBERED ? all - REASON_IS_NUMBERED : (unsigned)__builtin_ctz(all);
}

/* Appends the text of one of a verdict's reasons. */
void verdict_describe(const struct attempt *attempt, verdict failure, unsigned reason,
                      struct text *text);
/* Appends the reason of the nodes that PreFilter left out. */
void attempt_describe_narrowing(const struct attempt *attempt, struct text *text);

/* Sets `rejectors` and `resolvable_nodes` from a tally of all the nodes searched. */
void attempt_read_tally(struct attempt *attempt, const struct verdict_tally *tally);
/* Appends the tally's reasons, and those in `attempt->reasons`, to the message. */
void attempt_report(struct attempt *attempt, const struct verdict_tally *tally);

/* After a rejection in PreFilter or a search in vain: sets `rejectors` and `resolvable_nodes`. */
void attempt_find_rejectors(struct attempt *attempt);
/* The same, and `message`. */
void attempt_diagnose(struct attempt *attempt);

#endif
