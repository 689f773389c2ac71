/* How Jobs, pods, dumps and traces go through Kueue, and what the scheduler then sees. */
#include "sim/cluster/admission/holds.h"
#include "sim/cluster/api/api_server.h"
#include "tests/support/kueue_story.h"
#include "tests/support/scratch.h"

// clang-format off
#define FLAVOR "- {kind: ResourceFlavor, metadata: {name: f}, spec: {nodeLabels: {kubernetes.io/hostname: n1}}}\n"
#define CLUSTER_QUEUE(name, cpu, more)                                                          \
    "- {kind: ClusterQueue, metadata: {name: " name "}, spec: {namespaceSelector: {},\n"        \
    "   resourceGroups: [{coveredResources: [cpu],\n"                                           \
    "     flavors: [{name: f, resources: [{name: cpu, nominalQuota: " cpu "}]}]}], " more "}}\n"
#define QUEUE(name, cpu, more)                                                                  \
    CLUSTER_QUEUE(name, cpu, more)                                                              \
    "- {kind: LocalQueue, metadata: {name: " name "}, spec: {clusterQueue: " name "}}\n"
#define CLUSTER(cpu, more) "objects:\n" NODE("n1", "4") NODE("n2", "64") FLAVOR QUEUE("q", cpu, more)
#define PREEMPTS "preemption: {withinClusterQueue: LowerPriority}"
#define IN_Q "kueue.x-k8s.io/queue-name: q"
#define JOB_MANIFEST(name, cpu, labels, spec, pod)                                              \
    "{kind: Job, metadata: {name: " name ", labels: {" labels "}}, spec: {template: {"          \
    "metadata: {annotations: {schedsim/duration: 10m}}, spec: {" CONTAINERS(cpu) ", " pod "}}, " spec "}}"
#define JOB(name, cpu) "- " JOB_MANIFEST(name, cpu, IN_Q, "", "") "\n"
#define URGENT "- {kind: WorkloadPriorityClass, metadata: {name: urgent}, value: 9}\n"
#define CREATE_URGENT(cpu)                                                                      \
    "events:\n- {at: 1m, create: "                                                              \
    JOB_MANIFEST("urgent", cpu, IN_Q ", kueue.x-k8s.io/priority-class: urgent", "", "") "}\n"
#define MEMBER(name)                                                                            \
    POD_MANIFEST(name, "1", "labels: {" IN_Q ", kueue.x-k8s.io/pod-group-name: g},"             \
                 "annotations: {kueue.x-k8s.io/pod-group-total-count: '2'}", "")
#define WORKLOAD(name, cpu, metadata, status)                                                   \
    "- {kind: Workload, metadata: {name: " name ", " metadata "}, status: {" status "},\n"      \
    "   spec: {queueName: q, podSets: [{name: main, template: {spec: {" CONTAINERS(cpu) "}}}]}}\n"
#define ADMITTED "admission: {clusterQueue: q, podSetAssignments: [{name: main, flavors: {cpu: f}}]}"
// clang-format on

static const char *first_cause(const struct story *story)
{
    struct list holds = holds_now(api_holds(simulation_api(story->simulation)));

    ck_assert_uint_gt(holds.count, 0);
    return hold_at(holds.first)->barrier.cause.items;
}

static struct story *play_until(const char *yaml, const char *until)
{
    return story_play_with((struct story_options){yaml, .overrides = NAMES(until)});
}

START_TEST(a_job_waits_for_quota_and_then_runs_on_its_flavor)
{
    const char *yaml = CLUSTER("4", "") JOB("first", "3") JOB("second", "2");
    struct story *early = play_until(yaml, "until=1m");
    struct story *story = story_play(yaml);
    const struct story_pod *second = story_nth_pod(story, "second", 0);

    ck_assert_str_eq(first_cause(early), "ClusterQueue q has 4 cpu of flavor f, with 3 in use (Job "
                                         "default/first holds 3), but it asks for 2");
    ck_assert_str_eq(second->node, "n1");
    /* The Job controller's batch, and then Kueue's. */
    assert_soon_after(second->created_ns, 602);
    story_free(early);
    story_free(story);
}
END_TEST

START_TEST(a_victim_is_suspended_and_returns_after_its_preemptor)
{
    struct story *story =
        story_play(CLUSTER("4", PREEMPTS) URGENT JOB("low", "3") CREATE_URGENT("3"));
    const struct story_pod *urgent = story_nth_pod(story, "urgent", 0);

    ck_assert_uint_eq(story->preemptions.count, 1);
    ck_assert_ptr_eq(story->preemptions.items[0].preemptor, urgent);
    ck_assert_ptr_eq(story->preemptions.items[0].victim, story_nth_pod(story, "low", 0));
    /* Quota returns at once, and the node only after the victim's grace period. */
    assert_soon_after(urgent->created_ns, 60);
    assert_soon_after(urgent->bound_ns, 90);
    ck_assert_int_eq(story_nth_pod(story, "low", 1)->last->phase, POD_SUCCEEDED);
    story_free(story);
}
END_TEST

START_TEST(a_job_that_fits_no_node_is_evicted_and_backs_off)
{
    struct story *story =
        story_play("until: 10m\nkueue: {waitForPodsReady: {timeout: 1m}}\n" CLUSTER(
            "8", "") "- {apiVersion: config.kueue.x-k8s.io/v1beta2, kind: Configuration, "
                     "waitForPodsReady: {requeuingStrategy: {backoffLimitCount: 2}}}\n" JOB("wide",
                                                                                            "5"));

    ck_assert_uint_eq(story->pods.count, 3);
    ck_assert_str_eq(story->pods.items[0]->node, "");
    assert_soon_after(story->pods.items[1]->created_ns, 120);
    assert_soon_after(story->pods.items[2]->created_ns, 300);
    ck_assert_ptr_nonnull(strstr(first_cause(story), "deactivated"));
    story_free(story);
}
END_TEST

START_TEST(a_run_ends_although_timeouts_could_go_on)
{
    struct story *story = story_play(CLUSTER("8", "") JOB("wide", "5"));

    ck_assert_uint_eq(story->pods.count, 1);
    ck_assert_int_lt(story->end_ns, MINUTE_NS);
    story_free(story);
}
END_TEST

START_TEST(a_run_ends_although_each_pod_that_times_out_is_replaced)
{
    struct story *story = story_play("kueue: {waitForPodsReady: {timeout: 1m}}\n" CLUSTER(
        "8", "") "- {kind: Deployment, metadata: {name: web, labels: {" IN_Q
                 "}}, spec: {template: {spec: {" CONTAINERS("5") "}}}}\n");

    ck_assert_uint_eq(story->pods.count, 2);
    ck_assert_int_lt(story->end_ns, 2 * MINUTE_NS);
    story_free(story);
}
END_TEST

START_TEST(block_admission_admits_one_job_at_a_time)
{
    struct story *story = story_play(CLUSTER(
        "4", "") "- {kind: ConfigMap, metadata: {name: kueue-manager-config}, data: {config.yaml: "
                 "'{apiVersion: config.kueue.x-k8s.io/v1beta1, kind: Configuration, "
                 "waitForPodsReady: {enable: true}}'}}\n" JOB("first", "1") JOB("second", "1"));

    assert_soon_after(story_nth_pod(story, "second", 0)->created_ns, 5);
    story_free(story);
}
END_TEST

START_TEST(a_group_is_gated_until_it_is_whole)
{
    const char *yaml =
        CLUSTER("4", "") "- " MEMBER("a") "\nevents: [{at: 1m, create: " MEMBER("b") "}]";
    struct story *early = play_until(yaml, "until=30s");
    struct story *story = story_play(yaml);

    ck_assert_str_eq(first_cause(early), "Kueue waits for all 2 pods of the group, and has 1");
    assert_soon_after(story_pod(story, "a")->bound_ns, 60);
    ck_assert_str_eq(story_pod(story, "b")->node, "n1");
    story_free(early);
    story_free(story);
}
END_TEST

START_TEST(a_group_is_preempted_whole_and_holds_its_quota_until_it_is_gone)
{
    struct story *story = story_play(CLUSTER("2", PREEMPTS) URGENT
                                     "- " MEMBER("a") "\n- " MEMBER("b") "\n" CREATE_URGENT("1"));

    ck_assert_uint_eq(story->preemptions.count, 2);
    assert_soon_after(story_nth_pod(story, "urgent", 0)->created_ns, 90);
    story_free(story);
}
END_TEST

START_TEST(each_pod_of_a_labelled_deployment_is_queued_alone)
{
    struct story *story = story_play(
        CLUSTER("2", "") "- {kind: Deployment, metadata: {name: web, labels: {" IN_Q "}}, spec: "
                         "{replicas: 3, template: {spec: {" CONTAINERS("1") "}}}}\n");

    ck_assert_str_eq(story_nth_pod(story, "web", 1)->node, "n1");
    ck_assert_str_eq(story_nth_pod(story, "web", 2)->node, "");
    ck_assert_double_eq(story_total(story, "pods_held"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_dumps_workloads_hold_the_quota_that_they_were_given)
{
    // clang-format off
    struct story *story = story_play(
        CLUSTER("4", "")
        WORKLOAD("ray", "2", "ownerReferences: [{kind: RayJob, name: ray}]", ADMITTED)
        WORKLOAD("done", "4", "", ADMITTED ", conditions: [{type: Finished, status: 'True'}]")
        JOB("waits", "1")
        JOB("runs", "2")
        WORKLOAD("job-runs", "2", "ownerReferences: [{kind: Job, name: runs}]", ADMITTED)
        "until: 1m");
    // clang-format on

    ck_assert_uint_eq(story_count_pods(story, "runs"), 1);
    ck_assert_ptr_nonnull(
        strstr(first_cause(story), "(Workload default/ray holds 2, Job default/runs 2)"));
    ck_assert_int_eq(story_count_notes(story, "RayJob is not simulated"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_change_to_a_queue_brings_back_the_parked_a_second_later)
{
    struct story *story =
        story_play(CLUSTER("1", "cohortName: all")
                       JOB("job", "2") "events:\n- {at: 1m, create: {kind: Cohort, "
                                       "metadata: {name: all}, spec: {resourceGroups: "
                                       "[{coveredResources: [cpu], flavors: [{name: f, "
                                       "resources: [{name: cpu, nominalQuota: 1}]}]}]}}}\n");

    assert_soon_after(story_nth_pod(story, "job", 0)->created_ns, 61);
    story_free(story);
}
END_TEST

static const struct {
    const char *yaml;
    const char *cause;
} waits[] = {
    {"objects:\n- " JOB_MANIFEST("j", "1", IN_Q, "suspend: true", ""),
     "Kueue has no LocalQueue default/q"},
    {"objects:\n" QUEUE("q", "4", "") JOB("j", "1"),
     "inactive, since there is no ResourceFlavor f"},
    {CLUSTER("4", "") "- " JOB_MANIFEST("j", "1", IN_Q ", kueue.x-k8s.io/priority-class: x", "",
                                        ""),
     "no WorkloadPriorityClass x"},
    {CLUSTER("4", "") "- " JOB_MANIFEST("j", "1", IN_Q, "", "overhead: {memory: 1Gi}"),
     "has no quota of memory"},
    {CLUSTER("4", "") "- " JOB_MANIFEST("j", "1", IN_Q, "",
                                        "nodeSelector: {kubernetes.io/hostname: n2}"),
     "selectors rule out"},
    {CLUSTER(
         "4",
         "cohortName: a") "- {kind: Cohort, metadata: {name: a}, spec: {parentName: a}}\n" JOB("j",
                                                                                               "1"),
     "form a cycle"},
    {CLUSTER("4", "cohortName: a") QUEUE("r", "2", "cohortName: a") "- " JOB_MANIFEST(
         "b", "4", "kueue.x-k8s.io/queue-name: r", "",
         "") "\nevents: [{at: 1s, create: " JOB_MANIFEST("j", "3", IN_Q, "", "") "}]",
     "cohort a leaves it 2, as other queues borrow (Job default/b holds 4), but it asks for 3"},
};

START_TEST(a_hold_names_what_is_in_the_way)
{
    struct story *story = play_until(waits[_i].yaml, "until=1m");

    ck_assert_msg(strstr(first_cause(story), waits[_i].cause), "%s", first_cause(story));
    story_free(story);
}
END_TEST

START_TEST(a_traces_users_are_mapped_to_queues_and_its_victims_come_back)
{
    write_file("pods.csv",
               "name,arrival,duration,cpu,namespace\na1,0,100,2,a\na2,0,100,2,a\nb1,10,20,2,b\n");
    write_file("s.yaml",
               "apiVersion: schedsim/v1\nkind: Scenario\nuntil: 10m\nkueue: {queueBy: user}\n"
               "trace: {files: pods.csv, nodes: 0}\nobjects:\n" NODE("n1", "9")
                   FLAVOR CLUSTER_QUEUE("a", "2", "cohortName: all") CLUSTER_QUEUE(
                       "b", "2", "cohortName: all, preemption: {reclaimWithinCohort: Any}"));

    struct story *story = story_play_with((struct story_options){.path = "s.yaml"});
    struct story_admissions admissions = story_admissions(story);

    ck_assert_uint_eq(admissions.count, 4);
    ck_assert_str_eq(admissions.items[0].preempted_by, "b1");
    ck_assert_str_eq(admissions.items[0].name, admissions.items[3].name);
    ck_assert_str_eq(admissions.items[3].outcome, "finished");
    vector_free(&admissions);
    story_free(story);
}
END_TEST

static const struct {
    const char *yaml;
    const char *error;
} refusals[] = {
    {CLUSTER("4", "preemption: {borrowWithinCohort: {policy: LowerPriority}}"), "needs a reclaim"},
    {CLUSTER("4, borrowingLimit: 1", ""), "needs a cohort"},
    {CLUSTER("4, lendingLimit: 5", "cohortName: a"), "may not pass the nominalQuota"},
    {CLUSTER("4", "queueingStrategy: FIFO"), "StrictFIFO"},
    {"kueue: {queueBy: user}", "needs ClusterQueues"},
    {"kueue: {queueBy: team}", "label:KEY"},
};

START_TEST(what_kueue_would_refuse_is_bad_input)
{
    struct story *story =
        story_play_with((struct story_options){refusals[_i].yaml, .may_fail = true});

    ck_assert_msg(strstr(story->error.message, refusals[_i].error), "%s", story->error.message);
    story_free(story);
}
END_TEST

START_TEST(a_misspelt_field_of_a_queue_is_noted)
{
    struct story *story = story_play(
        CLUSTER("4", "fairSharing: {wieght: 2}, preemption: {borrowWithinCohort: {polcy: Never}}"));

    ck_assert_int_eq(story_count_notes(story, "did you mean \"weight\""), 1);
    ck_assert_int_eq(story_count_notes(story, "did you mean \"policy\""), 1);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, a_job_waits_for_quota_and_then_runs_on_its_flavor);
    tcase_add_test(tests, a_victim_is_suspended_and_returns_after_its_preemptor);
    tcase_add_test(tests, a_job_that_fits_no_node_is_evicted_and_backs_off);
    tcase_add_test(tests, a_run_ends_although_timeouts_could_go_on);
    tcase_add_test(tests, a_run_ends_although_each_pod_that_times_out_is_replaced);
    tcase_add_test(tests, block_admission_admits_one_job_at_a_time);
    tcase_add_test(tests, a_group_is_gated_until_it_is_whole);
    tcase_add_test(tests, a_group_is_preempted_whole_and_holds_its_quota_until_it_is_gone);
    tcase_add_test(tests, each_pod_of_a_labelled_deployment_is_queued_alone);
    tcase_add_test(tests, a_dumps_workloads_hold_the_quota_that_they_were_given);
    tcase_add_test(tests, a_change_to_a_queue_brings_back_the_parked_a_second_later);
    tcase_add_loop_test(tests, a_hold_names_what_is_in_the_way, 0, COUNT_OF(waits));
    tcase_add_test(tests, a_traces_users_are_mapped_to_queues_and_its_victims_come_back);
    tcase_add_test(tests, a_misspelt_field_of_a_queue_is_noted);
    tcase_add_loop_test(tests, what_kueue_would_refuse_is_bad_input, 0, COUNT_OF(refusals));
}
