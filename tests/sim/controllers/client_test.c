/* How fast controllers act: their rate limit, slow start, and retries after a refusal. */
#include "tests/support/workload_story.h"

#define BIG_NODES "objects:\n" NODE("n1", "200") NODE("n2", "200")
#define QUOTA(pods) \
    "- {kind: ResourceQuota, metadata: {name: web}, spec: {hard: {pods: " pods "}}}\n"

static const struct {
    const char *setting;
    int64_t last_ms; /* when the last of 130 pods is made */
} rates[] = {
    {"seed=1", 5000},
    {"model.controllerQPS=50", 2000},
    {"model.controllerBurst=110", 1000},
    {"model.controllerQPS=0", 0},
};

START_TEST(pods_past_the_burst_are_made_at_the_clients_rate)
{
    struct story *story = story_play_with((struct story_options){
        .yaml = BIG_NODES WORKLOAD("Deployment", "replicas: 130", ""),
        .overrides = NAMES(rates[_i].setting),
    });

    ck_assert_uint_eq(story->pods.count, 130);
    ck_assert_int_eq(story->pods.items[129]->created_ns, rates[_i].last_ms * MILLISECOND_NS);
    story_free(story);
}
END_TEST

START_TEST(batches_double)
{
    static const int64_t batch_of[] = {0, 1, 1, 2, 2, 2, 2, 3};
    struct story *story = story_play(BIG_NODES WORKLOAD("ReplicaSet", "replicas: 8", ""));

    for (size_t i = 0; i < COUNT_OF(batch_of); i++)
        ck_assert_int_eq(story->pods.items[i]->created_ns, batch_of[i] * 10 * MILLISECOND_NS);
    story_free(story);
}
END_TEST

static const char *const deletions[] = {
    BIG_NODES WORKLOAD("ReplicaSet", "replicas: 130", "") "events:\n" SCALE("1m", "ReplicaSet",
                                                                            "0"),
    BIG_NODES WORKLOAD("StatefulSet", "replicas: 130, podManagementPolicy: Parallel",
                       "") "events:\n" SCALE("1m", "StatefulSet", "0"),
    BIG_NODES WORKLOAD("Job", "parallelism: 130", "") "events:\n"
                                                      "- {at: 1m, delete: {kind: Job, name: web}}",
};

START_TEST(deletions_are_limited_too)
{
    struct story *story = story_play(deletions[_i]);
    int64_t last_ns = 0;

    FOR_EACH (pod, story->pods)
        last_ns = MAX(last_ns, (*pod)->terminating_ns);
    assert_soon_after(last_ns, 65);
    story_free(story);
}
END_TEST

#define RAISE_QUOTA "events:\n" PATCH("100s", "ResourceQuota", "{spec: {hard: {pods: 1}}}")

static const struct {
    const char *yaml;
    int64_t seconds; /* the sum of the backoffs, once that has passed 100 s */
} retries[] = {
    {ONE_NODE QUOTA("0") WORKLOAD("ReplicaSet", "replicas: 1", "") RAISE_QUOTA, 163},
    {ONE_NODE QUOTA("0") WORKLOAD("StatefulSet", "replicas: 1", "") RAISE_QUOTA, 163},
    {ONE_NODE QUOTA("0") WORKLOAD("DaemonSet", "minReadySeconds: 0", "") RAISE_QUOTA, 163},
    {ONE_NODE QUOTA("0") WORKLOAD("Job", "parallelism: 1", "") RAISE_QUOTA, 121},
};

START_TEST(a_refused_pod_is_tried_again_after_a_backoff_that_doubles)
{
    struct story *story = story_play(retries[_i].yaml);

    ck_assert_uint_eq(story->pods.count, 1);
    ck_assert_int_eq(story->pods.items[0]->created_ns / SECOND_NS, retries[_i].seconds);
    story_free(story);
}
END_TEST

START_TEST(retries_that_cannot_pass_let_the_run_end)
{
    struct story *story = story_play(ONE_NODE QUOTA("1") WORKLOAD("Deployment", "replicas: 2", ""));

    ck_assert_uint_eq(story->pods.count, 1);
    ck_assert_int_lt(story->end_ns, 6 * SECOND_NS);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, pods_past_the_burst_are_made_at_the_clients_rate, 0,
                        COUNT_OF(rates));
    tcase_add_test(tests, batches_double);
    tcase_add_loop_test(tests, deletions_are_limited_too, 0, COUNT_OF(deletions));
    tcase_add_loop_test(tests, a_refused_pod_is_tried_again_after_a_backoff_that_doubles, 0,
                        COUNT_OF(retries));
    tcase_add_test(tests, retries_that_cannot_pass_let_the_run_end);
}
