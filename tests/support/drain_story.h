/* Lines of a story about drains, and its rows by name. */
#ifndef SCHEDSIM_TESTS_SUPPORT_DRAIN_STORY_H
#define SCHEDSIM_TESTS_SUPPORT_DRAIN_STORY_H

#include <string.h>

#include "tests/support/story.h"

/* Without controllers, a budget's status stays as written and no pod comes back. */
#define STILL_CLUSTER "model: {controllers: false}\nobjects:\n" NODE("n1", "4") NODE("n2", "4")

#define OWNED_BY(kind, name) \
    "ownerReferences: [{apiVersion: apps/v1, kind: " kind ", name: " name ", controller: true}]"
#define OWNED OWNED_BY("ReplicaSet", "owner")
#define DO_NOT_DISRUPT(value) "annotations: {karpenter.sh/do-not-disrupt: \"" value "\"}"

/* A Ready pod whose label `app` is its name. It takes 30 s to stop. */
#define RUNNING_POD(name, node, metadata, spec)                                                   \
    "- {apiVersion: v1, kind: Pod, metadata: {name: " name ", labels: {app: " name "}, " metadata \
    "}, spec: {nodeName: " node ", containers: [{name: c}], " spec "}, "                          \
    "status: {phase: Running, conditions: [{type: Ready, status: \"True\"}]}}\n"

/* A budget that wants one pod of `app` to stay, and allows no disruption. */
#define SPENT_BUDGET(name, app)                                                            \
    "- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: " name          \
    ", generation: 1}, spec: {minAvailable: 1, selector: {matchLabels: {app: " app "}}}, " \
    "status: {observedGeneration: 1, disruptionsAllowed: 0, currentHealthy: 1, "           \
    "desiredHealthy: 1, expectedPods: 1}}\n"

#define DRAIN_N1(settings) "events:\n- {at: 10s, drain: {kind: Node, name: n1}, " settings "}\n"

/* Plays `yaml` with `settings` in place of its DRAIN_SETTINGS. */
#define DRAIN_SETTINGS "<settings>"
struct story *story_play_drain(const char *yaml, const char *settings);

/* Of a row of `story_row`, which must have the column. */
struct cell cell_named(const struct cell *cell, const char *column);

/* The columns of the table `drains`. A null time is NEVER, and null text is empty. */
struct drain_row {
    const char *node;
    const char *outcome;
    const char *reason;
    const char *replacement;
    int64_t start_ns;
    int64_t evicting_ns;
    int64_t end_ns;
    int64_t blocked_ns;
    int64_t worker_wait_ns;
    int64_t client_wait_ns;
    int64_t status_201;
    int64_t status_404;
    int64_t status_409;
    int64_t status_429;
    int64_t status_500;
    int64_t deletes;
    int64_t wrong_pod_evictions;
};

/* Counting from 0. The test fails if there is no such row. */
struct drain_row story_drain(const struct story *story, size_t index);

/* Fails the test unless the scenario is bad input, with `words` in the message. */
void assert_bad_input(const char *yaml, const char *words);

#define assert_contains(text, words) \
    ck_assert_msg(strstr(text, words), "\"%s\" lacks \"%s\"", text, words)

#endif
