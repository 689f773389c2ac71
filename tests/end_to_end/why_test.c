#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/scratch.h"

#define HOSTILE SOURCE_DIR "/tests/fixtures/hostile.yaml"
#define LOST SOURCE_DIR "/scenarios/lost-wakeup.yaml"
#define PREEMPTOR "<img src=x onerror=window.injected=1>"
#define DB "schedsim.db"

/* `query` has one %Q, for the JSON. */
static const char *from_json(const char *query, const char *json)
{
    char *sql = sqlite3_mprintf(query, json);
    const char *rows = sql_text(":memory:", sql);

    sqlite3_free(sql);
    return rows;
}

static const char *steps_in(const char *json)
{
    return from_json("SELECT group_concat(value ->> 'what', ', ')"
                     " FROM json_each(%Q, '$.pods[0].timeline')",
                     json);
}

START_TEST(a_lost_wake_up_is_told_with_what_dropped_it)
{
    SCHEDSIM_OK("run", LOST, "--requeue", "hints,events");

    const char *story = SCHEDSIM_OK("why", DB, "default/web", "--audit");

    assert_contains(story, "dropped by the preCheck");
    assert_contains(story, "AssignedPodDelete made it placeable");
    assert_contains(story, "woken by UnschedulableTimeout");
    assert_contains(story, "1   hints   bound");
    ck_assert_ptr_null(strstr(SCHEDSIM_OK("why", DB, "web"), "MISSED"));
}
END_TEST

static const char *const pods[] = {PREEMPTOR, "@SUM(1)/victim", "kept"};

START_TEST(a_replay_tells_what_the_fullest_recording_does)
{
    static const char *const levels[] = {"summary", "pods", "attempts"};

    SCHEDSIM_OK("run", HOSTILE, "--record", "moves", "--db", "moves.db");
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        SCHEDSIM_OK("run", HOSTILE, "--record", levels[i], "--db", levels[i]);
        ck_assert_str_eq(SCHEDSIM_OK("why", levels[i], pods[_i], "--all"),
                         SCHEDSIM_OK("why", "moves.db", pods[_i], "--all"));
    }
}
END_TEST

START_TEST(preemptions_and_evictions_are_told_from_both_sides)
{
    SCHEDSIM_OK("run", HOSTILE);
    assert_contains(SCHEDSIM_OK("why", DB, PREEMPTOR), "@SUM(1)/victim (priority 0) on =1+2|node");
    assert_contains(SCHEDSIM_OK("why", DB, "@SUM(1)/victim"), "by default/" PREEMPTOR);
    assert_contains(SCHEDSIM_OK("why", DB, "kept"),
                    " times refused with status 429, while kubectl drains =1+2|node");
    ck_assert_ptr_null(strchr(SCHEDSIM_OK("why", DB, "[a](b)*c*`d`\033[31m\nwww.e"), '\033'));
}
END_TEST

START_TEST(the_parts_add_up_to_the_wait)
{
    SCHEDSIM_OK("run", HOSTILE);
    ck_assert_str_eq(from_json("SELECT sum(value) FROM json_each(%Q, '$.pods[0].parts_ns')",
                               SCHEDSIM_OK("why", DB, PREEMPTOR, "--json")),
                     sql_text(DB, "SELECT bound_ns - created_ns FROM pods WHERE priority = 10"));
}
END_TEST

/* A pod that fits nowhere, and a Service every 20 seconds, which under 1.20 wakes it. */
static void run_retries(void)
{
    write_file("retries.yaml",
               "{apiVersion: schedsim/v1, kind: Scenario, until: 1h, generate: {"
               " nodes: {n: {count: 1, template: {status: {allocatable: {cpu: 1, pods: 9}}}}},"
               " services: {s: {rate: 3/m}}, pods: {big: {count: 1, requests: {cpu: 2}}}}}");
    SCHEDSIM_OK("run", "retries.yaml", "--requeue", "unconditional");
}

START_TEST(repeats_are_folded_and_still_counted)
{
    const char *attempts = "SELECT sum(value ->> 'count') FROM json_each(%Q, '$.pods[0].timeline')"
                           " WHERE value ->> 'what' IN ('attempt', 'repeats')";

    run_retries();

    const char *folded = SCHEDSIM_OK("why", DB, "big-0", "--json");
    const char *whole = SCHEDSIM_OK("why", DB, "big-0", "--json", "--all");

    ck_assert_str_eq(from_json(attempts, folded), sql_text(DB, "SELECT attempts FROM pods"));
    ck_assert_str_eq(from_json(attempts, whole), sql_text(DB, "SELECT attempts FROM pods"));
    ck_assert_uint_lt(10 * strlen(folded), strlen(whole));
}
END_TEST

START_TEST(without_its_inputs_the_stored_rows_are_told)
{
    write_file("lost.yaml", read_file(LOST));
    SCHEDSIM_OK("run", "lost.yaml", "--record", "summary");
    SCHEDSIM_OK("run", "lost.yaml");
    assert_contains(steps_in(SCHEDSIM_OK("why", DB, "web", "--json")),
                    "created, active, attempt, pool");
    write_file("lost.yaml", "{apiVersion: schedsim/v1, kind: Scenario}");
    assert_contains(SCHEDSIM_OK("why", DB, "web"), "lost.yaml: has changed");
    unlink("lost.yaml");
    assert_contains(SCHEDSIM_OK("why", DB, "web"), "note: only what was stored is shown");
    assert_contains(steps_in(SCHEDSIM_OK("why", DB, "web", "--json")), "created, attempt, attempt");
    assert_contains(SCHEDSIM("why", DB, "web", "--run", "1").err, "run 1 stored no pods");
}
END_TEST

START_TEST(a_replay_that_goes_otherwise_is_not_believed)
{
    SCHEDSIM_OK("run", LOST);
    sql_text(DB, "UPDATE pod_rows SET pool_ns = pool_ns + 1");
    assert_contains(SCHEDSIM_OK("why", DB, "web"), "the run went otherwise");
}
END_TEST

START_TEST(pods_of_one_name_are_told_apart)
{
    write_file("twice.yaml",
               "{apiVersion: schedsim/v1, kind: Scenario, events: ["
               " {at: 1s, create: &pod {apiVersion: v1, kind: Pod, metadata: {name: db},"
               "  spec: {containers: [{name: c}]}}},"
               " {at: 2s, delete: {kind: Pod, name: db}}, {at: 3s, create: *pod}]}");
    SCHEDSIM_OK("run", "twice.yaml");

    const char *outcomes = "SELECT value ->> 'outcome' FROM json_each(%Q, '$.pods')";
    const char *last = sql_text(DB, "SELECT max(uid) FROM pods");

    ck_assert_str_eq(from_json(outcomes, SCHEDSIM_OK("why", DB, "db", "--json")),
                     "deleted\nwaiting");
    ck_assert_str_eq(from_json(outcomes, SCHEDSIM_OK("why", DB, "db", "--json", "--uid", last)),
                     "waiting");
}
END_TEST

START_TEST(an_unknown_pod_or_run_is_bad_usage)
{
    SCHEDSIM_OK("run", LOST);
    ck_assert_int_eq(SCHEDSIM("why", DB, "other/web").status, 2);
    assert_contains(SCHEDSIM("why", DB, "other/web").err, "run 1 has no pod other/web");
    assert_contains(SCHEDSIM("why", DB, "web", "--run", "7").err, "has no run 7");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, a_lost_wake_up_is_told_with_what_dropped_it);
    tcase_add_loop_test(tests, a_replay_tells_what_the_fullest_recording_does, 0, COUNT_OF(pods));
    tcase_add_test(tests, preemptions_and_evictions_are_told_from_both_sides);
    tcase_add_test(tests, the_parts_add_up_to_the_wait);
    tcase_add_test(tests, repeats_are_folded_and_still_counted);
    tcase_add_test(tests, without_its_inputs_the_stored_rows_are_told);
    tcase_add_test(tests, a_replay_that_goes_otherwise_is_not_believed);
    tcase_add_test(tests, pods_of_one_name_are_told_apart);
    tcase_add_test(tests, an_unknown_pod_or_run_is_bad_usage);
}
