/* Karpenter and prices as a user meets them: files, mistakes, questions and reports. */
#include <string.h>

#include "tests/support/scratch.h"

#define DUMP SOURCE_DIR "/scenarios/dumps/karpenter.yaml"
#define POOL(metadata, spec)                                                           \
    "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p" metadata "},\n" \
    " spec: {" spec "}}\n"
#define TEMPLATE(members) "template: {spec: {" members "}}"
#define REQUIREMENT(members) TEMPLATE("requirements: [{" members "}]")
#define BUDGET(members) TEMPLATE("") ", disruption: {budgets: [{" members "}]}"
#define ONE_POD                                                                 \
    "objects:\n- " POOL(                                                        \
        "", TEMPLATE("")) "- {apiVersion: v1, kind: Pod, metadata: {name: a}, " \
                          "spec: {containers: [{name: c, resources: {requests: {cpu: 2}}}]}}\n"
#define PRICES "name,cpu,memory,price\nm6i.xlarge,4,16Gi,0.2\nm6i.2xlarge,8,32Gi,0.4\n"

static const struct {
    const char *yaml;
    const char *cause;
} refused_pools[] = {
    {POOL("", TEMPLATE("") ", weight: 101"), "weight"},
    {POOL("", TEMPLATE("") ", limits: {cpu: many}"), "a quantity"},
    {POOL("", TEMPLATE("expireAfter: 30d")), "or Never"},
    {POOL("", TEMPLATE("terminationGracePeriod: Never")), "whole hours"},
    {POOL("", TEMPLATE("") ", disruption: {consolidateAfter: 500ms}"), "consolidateAfter"},
    {POOL("", TEMPLATE("") ", disruption: {consolidationPolicy: WhenUnderutilized}"), "WhenEmpty"},
    {POOL("", REQUIREMENT("key: k, operator: In")), "In needs values"},
    {POOL("", REQUIREMENT("key: k, operator: Is, values: [a]")), "operator"},
    {POOL("", REQUIREMENT("key: k, operator: Gte, values: [\"-1\"]")), "not negative"},
    {POOL("", REQUIREMENT("key: k, operator: In, values: [a], minValues: 2")), "minValues"},
    {POOL("", REQUIREMENT("key: kubernetes.io/hostname, operator: Exists")), "only Karpenter"},
    {POOL("", REQUIREMENT("key: karpenter.sh/capacity-type, operator: In, values: [Spot]")),
     "spot"},
    {POOL("", "template: {metadata: {labels: {karpenter.sh/nodepool: q}}}"), "only Karpenter"},
    {POOL("", REQUIREMENT("key: x.karpenter.sh/k, operator: Exists")), "only Karpenter"},
    {POOL("", REQUIREMENT("key: a b, operator: Exists")), "is no key"},
    {POOL("", REQUIREMENT("key: k, operator: NotIn, values: [m5.*]")), "a label's value"},
    {POOL("", "template: {metadata: {labels: {k: b c}}}"), "a label's value"},
    {POOL("", TEMPLATE("taints: [{key: k=v, effect: NoSchedule}]")), "is no key"},
    {POOL("", TEMPLATE("taints: &t [{key: k, effect: NoSchedule}], startupTaints: *t")),
     "only once"},
    {POOL("", TEMPLATE("") ", disruption: {expireAfter: 1h}"), "belongs in spec.template.spec"},
    {POOL("", BUDGET("nodes: 101%")), "up to 100%"},
    {POOL("", BUDGET("nodes: \"-1\"")), "a count"},
    {POOL("", BUDGET("reasons: [Expired]")), "Drifted"},
    {POOL("", BUDGET("schedule: \"@daily\"")), "go together"},
    {POOL("", BUDGET("schedule: \"@daily\", duration: 30s")), "hours and minutes"},
    {POOL("", BUDGET("schedule: 61 * * * *, duration: 1h")), "cron"},
};

START_TEST(a_pool_that_karpenter_refuses_is_refused)
{
    write_file("pool.yaml", refused_pools[_i].yaml);

    struct outcome outcome = SCHEDSIM("validate", "pool.yaml");

    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
    assert_contains(outcome.err, "pool.yaml:2: ");
    assert_contains(outcome.err, refused_pools[_i].cause);
}
END_TEST

#define DUMPED(spec) POOL(", uid: u, resourceVersion: \"1\"", spec)

static const char *const stored_pools[] = {
    DUMPED(TEMPLATE("expireAfter: 999999h0m0s, terminationGracePeriod: 48h0m0s")),
    DUMPED(TEMPLATE("") ", limits: {cpu: 1e3, memory: 9999Ei, nvidia.com/gpu: 0, odd: \"-1\"}"),
    DUMPED(TEMPLATE("") ", replicas: 0"),
    DUMPED(TEMPLATE("taints: [{key: k, value: \"\", effect: NoSchedule, timeAdded: null}]")),
    DUMPED(REQUIREMENT("key: k, operator: NotIn")),
    DUMPED(REQUIREMENT("key: k, operator: NotIn, values: [m5.*]")),
    DUMPED(REQUIREMENT("key: k, operator: Exists, values: [a], minValues: 50")),
    DUMPED(REQUIREMENT("key: k, operator: Lte, values: [\"9223372036854775807\"]")),
    DUMPED(REQUIREMENT("key: karpenter.sh/capacity-type, operator: In, values: [Spot]")),
    DUMPED(BUDGET("nodes: \"99999999999999999999\", reasons: []")),
    DUMPED(BUDGET("nodes: 00%, schedule: 0 0 30 2 *, duration: 999999h0m0s")),
    DUMPED(BUDGET("nodes: \"1\", schedule: a b c d e, duration: 10m0s")),
    "{apiVersion: karpenter.sh/v1beta1, kind: NodePool, metadata: {name: p, uid: u}, spec: "
    "{" TEMPLATE("") ", disruption: {consolidationPolicy: WhenUnderutilized, expireAfter: Never}}}",
};

START_TEST(no_pool_that_a_cluster_can_hold_refuses_its_dump)
{
    write_file("pool.yaml", stored_pools[_i]);
    SCHEDSIM_OK("replay", DUMP, "pool.yaml", "--db", "r.db");
    SCHEDSIM_OK("validate", "pool.yaml");
}
END_TEST

#define KWOK_TYPE(name, cpu, offering)                                                           \
    "{\"name\": \"" name "\", \"architecture\": \"amd64\", \"operatingSystems\": [\"linux\"],\n" \
    "\"resources\": {\"cpu\": \"" cpu "\", \"memory\": \"8Gi\"}, \"offerings\": [{" offering "}]}"

/* Each has a type for 0.25 that is the cheapest for a pod of 2 CPUs. KWOK's keep 100m back. */
static const struct {
    const char *file;
    const char *text;
} catalogues[] = {
    {"t.csv", "name,cpu,memory,price\ntiny,1,4Gi,0.1\nfit,2,8Gi,0.25\nbig,4,16Gi,0.5\n"},
    {"t.csv", "\xEF\xBB\xBFPrice;Instance type;vCPU;Memory;Note\r\n0,25;fit;2;8 GiB;x\r\n"},
    {"t.tsv", "name\tcpu\tmemory\tprice\tzone\tcapacityType\nfit\t2000m\t8Gi\t0.4\ta\tOn-Demand\n"
              "fit\t2000m\t8Gi\t0.250\ta\tspot\n"},
    {"t.json",
     "[" KWOK_TYPE("tight", "2", "\"Price\": 0.1") ", " KWOK_TYPE(
         "fit", "4",
         "\"Price\": 0.25, \"Available\": true, \"Requirements\": [{\"key\": "
         "\"topology.kubernetes.io/zone\", \"operator\": \"In\", \"values\": [\"a\"]}]") "]"},
    {"t.json",
     "[" KWOK_TYPE("fit", "4", "\"price\": 0.25, \"zone\": \"a\", \"capacityType\": \"spot\"") "]"},
};

static struct outcome run_with_catalogue(const char *file, const char *text)
{
    write_file(file, text);
    write_file("s.yaml", ONE_POD);
    return SCHEDSIM("run", "s.yaml", "--db", "r.db", "--set",
                    strstr(file, "csv")   ? "instanceTypes=t.csv"
                    : strstr(file, "tsv") ? "instanceTypes=t.tsv"
                                          : "instanceTypes=t.json");
}

START_TEST(catalogues_are_read_as_people_save_them)
{
    output_of_success(run_with_catalogue(catalogues[_i].file, catalogues[_i].text));
    assert_rows("r.db", "SELECT instance_type, price FROM node_costs", "fit|0.25");
    assert_rows("r.db", "SELECT value FROM totals WHERE name = 'node_cost_per_hour'", "0.25");
}
END_TEST

static const struct {
    const char *file;
    const char *text;
    const char *message;
} bad_catalogues[] = {
    {"t.csv", PRICES "x,2,8Gi,\n", "t.csv:4: instance type x has no price"},
    {"t.csv", PRICES "x,2,8Gi,-0.1\n", "t.csv:4: instance type x has a negative price"},
    {"t.csv", PRICES "x,2,8Gi,cheap\n", "t.csv:4: "},
    {"t.csv", PRICES "x,2,8,0.1\n", "t.csv:4: memory must be a size with its unit"},
    {"t.csv", PRICES "x,0,8Gi,0.1\n", "t.csv:4: cpu must be above 0"},
    {"t.csv", "name,cpu,memory,price,pods\nx,2,8Gi,0.1,0\n", "t.csv:2: pods must be above 0"},
    {"t.csv", PRICES "m6i.xlarge,4,16Gi,0.3\n", "t.csv:4: instance type m6i.xlarge has two prices"},
    {"t.csv", PRICES "m6i.xlarge,2,16Gi,0.2\n", "with another size"},
    {"t.csv", "name,cpu,memory\nx,2,8Gi\n", "t.csv:1: a table of instance types needs"},
    {"t.csv", "name,cpu,memory,price\n", "lists no instance types"},
    {"t.json", "[" KWOK_TYPE("x", "2", "\"zone\": \"a\"") "]", "t.json:2: instance type x has no"},
    {"t.json", "[" KWOK_TYPE("x", "2", "\"Price\": -1") "]", "t.json:2: instance type x has a neg"},
};

START_TEST(a_mistake_in_a_catalogue_is_named)
{
    struct outcome outcome = run_with_catalogue(bad_catalogues[_i].file, bad_catalogues[_i].text);

    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
    assert_contains(outcome.err, bad_catalogues[_i].message);
}
END_TEST

START_TEST(questions_let_karpenter_launch_nodes_and_remove_none)
{
    const char *answer = SCHEDSIM_OK("diagnose", DUMP);

    assert_contains(answer, "1 pod stays pending");
    assert_contains(answer, "on 4 nodes");
    assert_contains(answer, "Karpenter launched 1 node");
    assert_contains(answer, "no NodePool has a suitable node");
    assert_contains(SCHEDSIM("check", DUMP, "--lose", "zone", "--json").out, "\"check\": \"lose\"");
    assert_contains(SCHEDSIM_OK("check", DUMP, "--lose", "node", "--json"), "\"ok\": true");
    ck_assert_ptr_null(strstr(SCHEDSIM("check", DUMP, "--drain", "--json").out, "blocked"));
}
END_TEST

START_TEST(check_warns_of_a_change_that_would_replace_nodes)
{
    write_file("pool.yaml",
               "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: general},"
               " spec: {template: {metadata: {labels: {v: new}}}}}");
    assert_contains(SCHEDSIM("check", DUMP, "--apply", "pool.yaml").err, "nodes would drift");
}
END_TEST

START_TEST(spare_nodes_are_priced_only_from_a_catalogue)
{
    write_file("t.csv", PRICES);
    assert_contains(SCHEDSIM_OK("capacity", DUMP, "--spare", "--set", "instanceTypes=t.csv"),
                    " an hour, or ");
    ck_assert_ptr_null(strstr(SCHEDSIM_OK("capacity", DUMP, "--spare"), "an hour"));
}
END_TEST

START_TEST(the_experiment_weighs_cost_against_disruption)
{
    const char *answer =
        SCHEDSIM_OK("experiment", SOURCE_DIR "/scenarios/experiments/consolidate-after.yaml",
                    "--db", "r.db", "--seeds", "1", "--set", "until=8h");

    assert_contains(answer, "under “after-5m”");
    assert_contains(answer, "pod-minutes");
    assert_rows("r.db",
                "SELECT variant FROM totals JOIN runs USING (run_id)"
                " WHERE name = 'disturbed_pods' ORDER BY value",
                "when-empty\nafter-30m\nafter-5m\nafter-0m");
    SCHEDSIM_OK("report", "r.db", "-o", "r.html");
    assert_contains(read_file("r.html"), "Cost against evictions");
    assert_contains(read_file("r.html"), "Nodes that are not consolidated");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_pool_that_karpenter_refuses_is_refused, 0,
                        COUNT_OF(refused_pools));
    tcase_add_loop_test(tests, no_pool_that_a_cluster_can_hold_refuses_its_dump, 0,
                        COUNT_OF(stored_pools));
    tcase_add_loop_test(tests, catalogues_are_read_as_people_save_them, 0, COUNT_OF(catalogues));
    tcase_add_loop_test(tests, a_mistake_in_a_catalogue_is_named, 0, COUNT_OF(bad_catalogues));
    tcase_add_test(tests, questions_let_karpenter_launch_nodes_and_remove_none);
    tcase_add_test(tests, check_warns_of_a_change_that_would_replace_nodes);
    tcase_add_test(tests, spare_nodes_are_priced_only_from_a_catalogue);
    tcase_add_test(tests, the_experiment_weighs_cost_against_disruption);
}
