/*
 * kubelab's two backlog workloads, against what the real schedulers did: see baseline.jsonl there.
 */
#include "tests/support/story.h"

enum { NODES = 200, STUCK = 100, JOBS = 100, FIRST_JOB_MS = 5000, JOB_INTERVAL_MS = 500 };

#define TOLERANCE 0.05

#define SMALL "resources: {requests: {cpu: 100m, memory: 500Mi}}"
#define PORT SMALL ", ports: [{containerPort: 8080, hostPort: 8080}]"
#define NUMBERED_POD(container, spec)                                                             \
    "{apiVersion: v1, kind: Pod, metadata: {name: %s-%d}, spec: {terminationGracePeriodSeconds: " \
    "0, containers: [{name: c, " container "}]" spec "}}"

static void write_objects(struct text *yaml, bool with_large_pods)
{
    text_append(yaml, "objects:\n");
    for (int i = 0; i < NODES; i++) {
        text_printf(yaml, "- " NODE_MANIFEST("node-%d", "4") "\n", i, i);
        text_printf(yaml, "- " NUMBERED_POD(PORT, ", nodeName: node-%d") "\n", "holder", i, i);
    }
    for (int i = 0; i < STUCK; i++) {
        text_printf(yaml, "- " NUMBERED_POD(PORT, "") "\n", "port", i);
        text_printf(yaml, "- " NUMBERED_POD(SMALL, ", nodeSelector: {disk: ssd}") "\n", "ssd", i);
        if (with_large_pods)
            text_printf(yaml, "- " NUMBERED_POD("resources: {requests: {cpu: 9}}", "") "\n",
                        "large", i);
    }
}

static void write_churn(struct text *yaml)
{
    text_append(yaml, "events:\n");
    for (int i = 0; i < JOBS; i++) {
        int at_ms = FIRST_JOB_MS + JOB_INTERVAL_MS * i;

        text_printf(yaml, "- {at: %dms, create: " NUMBERED_POD(SMALL, "") "}\n", at_ms, "job", i);
        text_printf(
            yaml,
            "- {at: %dms, create: {apiVersion: v1, kind: Service, metadata: {name: svc-%d}}}\n",
            at_ms + 100, i);
        text_printf(yaml,
                    "- {at: %dms, patch: {kind: Node, name: node-%d}, with: {metadata: {labels: "
                    "{rev: two}}}}\n",
                    at_ms + 200, i);
        text_printf(yaml, "- {at: %dms, delete: {kind: Pod, name: job-%d}, gracePeriod: 0s}\n",
                    at_ms + 5300, i);
    }
}

static double failed_attempts(bool with_large_pods, const char *setting)
{
    struct text yaml = {0};
    double failed = 0;

    text_append(&yaml, "until: 62s\nmodel: {kubelet: false, controllers: false}\n"
                       "scheduler: {config: {clientConnection: {qps: 5000, burst: 5000}}}\n");
    write_objects(&yaml, with_large_pods);
    write_churn(&yaml);

    struct story *story =
        story_play_with((struct story_options){text_string(&yaml), .overrides = NAMES(setting)});

    FOR_EACH (attempt, story->attempts)
        failed += attempt->result != RESULT_SCHEDULED;
    story_free(story);
    text_free(&yaml);
    return failed;
}

static const struct {
    bool with_large_pods;
    const char *setting;
    double really_failed;
} rows[] = {
    {false, "scheduler.requeue=unconditional", 1623},
    {false, "scheduler.requeue=events", 900},
    {false, "scheduler.requeue=hints", 200},
    {true, "scheduler.requeue=unconditional", 2426},
    {true, "scheduler.requeue=events", 1700},
    {true, "scheduler.requeue=hints", 10300},
    {true, "scheduler.featureGates.SchedulerPopFromBackoffQ=false", 1000},
};

START_TEST(as_many_attempts_fail_as_on_the_real_scheduler)
{
    ck_assert_double_eq_tol(failed_attempts(rows[_i].with_large_pods, rows[_i].setting),
                            rows[_i].really_failed, TOLERANCE * rows[_i].really_failed);
}
END_TEST

START_TEST(the_ideal_policy_fails_each_stuck_pod_once)
{
    ck_assert_double_eq(failed_attempts(true, "scheduler.requeue=ideal"), 3 * STUCK);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, as_many_attempts_fail_as_on_the_real_scheduler, 0, COUNT_OF(rows));
    tcase_add_test(tests, the_ideal_policy_fails_each_stuck_pod_once);
}
