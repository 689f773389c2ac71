#include "tests/support/scratch.h"
#include "tests/support/story.h"

#define CLASSES                                                                             \
    "- {kind: PriorityClass, metadata: {name: low}, value: 1, globalDefault: true}\n"       \
    "- {kind: PriorityClass, metadata: {name: batch}, value: 5, preemptionPolicy: Never}\n" \
    "- {kind: PriorityClass, metadata: {name: high}, value: 9}\n"

static const struct priority_case {
    const char *spec;
    const char *what_if;
    int32_t priority;
    bool never_preempts;
} cases[] = {
    {"", "", 1, false},
    {"priorityClassName: batch", "", 5, true},
    {"priorityClassName: high, priority: 3", "", 3, false},
    {"priority: 3", "", 3, false},
    {"priorityClassName: system-node-critical", "", 2000001000, false},
    {"priorityClassName: high, priority: 9", "priorityClasses: {high: {value: 2}}", 2, false},
    {"priorityClassName: high", "priorityClasses: {high: {preemptionPolicy: Never}}", 9, true},
    {"priorityClassName: batch, preemptionPolicy: Never",
     "priorityClasses: {batch: {preemptionPolicy: PreemptLowerPriority}}", 5, false},
    {"priorityClassName: traced, priority: 4",
     "priorityClasses: {traced: {preemptionPolicy: Never}}", 4, true},
    {"priority: 3", "reassign: [{namespace: default, to: batch}]", 5, true},
    {"priority: 3", "reassign: [{namespace: other, to: batch}]", 3, false},
    {"", "reassign: [{selector: {matchLabels: {app: a}}, to: high}, {to: batch}]", 9, false},
    {"priorityClassName: batch", "reassign: [{from: high, to: batch}, {from: batch, to: high}]", 9,
     false},
    {"", "reassign: [{to: new}], priorityClasses: {new: {value: 70}}", 70, false},
};

/* A placed pod, a pod from a template, and the copy that is submitted after an eviction. */
START_TEST(every_kind_of_pod_gets_its_priority)
{
    const struct priority_case *test = &cases[_i];
    struct text yaml = {0};

    // clang-format off
    text_printf(&yaml,
                "objects:\n" CLASSES NODE("n1", "4")
                POD_WITH("a", "1", "labels: {app: a}", "nodeName: n1, %s")
                "- {kind: Job, metadata: {name: j},\n"
                "   spec: {template: {metadata: {labels: {app: a}},\n"
                "                     spec: {" CONTAINERS("1") ", %s}}}}\n"
                "events: [{at: 1s, evict: {name: a}}]\n"
                "model: {resubmitOwnerless: true}\n"
                "whatIf: {%s}",
                test->spec, test->spec, test->what_if);
    // clang-format on

    struct story *story = story_play(yaml.items);

    ck_assert_uint_eq(story->pods.count, 3);
    FOR_EACH (pod, story->pods) {
        const struct pod_shape *shape = (*pod)->last->shape;

        ck_assert_int_eq(shape->priority, test->priority);
        ck_assert_int_eq((shape->flags & SHAPE_NEVER_PREEMPTS) != 0, test->never_preempts);
    }
    story_free(story);
    text_free(&yaml);
}
END_TEST

START_TEST(a_dump_without_classes_takes_their_values_from_its_pods)
{
    struct story *story =
        story_play("objects:\n" POD_WITH("a", "1", "", "priorityClassName: x")
                       POD_WITH("b", "1", "", "priorityClassName: x, priority: 8"));

    ck_assert_int_eq(story_pod(story, "a")->last->shape->priority, 8);
    story_free(story);
}
END_TEST

START_TEST(a_patch_keeps_what_admission_gave)
{
    struct story *story = story_play(
        "objects:\n" CLASSES "- {kind: RuntimeClass, metadata: {name: kata}, handler: kata, "
        "overhead: {podFixed: {cpu: 250m}},\n"
        "   scheduling: {nodeSelector: {vm: 'yes'}, tolerations: [{key: vm, operator: "
        "Exists}]}}\n" NODE(
            "n1", "4") "- {kind: Node, metadata: {name: n2, labels: {vm: 'yes'}},\n"
                       "   spec: {taints: [{key: vm, effect: NoSchedule}]}, status: {allocatable: "
                       "{cpu: 2, pods: 9}}}\n" POD_WITH(
                           "a", "1", "",
                           "runtimeClassName: kata, priorityClassName: "
                           "high") "events:\n"
                                   "- {at: 1s, patch: {kind: Pod, name: "
                                   "a}, with: {metadata: {labels: {x: "
                                   "z}}}}\n"
                                   "- {at: 2s, patch: {kind: Pod, name: "
                                   "a}, with: {spec: {" CONTAINERS("500m") "}}}\n");
    const struct story_pod *pod = story_pod(story, "a");

    ck_assert_str_eq(pod->node, "n2");
    ck_assert_int_eq(pod->last->shape->requests.cpu_milli, 750);
    ck_assert_int_eq(pod->last->shape->priority, 9);
    story_free(story);
}
END_TEST

START_TEST(a_class_that_may_not_preempt_takes_no_victim)
{
    const char *yaml = "objects:\n" CLASSES NODE("n1", "1") POD_WITH("a", "1", "", "nodeName: n1")
        POD_WITH("b", "1", "", "priorityClassName: high");
    struct story *as_is = story_play(yaml);
    struct story *edited = story_play_with((struct story_options){
        yaml, .overrides = NAMES("whatIf.priorityClasses.high.preemptionPolicy=Never")});

    ck_assert_uint_eq(as_is->preemptions.count, 1);
    ck_assert_uint_eq(edited->preemptions.count, 0);
    story_free(as_is);
    story_free(edited);
}
END_TEST

START_TEST(a_traces_pod_can_be_given_a_class_that_appears_later)
{
    write_file("pods.csv",
               "name,arrival,duration,cpu,priority,class\na,0,9,1,1,low\nb,5,9,1,7,high\n");
    write_file("s.yaml", "apiVersion: schedsim/v1\nkind: Scenario\ntrace: {files: pods.csv}\n"
                         "whatIf: {reassign: [{from: low, to: high}]}");

    struct story *story = story_play_with((struct story_options){.path = "s.yaml"});

    ck_assert_int_eq(story_pod(story, "a")->last->shape->priority, 7);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, a_traces_pod_can_be_given_a_class_that_appears_later);
    tcase_add_loop_test(tests, every_kind_of_pod_gets_its_priority, 0, COUNT_OF(cases));
    tcase_add_test(tests, a_dump_without_classes_takes_their_values_from_its_pods);
    tcase_add_test(tests, a_patch_keeps_what_admission_gave);
    tcase_add_test(tests, a_class_that_may_not_preempt_takes_no_victim);
}
