/* Generated workloads, played to the end. */
#include "sim/cluster/api/api_server.h"
#include "tests/support/story.h"

#define FLEET(settings) \
    "generate:\n"       \
    "  nodes: {n: {template: {status: {allocatable: {cpu: 4, pods: 9}}}, " settings "}}\n"

static size_t count_objects(const struct story *story, enum kind kind)
{
    return api_store(simulation_api(story->simulation))->of_kind[kind].count;
}

START_TEST(a_pod_waits_until_the_joining_node_is_ready)
{
    // clang-format off
    struct story *story = story_play(
        FLEET("count: 0, joins: {count: 1, start: 10s, readyAfter: 20s}")
        "  pods: {web: {count: 1, requests: {cpu: 1}}}\n");
    // clang-format on

    assert_soon_after(story_pod(story, "web-0")->bound_ns, 30);
    story_free(story);
}

START_TEST(a_group_lasts_as_long_as_its_members)
{
    /* The second gang starts when the first ends, and is still running at the end. */
    struct story *story = story_play(
        "until: 15m\n" FLEET("count: 2") "  pods: {train: {count: 2, rate: 1, arrivals: constant, "
                                         "lifetime: 10m, requests: {cpu: 4}, gang: {size: 2}}}\n");

    ck_assert_int_ge(story_pod(story, "train-1-1")->bound_ns, 10 * MINUTE_NS);
    ck_assert_int_ne(story_pod(story, "train-1-1")->bound_ns, NEVER);
    ck_assert_uint_eq(count_objects(story, KIND_POD_GROUP), 1);
    story_free(story);
}

START_TEST(an_endless_workload_needs_an_end)
{
    struct story *story = story_play_with((struct story_options){
        .yaml = FLEET("count: 1") "  services: {api: {rate: 1}}\n", .may_fail = true});

    ck_assert_ptr_nonnull(strstr(story->error.message, "never ends"));
    story_free(story);
}

static struct story *play_example(const char *policy)
{
    return story_play_with((struct story_options){
        .path = SOURCE_DIR "/scenarios/churn-5000-nodes.yaml",
        .overrides = NAMES(policy, "until=20s", "generate.nodes.worker.count=50")});
}

START_TEST(every_policy_sees_the_same_workload)
{
    struct story *first = play_example("scheduler.requeue=unconditional");
    struct story *second = play_example("scheduler.requeue=hints");

    ck_assert_uint_gt(first->pods.count, 1000);
    ck_assert_uint_eq(first->pods.count, second->pods.count);
    for (size_t i = 0; i < first->pods.count; i++) {
        ck_assert_int_eq(first->pods.items[i]->created_ns, second->pods.items[i]->created_ns);
        ck_assert_int_eq(first->pods.items[i]->last->duration_ns,
                         second->pods.items[i]->last->duration_ns);
    }
    story_free(first);
    story_free(second);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_pod_waits_until_the_joining_node_is_ready);
    tcase_add_test(tests, a_group_lasts_as_long_as_its_members);
    tcase_add_test(tests, an_endless_workload_needs_an_end);
    tcase_add_test(tests, every_policy_sees_the_same_workload);
}
