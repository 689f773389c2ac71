/*
 * Plays a situation of queues and Jobs, written in short, as a scenario of Kueue's own objects:
 *
 *     kueue: {fairSharing: true}            the scenario's section, like `model`
 *     cohorts: {NAME: QUOTA}
 *     queues: {NAME: QUOTA}                 each with a LocalQueue of its name
 *     running: {NAME: JOB}                  admitted before the run
 *     arriving: {NAME: JOB}                 created at 1s, or `at`
 *
 * QUOTA has `cpu` of the flavour `default`, or `flavors: {NAME: cpu}`; `borrow` and `lend` limits;
 * `cohort`, `weight`, the policies `within` and `reclaim`, a `threshold` for preempting while it
 * borrows; and `spec`, merged over the result. The flavours are default, spot, reserved and
 * tainted.
 *
 * JOB has `queue`, `cpu` (1), `memory`, `priority`, `pods`, `completions`, `lasts`, a pod `spec`,
 * and `copies`, which are numbered from 1. The run ends after 5 minutes.
 */
#ifndef SCHEDSIM_TESTS_SUPPORT_KUEUE_STORY_H
#define SCHEDSIM_TESTS_SUPPORT_KUEUE_STORY_H

#include "tests/support/story.h"

struct story *kueue_story_play(const struct value *situation);

/* A row of the table `admissions`. A time that never came is NEVER, and a text is empty. */
struct story_admission {
    const char *name;
    const char *queue;
    const char *flavors;
    const char *outcome;
    const char *preempted_by; /* its name alone */
    int64_t admitted_ns;
    int64_t evicted_ns;
    int64_t released_ns;
};

struct story_admissions {
    VECTOR_OF(struct story_admission);
};

/* In the order of their release. The caller frees the vector. */
struct story_admissions story_admissions(const struct story *story);

#endif
