/* How a run takes its input, how pods live on their nodes, and when it all ends. */
#include <string.h>

#include "tests/support/story.h"

#define ONE_NODE "objects:\n" NODE("n1", "1")
#define LASTS(duration) "annotations: {schedsim/duration: " duration "}"
#define DELETE_A(at, more) "- {at: " at ", delete: {kind: Pod, name: a}" more "}\n"

START_TEST(a_pod_starts_gets_ready_succeeds_and_makes_room)
{
    struct story *story = story_play(ONE_NODE POD_WITH("a", "1", LASTS("90s"), "") POD("b", "1"));
    const struct story_pod *a = story_pod(story, "a");

    ck_assert_int_eq(a->ready_ns, a->bound_ns + 5 * SECOND_NS);
    ck_assert_int_eq(a->gone_ns, a->bound_ns + 90 * SECOND_NS);
    ck_assert_int_eq(a->last->phase, POD_SUCCEEDED);
    assert_soon_after(story_pod(story, "b")->bound_ns, 90);
    story_free(story);
}
END_TEST

static const struct {
    const char *yaml;
    int64_t gone_ns;
} deletions[] = {
    {DELETE_A("10s", ""), 40 * SECOND_NS},
    {DELETE_A("10s", ", gracePeriod: 0s"), 10 * SECOND_NS},
    {DELETE_A("10s", "") DELETE_A("12s", ", gracePeriod: 5s"), 17 * SECOND_NS},
    {DELETE_A("10s", "") DELETE_A("12s", ", gracePeriod: 5m"), 40 * SECOND_NS},
    {DELETE_A("10s", "") "model: {podShutdown: 2s}", 12 * SECOND_NS},
    {DELETE_A("10s", "") "model: {kubelet: false}", NEVER},
    {DELETE_A("10s", "") "- {at: 20s, failNode: {name: n1}}\n- {at: 45s, recoverNode: {name: n1}}",
     45 * SECOND_NS},
};

START_TEST(a_deleted_pod_goes_when_its_grace_is_over)
{
    struct text yaml = {0};

    text_printf(&yaml, ONE_NODE POD("a", "1") "events:\n%s", deletions[_i].yaml);

    struct story *story = story_play(yaml.items);

    ck_assert_int_eq(story_pod(story, "a")->gone_ns, deletions[_i].gone_ns);
    story_free(story);
    text_free(&yaml);
}
END_TEST

START_TEST(a_placed_pod_is_ready_unless_its_conditions_say_otherwise)
{
    // clang-format off
    struct story *story = story_play(
        "until: 1h\n"
        ONE_NODE
        POD_WITH("bare", "0", "", "nodeName: n1")
        "- {kind: Pod, metadata: {name: sick}, spec: {nodeName: n1, " CONTAINERS("0") "},\n"
        "   status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}}\n");
    // clang-format on

    ck_assert_int_eq(story_pod(story, "bare")->ready_ns, 0);
    ck_assert_int_eq(story_pod(story, "sick")->ready_ns, NEVER);
    ck_assert_int_eq(story->end_ns, HOUR_NS);
    story_free(story);
}
END_TEST

START_TEST(the_order_of_objects_does_not_matter)
{
    struct story *story = story_play(
        "objects:\n" POD_WITH("a", "1", "", "priorityClassName: high")
            NODE("n1", "1") "- {kind: PriorityClass, metadata: {name: high}, value: 9}\n");

    ck_assert_int_eq(story_pod(story, "a")->attempts, 1);
    ck_assert_str_eq(story_pod(story, "a")->node, "n1");
    ck_assert_int_eq(story_pod(story, "a")->last->shape->priority, 9);
    story_free(story);
}
END_TEST

static const struct complaint {
    const char *yaml;
    const char *words;
} warnings[] =
    {
        {ONE_NODE "events:\n" DELETE_A("1s", ""), "the Pod that it names did not exist"},
        {ONE_NODE "events: [{at: 1s, patch: {kind: Node, name: n2}, with: {}}]",
         "the Node that it names"},
        {ONE_NODE "events: [{at: 1s, failNode: {name: n2}}]", "the Node that it names"},
        {ONE_NODE "events: [{at: 1s, create: " NODE_MANIFEST("n1", "2") "}]",
         "one of its name still existed"},
        {ONE_NODE
         "events: [{at: 1s, create: " POD_MANIFEST("a", "1", "", "priorityClassName: x") "}]",
         "refused a Pod for PriorityClass x"},
        {ONE_NODE POD_WITH("a", "1", "", "nodeName: n2"), "a node that is not among the objects"},
        {ONE_NODE POD_WITH("a", "1", "", "runtimeClassName: kata"),
         "there is no RuntimeClass kata"},
        {ONE_NODE
         "model: {kubelet: false, controllers: false}\nevents: [{at: 1s, failNode: {name: n1}}]",
         "`model` turns off"},
        {ONE_NODE "whatIf: {priorityClasses: {btach: {value: 1}}}", "btach, which no pod has"},
        {ONE_NODE "whatIf: {reassign: [{namespace: x, to: low}]}", "covers no pod"},
        {ONE_NODE "- {kind: ReplicaSet, metadata: {name: r}, spec: {template: {metadata: {" LASTS(
             "1s") "}, spec: {" CONTAINERS("1") "}}}}",
         "it would never end: pods end and are replaced"},
        {ONE_NODE POD("a", "100") POD("b", "100") "model: {costs: {attempt: 6m}}",
         "faster than the scheduler can try them"},
},
  errors[] = {
      {ONE_NODE NODE("n1", "2"), ":3: there is already a Node called n1"},
      {ONE_NODE POD_WITH("a", "1", "", "priorityClassName: x"), ":3: there is no PriorityClass x"},
      {"model: {kubelets: false}", "kubelet"},
      {"model: {controllerLatency: 0s}", "must be more than 0"},
      {"model: {controllers: false, resubmitOwnerless: true}", "need controllers: true"},
      {"generate: {pods: {web: {rate: 1/s, requests: {cpu: 1}}}}", "never ends"},
      {ONE_NODE POD("a", "1") "whatIf: {reassign: [{to: low}]}",
       ":4: there is no PriorityClass low"},
      {"whatIf: {reassign: [{to: low, selector: {app: web}}]}", "app"},
};

START_TEST(what_cannot_be_done_is_counted)
{
    struct story *story = story_play(warnings[_i].yaml);

    ck_assert_int_eq(story_count_notes(story, warnings[_i].words), 1);
    story_free(story);
}
END_TEST

START_TEST(bad_input_is_refused_with_its_cause)
{
    struct story *story =
        story_play_with((struct story_options){errors[_i].yaml, .may_fail = true});

    ck_assert_int_eq(story->error.status, EXIT_BAD_INPUT);
    ck_assert_msg(strstr(story->error.message, errors[_i].words), "%s", story->error.message);
    story_free(story);
}
END_TEST

START_TEST(a_pod_that_never_fits_does_not_keep_the_run_going)
{
    struct story *story = story_play(ONE_NODE POD("a", "2"));

    ck_assert_int_eq(story_pod(story, "a")->attempts, 1);
    assert_soon_after(story->end_ns, 0);
    ck_assert_uint_eq(story->notes.count, 0);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_pod_starts_gets_ready_succeeds_and_makes_room);
    tcase_add_loop_test(tests, a_deleted_pod_goes_when_its_grace_is_over, 0, COUNT_OF(deletions));
    tcase_add_test(tests, a_placed_pod_is_ready_unless_its_conditions_say_otherwise);
    tcase_add_test(tests, the_order_of_objects_does_not_matter);
    tcase_add_loop_test(tests, what_cannot_be_done_is_counted, 0, COUNT_OF(warnings));
    tcase_add_loop_test(tests, bad_input_is_refused_with_its_cause, 0, COUNT_OF(errors));
    tcase_add_test(tests, a_pod_that_never_fits_does_not_keep_the_run_going);
}
