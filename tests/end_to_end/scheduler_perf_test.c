/* scheduler_perf configurations, as a user runs them. */
#include <string.h>

#include "tests/support/scratch.h"

#define CONFIG(case_keys, ops, workload_keys)              \
    "- {name: Case, " case_keys " workloadTemplate: [" ops \
    "], workloads: [{name: w, " workload_keys "}]}"
#define OPS(ops) CONFIG("", ops, "")
#define NODES(count) "{opcode: createNodes, count: " #count "}, "
#define PODS(count, keys) "{opcode: createPods, count: " #count ", " keys "}, "
#define SLEEP(duration) "{opcode: sleep, duration: " duration "}, "
#define WHOLE_NODE "podTemplatePath: big.yaml, "
#define NO_WAIT "skipWaitToCompletion: true, "
#define CSI_NODE                                                                             \
    "{opcode: createNodes, count: 1, nodeAllocatableStrategy: {nodeAllocatable: {pods: 5}, " \
    "csiNodeAllocatable: {disks.example.com: {count: 2}}}}, "
#define VOLUMES \
    "persistentVolumeTemplatePath: pv.yaml, persistentVolumeClaimTemplatePath: pvc.yaml, "
#define SECONDS "SELECT sim_ns / 1000000000 FROM runs"
#define BOUND "SELECT count(*), count(bound_ns) FROM pods"

static const struct {
    const char *path;
    const char *content;
} templates[] = {
    {"big.yaml", "{metadata: {generateName: big-, labels: {size: big}}, spec: "
                 "{terminationGracePeriodSeconds: 0,"
                 " containers: [{name: c, resources: {requests: {cpu: 4}}}]}, kind: Pod}"},
    {"zoned.yaml", "metadata: {name: 'pod-{{.Index}}-of-{{.Count}}'}\n"
                   "spec: {NodeSelector: {Zone: '{{.zone}}'}, containers: [{name: c}]}"},
    {"held.yaml", "kind: Pod\nmetadata: {name: held}\nspec:\n  containers: [{name: c}]\n"
                  "  {{if .gate}}schedulingGates: [{name: g}]{{end}}"},
    {"group.yaml", "{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup,"
                   " metadata: {name: 'g{{.Index}}'}, spec: {minMember: {{.size}} }}"},
    {"member.yaml", "metadata: {generateName: m-, labels: {scheduling.x-k8s.io/pod-group: "
                    "'g{{DivideInt .Index 2}}'}}\nspec: {containers: [{name: c}]}"},
    {"pv.yaml", "spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: "
                "disks.example.com}}"},
    {"pvc.yaml", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"},
    {"no-fit.yaml", "{kind: KubeSchedulerConfiguration, profiles: [{plugins: {multiPoint: "
                    "{disabled: [{name: NodeResourcesFit}]}}}]}"},
    {"claims.yaml", "spec:\n  resourceClaims:\n  - {name: gpu}"},
};

static void write_config(const char *config)
{
    for (size_t i = 0; i < COUNT_OF(templates); i++)
        write_file(templates[i].path, templates[i].content);
    write_file("perf.yaml", config);
}

static const struct {
    const char *situation;
    const char *config;
    const char *sql;
    const char *rows;
} runs[] = {
    {"createPods waits for its pods, in a namespace of its own",
     CONFIG("",
            NODES(2) "{opcode: createPods, countParam: $n, countMultiplierParam: $k}, " PODS(1, ""),
            "params: {n: 10, k: 3}"),
     "SELECT namespace, count(bound_ns), min(created_ns) >= (SELECT max(bound_ns) FROM pods"
     " WHERE namespace = 'namespace-1') FROM pods GROUP BY 1",
     "namespace-1|30|0\nnamespace-2|1|1"},
    {"each pod set takes a position",
     OPS(NODES(
         1) "{opcode: createNamespaces, prefix: s, count: 2}, {opcode: createPodSets, count: 2,"
            " namespacePrefix: s, createPodsOp: {opcode: createPods, count: 1}}, " PODS(1, "")),
     "SELECT namespace FROM pods ORDER BY uid", "s-0\ns-1\nnamespace-4"},
    {"labels go to nodes in turn, templates get params, and a field's first letter has no case",
     CONFIG(
         "",
         "{opcode: createNodes, count: 3, labelNodePrepareStrategy: {labelKey: Zone, labelValues: "
         "[a, b]}}, " PODS(2, "podTemplatePath: zoned.yaml, templateParams: {zone: $zone|b}"),
         ""),
     "SELECT name, node FROM pods ORDER BY uid", "pod-0-of-2|node-2\npod-1-of-2|node-2"},
    {"a barrier waits in simulated time, for deletions in the background",
     OPS(NODES(2) PODS(2, WHOLE_NODE "namespace: old") PODS(
         2,
         WHOLE_NODE NO_WAIT) "{opcode: deletePods, namespace: old, deletePodsPerSecond: 1, " NO_WAIT
                             "}, {opcode: barrier}"),
     "SELECT bound_ns / 1000000000 FROM pods WHERE namespace != 'old' ORDER BY 1", "1\n2"},
    {"a barrier for attempts passes when pods have failed, or are gated",
     OPS(PODS(2, NO_WAIT) PODS(1, NO_WAIT "podTemplatePath: held.yaml, templateParams: {gate: "
                                          "true}") "{opcode: barrier, stageRequirement: "
                                                   "Attempted}"),
     "SELECT sum(attempts), (" SECONDS ") FROM pods", "2|0"},
    {"a barrier that never passes times out", OPS(PODS(3, "")),
     "SELECT count, (" SECONDS ") FROM notes WHERE text LIKE '%timed out%'", "3|600"},
    {"deletePods follows its selector",
     OPS(NODES(2) PODS(1, WHOLE_NODE "namespace: n") PODS(
         2, "namespace: n") "{opcode: deletePods, namespace: n, labelSelector: {size: big}}"),
     "SELECT fate, count(*) FROM pods GROUP BY 1", "deleted|1\nrunning|2"},
    {"updateAny lifts a gate",
     OPS(NODES(1) "{opcode: createAny, namespace: n, templatePath: held.yaml, templateParams: "
                  "{gate: true}}, " SLEEP("5s") "{opcode: updateAny, namespace: n, templatePath: "
                                                "held.yaml}, " SLEEP("1s")),
     "SELECT bound_ns / 1000000000 FROM pods", "5"},
    {"churn creates until the end",
     OPS("{opcode: churn, mode: create, templatePaths: [big.yaml]}, " SLEEP("2200ms")), BOUND,
     "4|0"},
    {"churn deletes what it made, and starts over",
     OPS("{opcode: churn, mode: recreate, number: 2, intervalMilliseconds: 1000, templatePaths: "
         "[big.yaml]}, " SLEEP("5500ms")),
     "SELECT created_ns / 1000000000, ended_ns / 1000000000 FROM pods ORDER BY uid",
     "1|3\n2|4\n5|"},
    {"a steady state keeps one batch at a time",
     OPS(NODES(2) PODS(2, WHOLE_NODE "steadyState: true, duration: 2s")),
     "SELECT count(*) > 20, sum(ended_ns IS NULL) <= 2, (" SECONDS ") FROM pods", "1|1|2"},
    {"pod groups hold their members back",
     OPS(NODES(1) "{opcode: createPodGroups, count: 2, namespace: n, templatePath: group.yaml,"
                  " templateParams: {size: 2}}, " PODS(
                      3, NO_WAIT "namespace: n, podTemplatePath: member.yaml") SLEEP("1s")),
     BOUND, "3|2"},
    {"volumes count against a node's limit", OPS(CSI_NODE PODS(3, NO_WAIT VOLUMES) SLEEP("1s")),
     BOUND, "3|2"},
    {"unbound claims are bound by the scheduler",
     OPS(CSI_NODE PODS(2, VOLUMES "persistentVolumeBound: false")), BOUND, "2|2"},
    {"the scheduler's configuration is the test case's",
     CONFIG("schedulerConfigPath: no-fit.yaml,", NODES(1) PODS(2, WHOLE_NODE), ""), BOUND, "2|2"},
    {"a workload's gates override the test case's",
     CONFIG("featureGates: {SchedulerQueueingHints: true},", NODES(1),
            "featureGates: {SchedulerQueueingHints: false}"),
     "SELECT requeue FROM runs", "events"},
    {"throughput counts the measured namespaces, from the start of collection",
     CONFIG("",
            NODES(1) PODS(
                5, "namespace: n") "{opcode: startCollectingMetrics, namespaces: [n]}, " SLEEP("5s")
                PODS(10, NO_WAIT "namespace: n") PODS(10, "") "{opcode: stopCollectingMetrics}",
            "threshold: 3"),
     "SELECT name, round(value) FROM totals WHERE name LIKE 'perf%' UNION ALL"
     " SELECT 'warned', count FROM notes WHERE text LIKE '%below%' ORDER BY 1",
     "perf_threshold|3.0\nperf_throughput|2.0\nwarned|1"},
};

START_TEST(a_workload_runs)
{
    write_config(runs[_i].config);
    SCHEDSIM_OK("replay", "perf.yaml", "--db", "r.db");

    const char *rows = sql_text("r.db", runs[_i].sql);

    ck_assert_msg(strcmp(rows, runs[_i].rows) == 0, "%s: got\n%s", runs[_i].situation, rows);
}
END_TEST

static const struct {
    const char *config;
    const char *error;
} refusals[] = {
    {OPS("{opcode: createResourceDriver}"),
     "the test case Case needs Dynamic Resource Allocation (createResourceDriver)"},
    {OPS(PODS(1, "podTemplatePath: claims.yaml")), "Dynamic Resource Allocation (claims.yaml)"},
    {CONFIG("featureGates: {DRAAdminAccess: true},", NODES(1), ""), "(DRAAdminAccess)"},
    {OPS("{opcode: createPod}"), "createPods"},
    {OPS(PODS(1, "colectMetrics: true")), "collectMetrics"},
    {OPS("{opcode: createPods, countParam: $n}"), "perf.yaml:1: the workload w has no param n"},
    {OPS(PODS(1, "podTemplatePath: lost.yaml")), "perf.yaml:1: there is no file lost.yaml"},
    {OPS("{opcode: createPodGroups, templatePath: big.yaml, count: -1}"), "count must be"},
    {OPS("{opcode: stopCollectingMetrics}"), "metrics are not being collected"},
    {OPS(PODS(1, NO_WAIT "collectMetrics: true")), "skipWaitToCompletion goes with neither"},
    {OPS(PODS(1, "steadyState: true")), "steadyState needs a duration"},
};

START_TEST(a_workload_is_refused_with_its_cause)
{
    write_config(refusals[_i].config);

    struct outcome outcome = SCHEDSIM("validate", "perf.yaml");

    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
    assert_contains(outcome.err, refusals[_i].error);
}
END_TEST

#define SEVERAL                                                                                  \
    "- {name: Dra, workloadTemplate: [{opcode: allocResourceClaims}], workloads: [{name: w}]}\n" \
    "- name: Basic\n  workloadTemplate: [" NODES(                                                \
        1) "{opcode: createPods, countParam: $n}]\n"                                             \
           "  workloads:\n"                                                                      \
           "  - {name: 1/old, params: {n: 1}, featureGates: {SchedulerQueueingHints: false}}\n"  \
           "  - {name: 2/new, params: {n: 2}, labels: [short], threshold: 9}\n"

START_TEST(one_of_several_workloads_is_chosen_by_name)
{
    write_config(SEVERAL);
    assert_contains(SCHEDSIM_OK("inspect", "perf.yaml"), "--workload 2/new  [short] threshold 9\n");
    assert_contains(SCHEDSIM("replay", "perf.yaml", "--test-case", "Basic").err,
                    "--test-case Basic --workload 1/old");
    SCHEDSIM_OK("replay", "perf.yaml", "--test-case", "Basic", "--workload", "1/old", "--set",
                "scheduler.requeue=ideal", "--db", "r.db");
    assert_rows("r.db", "SELECT requeue, (SELECT count(*) FROM pods) FROM runs", "ideal|1");
}
END_TEST

START_TEST(each_variant_of_an_experiment_has_its_own_workloads_gates)
{
    write_config(SEVERAL);
    write_file("base.yaml", "trace: {files: perf.yaml, testCase: Basic, workload: 1/old}");
    write_file("all.yaml", "{kind: Experiment, scenario: base.yaml,"
                           " variants: {old: {}, new: {trace.workload: 2/new}}}");
    SCHEDSIM_OK("experiment", "all.yaml", "--db", "r.db");
    assert_rows("r.db", "SELECT variant, requeue FROM runs ORDER BY 1", "new|hints\nold|events");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_workload_runs, 0, COUNT_OF(runs));
    tcase_add_loop_test(tests, a_workload_is_refused_with_its_cause, 0, COUNT_OF(refusals));
    tcase_add_test(tests, one_of_several_workloads_is_chosen_by_name);
    tcase_add_test(tests, each_variant_of_an_experiment_has_its_own_workloads_gates);
}
