/* Why no node would do: the rejectors, and the text of the FailedScheduling event. */
#ifndef SCHEDSIM_CORE_FRAMEWORK_DIAGNOSIS_H
#define SCHEDSIM_CORE_FRAMEWORK_DIAGNOSIS_H

#include "core/framework/attempt.h"

struct verdict_count {
    verdict failure;
    size_t nodes;
};

struct reason_count {
    char *reason;
    size_t nodes;
};

/* How many nodes failed for each reason. A zeroed tally is empty. */
struct tally {
    VECTOR(struct verdict_count) verdicts;
    VECTOR(struct reason_count) reasons;
};

void tally_add_verdict(struct tally *tally, verdict failure, size_t nodes);
void tally_add_reason(struct tally *tally, const char *reason, size_t nodes);
/* Appends `0/N nodes are available: ...` to the attempt's message, and frees the tally. */
void tally_report(struct tally *tally, struct attempt *attempt);

/* Appends the text of one of a verdict's reason bits. */
void verdict_describe(const struct attempt *attempt, verdict failure, unsigned reason,
                      struct text *text);
/* Appends the reason of the nodes that PreFilter left out. */
void attempt_describe_narrowing(const struct attempt *attempt, struct text *text);

/* After a rejection in PreFilter or a search in vain: sets `rejectors` and `resolvable_nodes`. */
void attempt_find_rejectors(struct attempt *attempt);
/* The same, and `message`. */
void attempt_diagnose(struct attempt *attempt);

#endif
