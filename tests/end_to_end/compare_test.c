#include "tests/support/scratch.h"

#define BUSY SOURCE_DIR "/tests/fixtures/busy.yaml"
#define STRANDED SOURCE_DIR "/tests/conformance/requeue/anti-affinity-of-placed-pod.yaml"
#define DB "schedsim.db"

/* What `compare --json` has at an SQLite JSON path. */
static const char *compared(const char *path)
{
    struct text sql = {0};

    text_printf(&sql, "SELECT '%s' ->> '%s'", SCHEDSIM_OK("compare", "--json"), path);

    const char *value = sql_text(":memory:", sql.items);

    text_free(&sql);
    return value;
}

/* Two variants with three seeds, whose `attempts` are 100, 200, 300 and the values given. */
static void store_attempts(int first, int second, int third)
{
    struct text sql = {0};

    write_file("plan.yaml", "{scenario: '" BUSY "', seeds: 3, variants: {old: {}, new: {}}}");
    SCHEDSIM_OK("experiment", "plan.yaml");
    text_printf(&sql,
                "UPDATE totals SET value = json_array(100, %d, 200, %d, 300, %d) ->> (run_id - 1)"
                " WHERE name = 'attempts'",
                first, second, third);
    sql_text(DB, sql.items);
    text_free(&sql);
}

#define ATTEMPTS "$.variants[1].figures.attempts.difference"

/* Unpaired, a change of 10 would drown in a spread of 100. */
START_TEST(differences_are_paired_by_seed)
{
    store_attempts(109, 210, 311);
    ck_assert_str_eq(compared(ATTEMPTS ".verdict"), "worse");
    ck_assert_str_eq(compared(ATTEMPTS ".mean"), "10");
    ck_assert_double_eq_tol(strtod(compared(ATTEMPTS ".interval[0]"), NULL), 7.5159, 1e-4);
    assert_contains(SCHEDSIM_OK("compare", "--baseline", "new"), "-12.5 to -7.52   better");
}
END_TEST

START_TEST(a_difference_within_the_noise_says_so_and_passes_a_threshold)
{
    store_attempts(150, 190, 320);
    assert_contains(SCHEDSIM_OK("compare", "--threshold", "attempts=0"), "within the noise");
    ck_assert_str_eq(compared(ATTEMPTS ".verdict"), "within the noise");
}
END_TEST

static const struct {
    const char *threshold;
    int status;
} thresholds[] = {
    {"attempts=4%", EXIT_FAILED},      {"attempts=6%", EXIT_DONE},
    {"attempts=9", EXIT_FAILED},       {"attempts=10", EXIT_DONE},
    {"latency_p99_ns=1ms", EXIT_DONE}, {"attempts=1s", EXIT_BAD_INPUT},
    {"attempts", EXIT_BAD_INPUT},      {"missed_wakeups=0", EXIT_BAD_INPUT},
};

START_TEST(a_threshold_decides_the_exit_status)
{
    store_attempts(109, 210, 311);
    for (size_t i = 0; i < COUNT_OF(thresholds); i++)
        ck_assert_msg(SCHEDSIM("compare", "--threshold", thresholds[i].threshold).status ==
                          thresholds[i].status,
                      "%s", thresholds[i].threshold);
    SCHEDSIM_OK("compare", "--threshold", "attempts=0", "--baseline", "new");
}
END_TEST

START_TEST(the_latest_invocation_is_compared_unless_runs_are_named)
{
    SCHEDSIM_OK("run", STRANDED);
    SCHEDSIM_OK("run", BUSY, "--requeue", "events,hints");

    const char *out = SCHEDSIM_OK("compare");

    assert_contains(out, "busy, seed 1; the baseline is events");
    assert_contains(out, "One seed allows no interval");
    ck_assert_ptr_null(strstr(out, "inputs"));
    ck_assert_str_eq(compared(ATTEMPTS ".verdict"), "no interval");
    out = SCHEDSIM_OK("compare", DB, "--runs", "1,3", "--baseline", "3");
    assert_contains(out, "the inputs of hints (run 1) and hints (run 3) differ");
    assert_contains(SCHEDSIM("compare", "--runs", "3-4").err, "has no run 4");
    assert_contains(SCHEDSIM("compare", "--baseline", "ideal").err, "events, hints");
}
END_TEST

START_TEST(runs_of_several_commands_pair_up_by_seed)
{
    for (const char *const *seed = NAMES("1", "2", "3"); *seed; seed++)
        SCHEDSIM_OK("run", BUSY, "--requeue", "events,hints", "--seed", *seed);
    assert_contains(SCHEDSIM_OK("compare", "--invocation", "1-3"), "means of 3 seeds");
    assert_contains(SCHEDSIM_OK("compare", "--runs", "1,4"), "no seed in common");
}
END_TEST

START_TEST(newly_missed_wakeups_are_named)
{
    SCHEDSIM_OK("run", STRANDED, "--requeue", "events,hints", "--audit");
    assert_contains(SCHEDSIM_OK("compare"), "default/waiter");
    ck_assert_str_eq(compared("$.variants[1].newly_missed_wakeups.pods"), "2");
    assert_contains(SCHEDSIM("compare", "--threshold", "latency_max_ns=1h").err, "is missing");
}
END_TEST

START_TEST(a_hint_experiment_that_changes_more_says_so)
{
    write_file("plan.yaml",
               "scenario: '" BUSY "'\n"
               "variants:\n"
               "  base: {}\n"
               "  pure: {scheduler.hints.NodePorts: 'off'}\n"
               "  mixed: {scheduler.hints.NodePorts: 'off', scheduler.queue.flush: 1m}\n");
    SCHEDSIM_OK("experiment", "plan.yaml");
    ck_assert_str_eq(compared("$.warnings"), "[\"mixed and base differ in more than the hints: "
                                             "also in scheduler.queue.flush\"]");
    ck_assert_str_eq(compared("$.variants[1].changes"), "[\"scheduler.hints.NodePorts\"]");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, differences_are_paired_by_seed);
    tcase_add_test(tests, a_difference_within_the_noise_says_so_and_passes_a_threshold);
    tcase_add_test(tests, a_threshold_decides_the_exit_status);
    tcase_add_test(tests, the_latest_invocation_is_compared_unless_runs_are_named);
    tcase_add_test(tests, runs_of_several_commands_pair_up_by_seed);
    tcase_add_test(tests, newly_missed_wakeups_are_named);
    tcase_add_test(tests, a_hint_experiment_that_changes_more_says_so);
}
