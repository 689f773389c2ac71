/* What the commands say of jobs that wait for Kueue. */
#include "tests/support/answers.h"

// clang-format off
#define IN_Q "labels: {kueue.x-k8s.io/queue-name: q}"
#define QUEUE                                                                                  \
    NODE("n1", "16")                                                                           \
    "- {kind: ResourceFlavor, metadata: {name: f}}\n"                                          \
    "- {kind: LocalQueue, metadata: {name: q}, spec: {clusterQueue: team}}\n"                  \
    "- {kind: ClusterQueue, metadata: {name: team}, spec: {namespaceSelector: {},\n"           \
    "   preemption: {withinClusterQueue: LowerPriority},\n"                                    \
    "   resourceGroups: [{coveredResources: [cpu],\n"                                          \
    "     flavors: [{name: f, resources: [{name: cpu, nominalQuota: 5}]}]}]}}\n"
#define OWNER(kind, name, own, cpu, pod)                                                       \
    "{kind: " kind ", metadata: {name: " name ", " IN_Q "}, spec: {template: {spec: {"         \
    CONTAINERS(cpu) ", " pod "}}, " own "}}\n"
#define HELD QUEUE "- " OWNER("Job", "holder", "", "3", "")
#define HOLDER "ClusterQueue team has 5 cpu of flavor f, with 3 in use (Job default/holder holds 3)"
#define TEAMS SOURCE_DIR "/scenarios/kueue-teams.yaml"
// clang-format on

static const struct {
    const char *objects;
    const char *fix;
} waits[] = {
    {HELD "- " OWNER("Job", "web", "parallelism: 2", "2", ""),
     "to 7 cpu of flavor f: starts 2 of 2"},
    {HELD POD_WITH("web", "3", IN_Q, ""), "to 6 cpu of flavor f: places 1 of 1"},
    {HELD "- " OWNER("Deployment", "web", "replicas: 3", "3", ""),
     "to 12 cpu of flavor f: places 3 of 3"},
};

START_TEST(diagnose_names_the_quota_and_its_holder_and_tries_a_larger_one)
{
    struct arena arena = {0};

    write_cluster(waits[_i].objects);

    const struct value *pending = value_get(ANSWER(&arena, "diagnose", CLUSTER), "pending");

    ck_assert_uint_eq(pending->count, 1);
    assert_contains(text_at(pending->items, "cause"), HOLDER);
    ck_assert_uint_eq(value_get(pending->items, "fixes")->count, 1);
    assert_contains(text_at(value_get(pending->items, "fixes")->items, "text"), waits[_i].fix);
    arena_free(&arena);
}
END_TEST

START_TEST(a_run_and_why_name_them_too)
{
    write_cluster(waits[_i].objects);

    const char *summary = SCHEDSIM_OK("run", CLUSTER, "--set", "until=1h", "--db", "r.db");

    assert_contains(summary, "still waited in ClusterQueue team");
    ck_assert_ptr_null(strstr(summary, "stayed gated"));
    assert_contains(SCHEDSIM_OK("why", "r.db", sql_text("r.db", "SELECT name FROM holds LIMIT 1")),
                    HOLDER);
}
END_TEST

START_TEST(capacity_ends_at_the_quota_and_preempts_for_none)
{
    struct arena arena = {0};

    write_cluster(HELD);
    write_file("job.yaml", OWNER("Job", "more", "", "1", "priority: 9"));

    const struct value *answer = ANSWER(&arena, "capacity", CLUSTER, "--of", "job.yaml");

    ck_assert_int_eq(number_at(answer, "fits"), 2);
    assert_contains(text_at(answer, "limit"), "ClusterQueue team has 5 cpu");
    arena_free(&arena);
}
END_TEST

START_TEST(check_finds_a_job_that_loses_its_quota)
{
    struct arena arena = {0};

    write_cluster(HELD);
    write_file("job.yaml", OWNER("Job", "urgent", "", "4", "priority: 9"));

    const struct value *findings =
        value_get(ANSWER(&arena, "check", CLUSTER, "--apply", "job.yaml"), "findings");

    ck_assert_uint_eq(findings->count, 1);
    ck_assert_str_eq(text_at(findings->items, "workload"), "Job/default/holder");
    assert_contains(text_at(findings->items, "cause"), "Job default/urgent holds 4");
    arena_free(&arena);
}
END_TEST

#define CONFIGURATION(indent)                                                                  \
    indent "apiVersion: config.kueue.x-k8s.io/v1beta2\n" indent "kind: Configuration\n" indent \
           "featureGates: {ElasticJobsViaWorkloadSlices: true}\n"

static const struct {
    const char *file;
    const char *place;
} configurations[] = {
    {CONFIGURATION(""), "kueue.yaml:3"},
    {"kind: ConfigMap\nmetadata: {name: c}\ndata:\n  config.yaml: |\n" CONFIGURATION("    "),
     "kueue.yaml:7"},
};

START_TEST(kueues_configuration_is_read_beside_a_dump)
{
    write_file("nodes.yaml", NODE_MANIFEST("n1", "4"));
    write_file("kueue.yaml", configurations[_i].file);

    struct outcome outcome = SCHEDSIM("diagnose", "nodes.yaml", "kueue.yaml");

    assert_contains(outcome.err, "Kueue's feature gates");
    assert_contains(outcome.err, configurations[_i].place);
}
END_TEST

START_TEST(victims_are_rows_of_preemptions_and_the_report_has_each_queue)
{
    SCHEDSIM_OK("run", TEAMS, "--db", "r.db");
    assert_rows("r.db",
                "SELECT count(*), min(victim_owner_name), max(at_ns) / 1000000000, sum(in_vain)"
                " FROM preemptions",
                "2|sweep|600|0");
    assert_contains(SCHEDSIM_OK("why", "r.db", "default/sweep"),
                    "to free quota for Job default/evaluate");
    SCHEDSIM_OK("report", "r.db", "-o", "r.md");
    /* Eight GPUs for nine minutes. */
    assert_contains(read_file("r.md"), "| 1 | 1.20 |");
    SCHEDSIM_OK("report", "r.db", "-o", "r.html");
    assert_contains(read_file("r.html"), "research: nvidia.com/gpu");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, diagnose_names_the_quota_and_its_holder_and_tries_a_larger_one, 0,
                        COUNT_OF(waits));
    tcase_add_loop_test(tests, a_run_and_why_name_them_too, 0, COUNT_OF(waits));
    tcase_add_test(tests, capacity_ends_at_the_quota_and_preempts_for_none);
    tcase_add_test(tests, check_finds_a_job_that_loses_its_quota);
    tcase_add_loop_test(tests, kueues_configuration_is_read_beside_a_dump, 0,
                        COUNT_OF(configurations));
    tcase_add_test(tests, victims_are_rows_of_preemptions_and_the_report_has_each_queue);
}
