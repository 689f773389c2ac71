#include "tests/support/answers.h"

#define TWO_ZONES ZONAL_NODE("a1", "a", "4", "") ZONAL_NODE("b1", "b", "4", "")
#define APART POD_TERM("podAntiAffinity", "web", HOST_KEY)
#define IN_A "nodeSelector: {" ZONE_KEY ": a}"
#define AGENT "- " WORKLOAD_MANIFEST("DaemonSet", "agent", "", "100m", "") "\n"
#define WEB(own, cpu, pod) WORKLOAD_MANIFEST("Deployment", "web", own, cpu, pod)
#define EDIT "edit.yaml"
#define NO_GAP "strategy: {rollingUpdate: {maxUnavailable: 0}}"

static const struct {
    const char *objects;
    const char *edit;
    const char *flag;
    const char *findings; /* subject, workload and problem */
    const char *cause;    /* of the last */
} cases[] = {
    {TWO_ZONES AGENT DEPLOYMENT("web", "2", "1", ""), NULL, "--lose=node", ""},
    {TWO_ZONES DEPLOYMENT("web", "2", "3", ""), NULL, "--lose=zone",
     "a Deployment/default/web short;b Deployment/default/web short;", "a1 is 2 CPUs short"},
    {TWO_ZONES DEPLOYMENT("web", "2", "1", IN_A), NULL, "--lose=" ZONE_KEY,
     "a Deployment/default/web down;a Deployment/default/web short;", "nodeSelector"},
    /* What was short before is no finding. */
    {TWO_ZONES DEPLOYMENT("huge", "2", "9", ""), NULL, "--lose=node", ""},
    {TWO_ZONES POD_WITH("lone", "1", "", "nodeName: b1"), NULL, "--lose=node",
     "b1 Pod/default/lone short;", "no controller"},

    {TWO_ZONES DEPLOYMENT("web", "2", "1", ""), WEB("", "2", ""), "--apply=" EDIT, ""},
    {TWO_ZONES DEPLOYMENT("web", "2", "1", ""), WEB("replicas: 9", "1", ""), "--apply=" EDIT,
     EDIT " Deployment/default/web short;", "not enough CPU"},
    {TWO_ZONES DEPLOYMENT("web", "2", "1", APART), WEB(NO_GAP, "2", APART), "--apply=" EDIT,
     EDIT " Deployment/default/web short;", "anti-affinity"},
    {TWO_ZONES DEPLOYMENT("web", "2", "1", ""), WEB("strategy: {type: Recreate}", "2", ""),
     "--apply=" EDIT, EDIT " Deployment/default/web down;", "Recreate"},
    {TWO_ZONES HIGH_CLASS DEPLOYMENT("etl", "2", "3", ""), WEB("", "3", "priorityClassName: high"),
     "--apply=" EDIT, EDIT " Deployment/default/etl short;", "it is preempted"},
    {TWO_ZONES CPU_QUOTA("2") DEPLOYMENT("web", "2", "1", ""), WEB(NO_GAP, "900m", ""),
     "--apply=" EDIT, EDIT " Deployment/default/web short;", "ResourceQuota"},

    {TWO_ZONES DEPLOYMENT("web", "2", "1", "") BUDGET("web", "minAvailable: 1"), NULL, "--drain",
     ""},
    {TWO_ZONES DEPLOYMENT("web", "2", "1", IN_A), NULL, "--drain",
     "a1 Deployment/default/web down;", "no PodDisruptionBudget"},
    {TWO_ZONES DEPLOYMENT("web", "2", "1", IN_A) BUDGET("web", "minAvailable: 1"), NULL, "--drain",
     "a1 Deployment/default/web blocked;", "a1 is cordoned"},
};

START_TEST(only_what_gets_worse_is_a_finding)
{
    struct arena arena = {0};
    struct text found = {0};

    write_cluster(cases[_i].objects);
    write_file(EDIT, cases[_i].edit ? cases[_i].edit : "");

    struct outcome outcome = SCHEDSIM("check", CLUSTER, cases[_i].flag, "--json");
    const struct value *answer = answer_of(&arena, outcome);
    const struct value *findings = value_get(answer, "findings");

    FOR_EACH (finding, *findings)
        text_printf(&found, "%s %s %s;", text_at(finding, "subject"), text_at(finding, "workload"),
                    text_at(finding, "problem"));
    ck_assert_str_eq(text_string(&found), cases[_i].findings);
    ck_assert_str_eq(text_at(answer, "ok"), findings->count ? "false" : "true");
    ck_assert_int_eq(outcome.status, findings->count ? EXIT_FINDING : EXIT_DONE);
    if (findings->count)
        assert_contains(text_at(&findings->items[findings->count - 1], "cause"), cases[_i].cause);
    text_free(&found);
    arena_free(&arena);
}
END_TEST

#define SMALL_WEB TWO_ZONES DEPLOYMENT("web", "2", "1", "")

static const struct {
    const char *objects;
    const char *edit; /* NULL for a drain */
    const char *words;
} silences[] = {
    {TWO_ZONES DEPLOYMENT("web", "3", "3", ""), WEB(NO_GAP, "30", ""),
     "Not new, so no finding: Deployment default/web is left with 2 of its 3 pods Ready"},
    {TWO_ZONES DEPLOYMENT("web", "2", "9", ""), NULL, "is left with 0 of its 2 pods Ready"},
    {TWO_ZONES DEPLOYMENT("web", "2", "3", ""), NULL,
     "no other node takes 1 pod of Deployment default/web"},
    {SMALL_WEB, WEB("paused: true", "30", ""), "keeps old pods, since it is paused"},
    {SMALL_WEB, WEB("replicas: 0", "1", ""), "scales Deployment default/web from 2 to 0"},
    {SMALL_WEB, WORKLOAD_MANIFEST("Deployment", "wbe", "", "1", ""),
     "creates Deployment default/wbe"},
    {SMALL_WEB, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}", "starts no rollout"},
    {SMALL_WEB,
     "{apiVersion: batch/v1, kind: CronJob, metadata: {name: n}, spec: {schedule: '@daily', "
     "jobTemplate: {spec: {template: {spec: {" CONTAINERS("30") "}}}}}}",
     "a CronJob's Jobs are not played"},
};

START_TEST(a_safe_answer_says_what_it_does_not_vouch_for)
{
    write_cluster(silences[_i].objects);
    write_file(EDIT, silences[_i].edit ? silences[_i].edit : "");

    struct outcome outcome =
        SCHEDSIM("check", CLUSTER, silences[_i].edit ? "--apply=" EDIT : "--drain");

    ck_assert_int_eq(outcome.status, EXIT_DONE);
    assert_contains(*outcome.err ? outcome.err : outcome.out, silences[_i].words);
}
END_TEST

START_TEST(an_outage_without_a_rollout_is_not_blamed_on_one)
{
    write_cluster(TWO_ZONES DEPLOYMENT("web", "2", "1", IN_A));
    write_file(EDIT, "kind: List\nitems:\n" ZONAL_NODE("a1", "a", "4",
                                                       "taints: [{key: k, effect: NoExecute}]"));
    assert_contains(SCHEDSIM("check", CLUSTER, "--apply", EDIT).out, "Ready pods off their nodes");
}
END_TEST

/* There, the first drains happen to place a pending pod, which a later one displaces again. */
START_TEST(a_drain_that_leaves_a_workload_no_shorter_than_at_first_is_no_finding)
{
    assert_contains(SCHEDSIM("check", SOURCE_DIR "/scenarios/tutorial/cluster.yaml", "--drain").out,
                    "Safe: nothing gets worse.");
}
END_TEST

START_TEST(a_loss_is_played_on_what_was_applied)
{
    write_cluster(TWO_ZONES DEPLOYMENT("web", "2", "1", ""));
    write_file(EDIT, WEB("replicas: 6", "1", ""));
    SCHEDSIM_OK("check", CLUSTER, "--apply", EDIT);
    assert_contains(SCHEDSIM("check", CLUSTER, "--apply", EDIT, "--lose", "zone").out,
                    "is left with 4 of its 6 pods Ready when a is lost (also: b)");
}
END_TEST

START_TEST(an_edit_that_the_api_server_refuses_is_not_safe)
{
    write_cluster(TWO_ZONES POD("lone", "1"));
    write_file(EDIT, POD_MANIFEST("lone", "2", "", ""));

    struct outcome outcome = SCHEDSIM("check", CLUSTER, "--apply", EDIT);

    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
    assert_contains(outcome.err, EDIT ":1: ");
}
END_TEST

/* A sidecar's host port counts from 1.34 on. */
#define SIDECAR_PORT "initContainers: [{name: s, restartPolicy: Always, ports: [{hostPort: 80}]}]"

START_TEST(only_what_differs_between_releases_names_one)
{
    write_cluster(TWO_ZONES DEPLOYMENT("web", "2", "1", IN_A));

    const char *same = SCHEDSIM("check", CLUSTER, "--lose", "zone", "--release", "1.33,1.34").out;

    assert_contains(same, "The findings are the same on each release.");
    ck_assert_ptr_null(strstr(same, "On 1.3"));
    write_cluster(TWO_ZONES DEPLOYMENT("web", "2", "1", IN_A)
                      DEPLOYMENT("proxy", "2", "1", SIDECAR_PORT));
    assert_contains(SCHEDSIM("check", CLUSTER, "--lose", "zone", "--release", "1.33,1.34").out,
                    "problem: On 1.34, Deployment default/proxy");
}
END_TEST

/* Once its pod is lost, the ReplicaSet makes pods that end after a second, for ever. */
START_TEST(a_loss_that_never_settles_gets_a_warning)
{
    write_cluster(TWO_ZONES
                  "- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: w}, spec: {selector: "
                  "{matchLabels: {app: w}}, template: {metadata: {labels: {app: w}, annotations: "
                  "{schedsim/duration: 1s}}, spec: {" CONTAINERS("1") "}}}}\n" POD_WITH(
                      "w-0", "1", "labels: {app: w}", "nodeName: a1"));
    assert_contains(SCHEDSIM("check", CLUSTER, "--lose", "node").err, "never settles after a loss");
}
END_TEST

START_TEST(a_template_that_names_a_full_or_missing_node_gets_a_warning)
{
    write_cluster(TWO_ZONES DEPLOYMENT("fits", "2", "2", "nodeName: a1")
                      DEPLOYMENT("large", "2", "3", "nodeName: b1")
                          DEPLOYMENT("lost", "1", "1", "nodeName: c1") "until: 5m\n");

    const char *warnings = SCHEDSIM("check", CLUSTER, "--lose", "zone").err;

    ck_assert_ptr_null(strstr(warnings, "is a1 run here"));
    assert_contains(warnings, "nodeName is b1 run here, and would fail");
    assert_contains(warnings, "nodeName is c1, which does not exist");
}
END_TEST

START_TEST(each_workload_that_blocks_a_drain_has_its_own_cause)
{
    struct arena arena = {0};

    write_cluster(ZONAL_NODE("a1", "a", "4", "") DEPLOYMENT("web", "1", "1", "") BUDGET(
        "web", "minAvailable: 1") DEPLOYMENT("api", "1", "1", "") BUDGET("api", "minAvailable: 1"));

    const struct value *findings =
        value_get(ANSWER(&arena, "check", CLUSTER, "--drain"), "findings");

    ck_assert_uint_eq(findings->count, 2);
    FOR_EACH (finding, *findings) {
        bool is_web = strstr(text_at(finding, "workload"), "web");

        assert_contains(text_at(finding, "cause"),
                        is_web ? "default/web refuses" : "default/api refuses");
        ck_assert_ptr_null(
            strstr(text_at(finding, "cause"), is_web ? "default/api" : "default/web"));
    }
    arena_free(&arena);
}
END_TEST

START_TEST(junit_and_markdown_hold_the_findings_as_text)
{
    write_cluster(ZONAL_NODE("a1", "'<a&>'", "4", "") ZONAL_NODE("b1", "b", "4", "")
                      DEPLOYMENT("web", "2", "3", ""));
    SCHEDSIM("check", CLUSTER, "--lose", "zone", "-o", "junit.xml", "-o", "comment.md");
    assert_contains(read_file("junit.xml"), "tests=\"2\" failures=\"2\"");
    assert_contains(read_file("junit.xml"), "name=\"&#60;a&#38;&#62;\"");
    assert_contains(read_file("comment.md"), "Not safe: 1 workload is left short");
}
END_TEST

START_TEST(a_check_that_could_find_nothing_is_refused)
{
    write_cluster(TWO_ZONES);
    ck_assert_int_eq(SCHEDSIM("check", CLUSTER).status, EXIT_BAD_INPUT);
    assert_contains(SCHEDSIM("check", CLUSTER, "--apply", EDIT).err, "--apply: cannot read " EDIT);
    assert_contains(SCHEDSIM("check", CLUSTER, "--lose", "rack").err, "no node has the label rack");
    assert_contains(SCHEDSIM("check", CLUSTER, "--drain", "--set", "model.controllers=false").err,
                    "needs model.controllers");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, only_what_gets_worse_is_a_finding, 0, COUNT_OF(cases));
    tcase_add_loop_test(tests, a_safe_answer_says_what_it_does_not_vouch_for, 0,
                        COUNT_OF(silences));
    tcase_add_test(tests, an_outage_without_a_rollout_is_not_blamed_on_one);
    tcase_add_test(tests, a_drain_that_leaves_a_workload_no_shorter_than_at_first_is_no_finding);
    tcase_add_test(tests, a_loss_is_played_on_what_was_applied);
    tcase_add_test(tests, an_edit_that_the_api_server_refuses_is_not_safe);
    tcase_add_test(tests, only_what_differs_between_releases_names_one);
    tcase_add_test(tests, a_loss_that_never_settles_gets_a_warning);
    tcase_add_test(tests, a_template_that_names_a_full_or_missing_node_gets_a_warning);
    tcase_add_test(tests, each_workload_that_blocks_a_drain_has_its_own_cause);
    tcase_add_test(tests, junit_and_markdown_hold_the_findings_as_text);
    tcase_add_test(tests, a_check_that_could_find_nothing_is_refused);
}
