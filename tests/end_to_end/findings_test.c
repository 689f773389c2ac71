/* What a summary says first, and what it must not say. */
#include <string.h>

#include "tests/support/scratch.h"

#define SCENARIOS SOURCE_DIR "/scenarios/"
#define STRANDED SOURCE_DIR "/tests/conformance/requeue/anti-affinity-of-placed-pod.yaml"
#define DB "schedsim.db"

#define HEAD "apiVersion: schedsim/v1\nkind: Scenario\n"
#define NODE(name, more)                                                                   \
    "- {apiVersion: v1, kind: Node, metadata: {name: " name ", labels: {at: " name "}},\n" \
    "   status: {allocatable: {cpu: 64, memory: 64Gi, pods: 110" more "}}}\n"
#define POD(metadata, spec)                                                                       \
    "{apiVersion: v1, kind: Pod, metadata: {" metadata "}, spec: {containers: [{name: c}], " spec \
    "}}"

static void assert_in_order(const char *text, const char *const *parts)
{
    for (; *parts; parts++) {
        assert_contains(text, *parts);
        text = strstr(text, *parts);
    }
}

/* Its pods all run on n1, since n2 comes later. */
static void add_deployment(struct text *scenario, const char *name, int replicas, const char *spec)
{
    text_printf(scenario,
                "- {apiVersion: apps/v1, kind: Deployment, metadata: {name: %s},\n"
                "   spec: {replicas: %d, selector: {matchLabels: {app: %s}}, template: {\n"
                "     metadata: {labels: {app: %s}}, spec: {containers: [{name: c}], %s}}}}\n",
                name, replicas, name, name, spec);
}

/* n1 is drained. `vault` can run nowhere else, and the others come back on n2. */
static void write_drain_of_many_workloads(void)
{
    enum { OTHERS = 14 };
    struct text scenario = {0};

    text_append(&scenario, HEAD "until: 10m\nobjects:\n" NODE("n1", ""));
    for (int i = 0; i < OTHERS; i++)
        add_deployment(&scenario, (char[]){'a', (char)('a' + i), '\0'}, 1 + (i == 5), "");
    add_deployment(&scenario, "vault", 1, "nodeSelector: {at: n1}");
    text_append(&scenario,
                "events:\n"
                "- {at: 30s, create: {apiVersion: v1, kind: Node, metadata: {name: n2},\n"
                "   status: {allocatable: {cpu: 64, memory: 64Gi, pods: 110}}}}\n"
                "- {at: 1m, drain: {kind: Node, name: n1}}\n");
    write_file("s.yaml", scenario.items);
    text_free(&scenario);
}

START_TEST(the_worst_comes_first_and_what_is_cut_is_counted)
{
    write_drain_of_many_workloads();
    assert_in_order(SCHEDSIM_OK("run", "s.yaml"),
                    NAMES("critical: Deployment default/vault is down: 0 of 1 pod Ready",
                          "Pod's node affinity/selector", "schedsim why schedsim.db default/vault-",
                          "problem: Deployment default/af had no Ready pod for",
                          "for a while: 10 more, 13 in all.", " 2 others.", "latency p50",
                          "Lowest availability", "default/vault",
                          "And 10 more: see the table `workloads`"));
    assert_in_order(SCHEDSIM_OK("compare"), NAMES("default/vault is down", "latency p50"));
}
END_TEST

static const char *const reports[] = {"r.html", "r.md", "r.json", "r.csv"};

START_TEST(every_report_opens_with_the_same_findings)
{
    write_drain_of_many_workloads();
    SCHEDSIM_OK("run", "s.yaml");
    SCHEDSIM_OK("report", "-o", reports[_i]);
    assert_in_order(read_file(reports[_i]),
                    NAMES("Deployment default/vault is down", "default/af had no Ready pod",
                          "10 more, 13 in all.", "Read these figures with care"));
}
END_TEST

START_TEST(a_blocked_drain_names_both_pods_and_its_command_works)
{
    const char *summary = SCHEDSIM_OK("run", SCENARIOS "drain-blocked.yaml");
    const char *uid = sql_text(DB, "SELECT uid FROM pods WHERE fate = 'waiting'");

    assert_in_order(summary, NAMES("The drain of node worker-1 is blocked, and 1 node never got",
                                   "default/queue-1 --run 1 --uid ", uid));
    assert_contains(SCHEDSIM_OK("why", DB, "default/queue-1", "--run", "1", "--uid", uid),
                    "failed");
    assert_in_order(sql_text(DB, "SELECT reason FROM drains ORDER BY drain_id"),
                    NAMES("default/queue-0 cannot be evicted, since default/queue-1 is pending and "
                          "has spent the budget\n",
                          "its turn never came: the drain of node worker-1 did not end"));
}
END_TEST

START_TEST(a_pod_that_cannot_leave_a_lost_node_is_the_cause)
{
    assert_in_order(SCHEDSIM_OK("run", SCENARIOS "zone-loss.yaml"),
                    NAMES("critical: StatefulSet data/indexer is down", "is still terminating on",
                          "problem: Deployment data/reports is left short"));
}
END_TEST

static const struct {
    const char *until;
    const char *level;
    bool is_stuck;
} endings[] = {
    {"until=10m0.05s", "attempts", false},
    {"until=20m", "attempts", true},
    {"until=20m", "summary", true},
    {"until=null", "pods", true},
};

START_TEST(a_pod_that_the_end_cut_off_is_no_problem)
{
    write_file("s.yaml", HEAD "objects:\n" NODE("n1", "") "events:\n- {at: 10m, create: " POD(
                             "name: late", "nodeSelector: {at: n2}") "}\n");

    const char *summary =
        SCHEDSIM_OK("run", "s.yaml", "--set", endings[_i].until, "--record", endings[_i].level);

    ck_assert_int_eq(strstr(summary, "never ran") != NULL, endings[_i].is_stuck);
    ck_assert_int_eq(strstr(summary, "problem:") != NULL, endings[_i].is_stuck);
}
END_TEST

START_TEST(a_variant_that_leaves_work_undone_is_not_praised)
{
    write_file("plan.yaml", "{scenario: s.yaml, seeds: 2, variants: {replace: {}, "
                            "shrink: {nodePools: null}}}");

    struct text scenario = {0};

    text_append(&scenario, HEAD "until: 10m\n"
                                "nodePools: [{name: p, template: {metadata: {labels: {at: n1}},\n"
                                "  status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}}]\n"
                                "events: [{at: 30s, drain: {kind: Node, name: n1}}]\n"
                                "objects:\n" NODE("n1", ""));
    add_deployment(&scenario, "api", 2, "");
    write_file("s.yaml", scenario.items);
    text_free(&scenario);

    const char *summary = SCHEDSIM_OK("experiment", "plan.yaml");

    assert_in_order(summary, NAMES("critical: Deployment default/api is down under “shrink”",
                                   "“shrink” leaves work undone", "time to drain them all"));
    ck_assert_ptr_null(strstr(summary, "better"));
    SCHEDSIM_OK("report", "-o", "r.json");
    ck_assert_ptr_null(strstr(read_file("r.json"), "\"good\""));
}
END_TEST

START_TEST(a_gated_pod_avoids_no_requeue)
{
    write_file("s.yaml", HEAD
               "events: [{at: 5s, delete: {kind: Pod, name: a}, gracePeriod: 0s},\n"
               "  {at: 6s, patch: {kind: Pod, name: held}, with: {metadata: {labels: {a: b}}}}]\n"
               "until: 11m\nobjects:\n" NODE("n1", "") "- " POD(
                   "name: a", "nodeName: n1") "\n"
                                              "- " POD("name: held",
                                                       "schedulingGates: [{name: hold}]") "\n");
    assert_contains(SCHEDSIM_OK("run", "s.yaml", "--requeue", "unconditional,events,hints,ideal"),
                    "warning: Pod default/held stayed gated, under every variant.");
}
END_TEST

START_TEST(shares_of_a_gpu_count_in_every_figure)
{
#define SHARER(name) "name: " name ", annotations: {schedsim/gpu-share-milli: '600'}"
    write_file(
        "s.yaml",
        HEAD "until: 100s\nobjects:\n" NODE("n1", ", nvidia.com/gpu: 1") "- " POD(
            SHARER("low"),
            "nodeName: n1, terminationGracePeriodSeconds: 0") "\n"
                                                              "events:\n- {at: 50s, create: " POD(
                                                                  SHARER("high"),
                                                                  "priority: 9") "}\n");
    SCHEDSIM_OK("run", "s.yaml");
    assert_rows(DB,
                "SELECT round(value, 1) FROM totals"
                " WHERE name IN ('gpu_utilization', 'lost_gpu_seconds') ORDER BY name",
                "0.6\n30.0");
    assert_rows(DB, "SELECT round(max(gpu_requested), 3) FROM samples", "0.6");
    assert_rows(DB, "SELECT sum(gpu_share) FROM pods", "1.2");
}
END_TEST

START_TEST(wasted_retries_are_one_number)
{
    SCHEDSIM_OK("run", SOURCE_DIR "/tests/fixtures/busy.yaml", "--requeue",
                "unconditional,events,hints", "--set",
                _i ? "results.window.from=5s" : "model.costs.attempt=200ms");
    ck_assert_double_gt(sql_number(DB, "SELECT sum(wasted) FROM requeues"), 0);
    ck_assert_str_eq(sql_text(DB, "SELECT sum(wasted) FROM requeues GROUP BY run_id"),
                     sql_text(DB, "SELECT value FROM totals WHERE name = 'wasted_retries'"));
}
END_TEST

START_TEST(a_missed_wake_up_fails_the_run_on_request)
{
    struct outcome outcome = SCHEDSIM("run", STRANDED, "--fail-on-missed");

    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.out, "were left waiting 2 times");
    assert_contains(outcome.err, "missed wake-ups: 2");
    assert_rows(DB, "SELECT count(*) FROM missed_wakeups", "2");
    SCHEDSIM_OK("run", STRANDED, "--audit");
    SCHEDSIM_OK("run", STRANDED, "--fail-on-missed", "--requeue", "ideal");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, the_worst_comes_first_and_what_is_cut_is_counted);
    tcase_add_loop_test(tests, every_report_opens_with_the_same_findings, 0, COUNT_OF(reports));
    tcase_add_test(tests, a_blocked_drain_names_both_pods_and_its_command_works);
    tcase_add_test(tests, a_pod_that_cannot_leave_a_lost_node_is_the_cause);
    tcase_add_loop_test(tests, a_pod_that_the_end_cut_off_is_no_problem, 0, COUNT_OF(endings));
    tcase_add_test(tests, a_variant_that_leaves_work_undone_is_not_praised);
    tcase_add_test(tests, a_gated_pod_avoids_no_requeue);
    tcase_add_test(tests, shares_of_a_gpu_count_in_every_figure);
    tcase_add_loop_test(tests, wasted_retries_are_one_number, 0, 2);
    tcase_add_test(tests, a_missed_wake_up_fails_the_run_on_request);
}
