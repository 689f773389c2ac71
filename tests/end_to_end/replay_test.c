/* `replay` and `inspect`, as a user runs them. */
#include "tests/support/scratch.h"

#define FILES "nodes.csv", "my pods.csv"

static void write_trace(void)
{
    write_file("nodes.csv", "sn,cpu_milli,memory_mib,gpu,model\n"
                            "a,8000,1024,1,T4\nb,8000,1024,1,T4\nc,8000,1024,1,T4\n"
                            "d,8000,1024,1,T4\n");
    write_file("my pods.csv", "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,pod_phase,"
                              "creation_time,deletion_time,scheduled_time\n"
                              "batch,1000,64,1,1000,,BE,Running,0,1000,0\n"
                              "service,1000,64,1,1000,T4,LS,Running,100,500,100\n");
}

START_TEST(each_policy_replays_every_pod_to_the_last_row)
{
    write_trace();
    SCHEDSIM_OK("replay", FILES, "--requeue", "unconditional,events,hints", "--db", "r.db");
    ck_assert_str_eq(sql_text("r.db", "SELECT DISTINCT scenario, sim_ns / 1000000000 FROM runs"),
                     "my pods|1000");
    ck_assert_str_eq(sql_text("r.db", "SELECT count(bound_ns) FROM pods GROUP BY run_id"),
                     "2\n2\n2");
    ck_assert_str_eq(sql_text("r.db", "SELECT count(*) FROM preemptions"), "0");
    ck_assert_str_eq(sql_text("r.db", "SELECT sum(count) FROM notes WHERE run_id = 1"
                                      " AND category LIKE 'rows %'"),
                     "6");
}
END_TEST

START_TEST(on_the_nodes_that_inspect_suggests_a_best_effort_pod_is_preempted)
{
    write_trace();
    assert_contains(SCHEDSIM_OK("inspect", FILES), "--nodes 1\n");
    assert_contains(SCHEDSIM_OK("inspect", FILES, "--nodes", "25%"), "pods will queue.");
    SCHEDSIM_OK("replay", FILES, "--nodes", "1", "--db", "r.db");
    ck_assert_str_eq(sql_text("r.db", "SELECT name FROM preemptions JOIN pods ON uid = victim_uid"),
                     "batch");
}
END_TEST

START_TEST(a_table_of_ones_own_plays_on_ones_own_nodes)
{
    write_file("jobs.csv",
               "name,Submitted at,cpu,duration\nfirst,0,2,60\nsecond,1,2,60\noops,,,\n");
    write_file("mine.yaml", "{apiVersion: v1, kind: Node, metadata: {name: mine},"
                            " status: {allocatable: {cpu: 2, pods: 10}}}");
    SCHEDSIM_OK("replay", "jobs.csv", "--column", "arrival=Submitted at", "--cluster", "mine.yaml",
                "--skip-bad-rows", "--until-idle", "--db", "r.db");
    ck_assert_str_eq(sql_text("r.db", "SELECT name, node, bound_ns >= 60e9 FROM pods ORDER BY 1"),
                     "first|mine|0\nsecond|mine|1");
}
END_TEST

#define AGENT_SPEC "containers: [{name: c}]"
#define NODE(name)                                        \
    "{apiVersion: v1, kind: Node, metadata: {name: " name \
    "}, status: {allocatable: {cpu: 2, pods: 10}}}\n"

START_TEST(on_other_nodes_a_daemon_set_starts_anew)
{
    write_file("mine.yaml", NODE("mine"));
    write_file(
        "dump.yaml",
        NODE("old") "---\n"
                    "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent},\n"
                    " spec: {template: {spec: {" AGENT_SPEC "}}}}\n---\n"
                    "{apiVersion: v1, kind: Pod, spec: {nodeName: old, " AGENT_SPEC
                    "}, metadata: {name: p,\n"
                    " ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]}}\n---\n"
                    "{apiVersion: v1, kind: Pod, spec: {nodeName: old, " AGENT_SPEC
                    "}, metadata: {name: q,\n"
                    " ownerReferences: [{kind: DaemonSet, name: absent, controller: true}]}}\n");
    SCHEDSIM_OK("replay", "dump.yaml", "--cluster", "mine.yaml", "--db", "r.db");
    ck_assert_str_eq(sql_text("r.db", "SELECT owner_name, node FROM pods"), "agent|mine");
}
END_TEST

START_TEST(a_file_of_another_format_than_was_named_is_refused)
{
    write_trace();

    struct outcome outcome = SCHEDSIM("replay", FILES, "--format", "alibaba-spot");

    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
    assert_contains(outcome.err, "nodes.csv: is nearest to the node list of format alibaba-spot");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, each_policy_replays_every_pod_to_the_last_row);
    tcase_add_test(tests, on_the_nodes_that_inspect_suggests_a_best_effort_pod_is_preempted);
    tcase_add_test(tests, a_table_of_ones_own_plays_on_ones_own_nodes);
    tcase_add_test(tests, on_other_nodes_a_daemon_set_starts_anew);
    tcase_add_test(tests, a_file_of_another_format_than_was_named_is_refused);
}
