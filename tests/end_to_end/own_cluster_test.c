/* A user's own cluster. The recordings are from Kubernetes 1.34.3: `kubelab record-cluster`. */
#include <string.h>

#include "tests/support/scratch.h"

#define WATCH SOURCE_DIR "/tests/fixtures/recording/watch"
#define AUDIT SOURCE_DIR "/tests/fixtures/recording/audit"
/* In the env and the annotations of every recorded pod. */
#define PRIVATE "hunter2"

#define PODS \
    "SELECT name, priority, cpu_milli, node, real_node, fate, attempts FROM pods ORDER BY uid"

static const char *const recordings[] = {WATCH, AUDIT};

START_TEST(a_watch_and_an_audit_log_of_one_workload_replay_to_the_same_pods)
{
    SCHEDSIM_OK("replay", WATCH, "--db", "watch.db");
    SCHEDSIM_OK("replay", AUDIT, "--db", "audit.db");
    SCHEDSIM_OK("replay", AUDIT, WATCH, "--db", "both.db");
    assert_rows("audit.db", PODS, sql_text("watch.db", PODS));
    assert_rows("both.db", PODS, sql_text("watch.db", PODS));
}
END_TEST

START_TEST(the_simulated_scheduler_decides_as_the_recorded_one_did)
{
    assert_contains(SCHEDSIM_OK("replay", recordings[_i], "--db", "r.db"), "real latency p50");
    assert_rows("r.db", "SELECT count(*), sum(node = real_node) FROM pods", "8|7");
    assert_rows("r.db", "SELECT name FROM preemptions JOIN pods ON uid = victim_uid", "large");
    assert_rows("r.db",
                "SELECT name FROM pods WHERE abs(bound_ns - created_ns - real_wait_ns) > 1e9", "");
    assert_rows("r.db",
                "SELECT round((ended_ns - bound_ns) / 1e9) FROM pods WHERE fate = 'succeeded'",
                "3.0");
}
END_TEST

static void assert_file_keeps_nothing_private(const char *path)
{
    FILE *file = fopen(path, "rb");
    struct text bytes = {0};
    char chunk[BUFSIZ];

    ck_assert_ptr_nonnull(file);
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file));)
        text_append_bytes(&bytes, chunk, size);
    fclose(file);
    ck_assert_uint_gt(bytes.count, 0);
    ck_assert_msg(!memmem(bytes.items, bytes.count, PRIVATE, strlen(PRIVATE)), "%s tells", path);
    text_free(&bytes);
}

START_TEST(env_values_and_annotations_reach_no_database_or_report)
{
    assert_contains(read_file(AUDIT "/cluster.json"), PRIVATE);
    write_file("scenario.yaml", "objects: [\"" AUDIT "/cluster.json\"]");
    write_file("summary.txt", SCHEDSIM_OK("replay", recordings[_i], "--record", "moves", "--audit",
                                          "--db", "r.db"));
    SCHEDSIM_OK("run", "scenario.yaml", "--record", "moves", "--db", "r.db");
    SCHEDSIM_OK("report", "r.db", "-o", "report.html");
    SCHEDSIM_OK("report", "r.db", "-o", "report.json");
    for (const char *const *path = NAMES("summary.txt", "r.db", "report.html", "report.json");
         *path; path++)
        assert_file_keeps_nothing_private(*path);
}
END_TEST

#define DEPLOYMENT                                                                              \
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, "       \
    "selector: "                                                                                \
    "{matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: " \
    "[{name: c}]}}}}"

START_TEST(controllers_act_on_a_dump_and_not_on_a_recording)
{
    write_file("dump.yaml", DEPLOYMENT);
    write_file("watch.yaml", "{time: 0, type: ADDED, object: " DEPLOYMENT "}");
    SCHEDSIM_OK("replay", "dump.yaml", "--db", "dump.db");
    SCHEDSIM_OK("replay", "watch.yaml", "--db", "watch.db");
    assert_rows("dump.db", "SELECT count(*) FROM pods", "2");
    assert_rows("watch.db", "SELECT count(*) FROM pods", "0");
}
END_TEST

START_TEST(validate_counts_all_that_is_not_modelled)
{
    write_file("config.yaml",
               "{kind: KubeSchedulerConfiguration, extenders: [{filterVerb: filter}],"
               " profiles: [{plugins: {queueSort: {enabled: [{name: Coscheduling}]}}}]}");
    write_file(
        "dump.yaml",
        "kind: List\nitems:\n"
        "- {kind: Pod, metadata: {name: a, ownerReferences: [{kind: Rollout, name: r, controller: "
        "true}]},"
        " spec: {containers: [{name: c}], activeDeadlineSeconds: 9, schedulerName: volcano}}\n"
        "- {kind: Job, metadata: {name: j}, spec: {suspend: true, template: {spec:"
        " {containers: [{name: c}], schedulerName: volcano}}}}\n");

    const char *output =
        SCHEDSIM("validate", "dump.yaml", "--set", "scheduler.config=config.yaml").err;

    assert_contains(output, "owner (Rollout)");
    assert_contains(output, "spec.activeDeadlineSeconds");
    assert_contains(output, "the queue order of Coscheduling");
    assert_contains(output, "extenders are not called");
    assert_contains(output, "\"volcano\", which no profile serves: new pods stay pending (2, ");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, a_watch_and_an_audit_log_of_one_workload_replay_to_the_same_pods);
    tcase_add_loop_test(tests, the_simulated_scheduler_decides_as_the_recorded_one_did, 0,
                        COUNT_OF(recordings));
    tcase_add_loop_test(tests, env_values_and_annotations_reach_no_database_or_report, 0,
                        COUNT_OF(recordings));
    tcase_add_test(tests, controllers_act_on_a_dump_and_not_on_a_recording);
    tcase_add_test(tests, validate_counts_all_that_is_not_modelled);
}
