#include <unistd.h>

#include "tests/support/scratch.h"

#define BUSY SOURCE_DIR "/tests/fixtures/busy.yaml"
#define DB "schedsim.db"

START_TEST(policies_are_stored_and_shown_side_by_side)
{
    const char *out = SCHEDSIM_OK("run", BUSY, "--requeue", "events,hints", "--seed=7");

    assert_contains(out, "busy, seed 7");
    assert_contains(out, "wasted retries");
    assert_contains(out, "pods still waiting");
    SCHEDSIM_OK("run", BUSY, "--set", "scheduler.requeue=unconditional");
    assert_rows(DB, "SELECT invocation_id, variant, requeue, seed, status, overrides FROM runs",
                "1|events|events|7|complete|[]\n1|hints|hints|7|complete|[]\n"
                "2|unconditional|unconditional|1|complete|[\"scheduler.requeue=unconditional\"]");
    assert_rows(DB,
                "SELECT count(*) FROM inputs JOIN runs USING (run_id) WHERE length(digest) = 32"
                " AND path LIKE '/%/busy.yaml' AND settings ->> '$.until' = '5m'",
                "3");
    assert_contains(SCHEDSIM_OK("runs"), "unconditional");
    assert_contains(SCHEDSIM_OK("runs", DB, "--json"), "\"run_id\": 3,\n    \"invocation_id\": 2,");
}
END_TEST

#define TOTAL(name) \
    "(SELECT value FROM totals AS t WHERE t.run_id = r.run_id AND name = '" name "')"
#define OF_RUN(select, rest) "(SELECT " select " AS x WHERE x.run_id = r.run_id " rest ")"

/* Each holds for every run `r`. */
static const char *const identities[] = {
    TOTAL("victims") " > 0 AND " TOTAL("wasted_retries") " > 0",
    TOTAL("pods") " = " OF_RUN("count(*) FROM pods", ""),
    TOTAL("attempts") " = " OF_RUN("count(*) FROM attempts", ""),
    TOTAL("attempts") " = " OF_RUN("sum(attempts) FROM pods", ""),
    TOTAL("victims") " = " OF_RUN("count(*) FROM preemptions", "AND victim_priority = 0"),
    TOTAL("victims_in_vain") " = " OF_RUN("sum(in_vain) FROM preemptions", ""),
    TOTAL("pods_bound") " = " OF_RUN("sum(pods) FROM latencies", ""),
    TOTAL("pods_waiting") " = " OF_RUN("count(*) FROM pods", "AND fate = 'waiting'"),
    TOTAL("latency_max_ns") " = " OF_RUN("max(bound_ns - created_ns) FROM pods", ""),
    OF_RUN("min(wait_ns = coalesce(bound_ns, ended_ns, r.sim_ns) - created_ns) FROM pods", ""),
    OF_RUN("count(*) FROM moves", "") " > " TOTAL("attempts"),
};

START_TEST(totals_agree_with_rows)
{
    SCHEDSIM_OK("run", BUSY, "--requeue", "unconditional,events,hints", "--record", "moves");
    for (size_t i = 0; i < COUNT_OF(identities); i++) {
        struct text sql = {0};

        text_printf(&sql, "SELECT count(*) FROM runs AS r WHERE %s", identities[i]);
        ck_assert_msg(sql_number(DB, sql.items) == 3, "%s", identities[i]);
        text_free(&sql);
    }
}
END_TEST

START_TEST(one_seed_gives_identical_results_twice)
{
    SCHEDSIM_OK("run", BUSY, "--requeue", "events,hints", "--db", "a.db");
    SCHEDSIM_OK("run", BUSY, "--requeue", "events,hints", "--db", "b.db", "--jobs", "2");
    assert_same_results("a.db", "b.db");
}
END_TEST

START_TEST(each_level_adds_rows_and_changes_no_total)
{
    for (const char *const *level = NAMES("summary", "pods", "attempts", "moves"); *level; level++)
        SCHEDSIM_OK("run", BUSY, "--record", *level);
    assert_rows(DB,
                "SELECT (SELECT min(run_id) FROM pods), (SELECT min(run_id) FROM attempts),"
                " (SELECT min(run_id) FROM moves), (SELECT min(run_id) FROM latencies)",
                "2|3|4|1");
    assert_rows(DB, "SELECT name FROM totals GROUP BY name, value HAVING count(*) != 4", "");
}
END_TEST

START_TEST(the_summary_level_keeps_no_row_for_each_claim)
{
    for (const char *const *level = NAMES("summary", "pods"); *level; level++)
        SCHEDSIM_OK("run", SOURCE_DIR "/scenarios/devices.yaml", "--record", *level);
    assert_rows(DB, "SELECT DISTINCT run_id FROM device_allocations", "2");
}
END_TEST

START_TEST(a_database_in_memory_leaves_no_file)
{
    assert_contains(SCHEDSIM_OK("run", BUSY, "--db", ":memory:"), "latency p99");
    ck_assert_int_ne(access(":memory:", F_OK), 0);
}
END_TEST

START_TEST(a_hostile_name_stays_text)
{
    const char *out = SCHEDSIM_OK("run", BUSY, "--set", "name=\"'); DROP TABLE runs;\\e[2J\"");

    assert_contains(out, "'); DROP TABLE runs;\\x1b[2J");
    ck_assert_ptr_null(strchr(SCHEDSIM_OK("runs"), '\033'));
    assert_rows(DB, "SELECT scenario FROM runs", "'); DROP TABLE runs;\033[2J");
}
END_TEST

static const struct {
    const char *words[6];
    const char *message;
} mistakes[] = {
    {{"walk"}, "walk: unknown command"},
    {{"run"}, "usage: schedsim run SCENARIO"},
    {{"run", BUSY, "other.yaml"}, "busy.yaml: a scenario is given alone"},
    {{"run", "missing.yaml"}, "missing.yaml"},
    {{"run", BUSY, "--sed", "1"}, "--sed: unknown flag; did you mean --seed?"},
    {{"run", BUSY, "--db"}, "--db: needs a value"},
    {{"run", BUSY, "--db", "--audit"}, "--db: needs a value"},
    {{"run", BUSY, "--audit=no"}, "--audit: takes no value"},
    {{"run", BUSY, "--seed=1", "--seed=2"}, "--seed: is given twice"},
    {{"run", BUSY, "--seed", "-1"}, "--seed: expected a whole number"},
    {{"run", BUSY, "--requeue", "hints,"}, "--requeue: expected unconditional"},
    {{"run", BUSY, "--requeue", "hints,hints"}, "named twice"},
    {{"run", BUSY, "--record", "all"}, "--record: expected summary"},
    {{"run", BUSY, "--set", "results.levle=pods"}, "level"},
    {{"run", BUSY, "--set", "results.window={from: 2m, until: 1m}"}, "must end after it begins"},
    {{"run", BUSY, "--set", "model.kublet=false"}, "kubelet"},
    {{"run", BUSY, "--db", "nowhere/a.db"}, "nowhere/a.db: cannot open"},
    {{"runs"}, "schedsim.db: No such file"},
};

START_TEST(a_mistake_is_named_and_stores_no_run)
{
    struct outcome outcome = outcome_of(program_start(mistakes[_i].words));

    assert_contains(outcome.err, mistakes[_i].message);
    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
    ck_assert(access(DB, F_OK) != 0 || sql_number(DB, "SELECT count(*) FROM runs") == 0);
}
END_TEST

START_TEST(help_has_examples)
{
    assert_contains(SCHEDSIM_OK("--help"), "  schedsim run scenario.yaml");
    assert_contains(SCHEDSIM_OK("compare", "--help"), "--threshold FIGURE=LIMIT");
    ck_assert_str_eq(SCHEDSIM_OK("help", "run"), SCHEDSIM_OK("run", "-h"));
    assert_contains(SCHEDSIM_OK("--version"), "schedsim 1.");
}
END_TEST

START_TEST(validate_tells_files_apart_and_goes_on_after_a_bad_one)
{
    write_file("bad.yaml", "kind: Scenario\nuntil: soon\n");
    write_file("node.yaml", "{apiVersion: v1, kind: Node, metadata: {name: n1}}");
    write_file("config.yaml", "{apiVersion: kubescheduler.config.k8s.io/v1,"
                              " kind: KubeSchedulerConfiguration}");
    write_file("plan.yaml", "{kind: Experiment, scenario: '" BUSY "'}");

    struct outcome outcome =
        SCHEDSIM("validate", "bad.yaml", BUSY, "node.yaml", "config.yaml", "plan.yaml");

    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
    assert_contains(outcome.err, "bad.yaml:2: ");
    assert_contains(outcome.out, "busy.yaml: ok (scenario)\nnode.yaml: ok (manifests)\n"
                                 "config.yaml: ok (scheduler configuration)\n"
                                 "plan.yaml: ok (experiment)\n");
    ck_assert_int_ne(access(DB, F_OK), 0);
}
END_TEST

START_TEST(the_summary_lists_victims_by_workload)
{
    const char *summary = SCHEDSIM_OK("run", SOURCE_DIR "/scenarios/zone-loss.yaml");

    assert_contains(summary, "most preempted");
    assert_contains(summary, "StatefulSet data/indexer, priority 100");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, policies_are_stored_and_shown_side_by_side);
    tcase_add_test(tests, totals_agree_with_rows);
    tcase_add_test(tests, one_seed_gives_identical_results_twice);
    tcase_add_test(tests, each_level_adds_rows_and_changes_no_total);
    tcase_add_test(tests, the_summary_level_keeps_no_row_for_each_claim);
    tcase_add_test(tests, a_database_in_memory_leaves_no_file);
    tcase_add_test(tests, a_hostile_name_stays_text);
    tcase_add_loop_test(tests, a_mistake_is_named_and_stores_no_run, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, help_has_examples);
    tcase_add_test(tests, validate_tells_files_apart_and_goes_on_after_a_bad_one);
    tcase_add_test(tests, the_summary_lists_victims_by_workload);
}
