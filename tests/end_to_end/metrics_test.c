/* `metrics`, and `calibrate`, which reads the same format. */
#include "tests/support/scratch.h"

#define LOST SOURCE_DIR "/scenarios/lost-wakeup.yaml"
#define REAL_SCRAPE SOURCE_DIR "/tests/fixtures/scheduler.prom"

#define STAGE "scheduler_framework_extension_point_duration_seconds"
#define EVALUATIONS "scheduler_plugin_evaluation_total"

/* 1,000 attempts in 10 seconds, as every release reports them. */
#define TIMINGS                                                                                \
    "# HELP other A comment.\nother{path=\"a\\\"},b\"} NaN 1700000000\r\n\n"                   \
    "scheduler_scheduling_algorithm_duration_seconds_sum 10\n"                                 \
    "scheduler_scheduling_algorithm_duration_seconds_count 1e3\n" STAGE                        \
    "_sum{extension_point=\"Filter\",profile=\"a\"} 1.5\n" STAGE                               \
    "_sum{profile=\"b\", extension_point=\"Filter\",} 0.5\n" STAGE                             \
    "_count{extension_point=\"Filter\"} 1000\n" STAGE                                          \
    "_sum{extension_point=\"PreScore\"} 1\n" STAGE "_sum{extension_point=\"Score\"} 2\n" STAGE \
    "_count{extension_point=\"Score\"} 1000\n"

START_TEST(metrics_have_upstreams_names_and_cumulative_buckets)
{
    SCHEDSIM_OK("run", LOST, "--requeue", "events", "--record", "summary");

    const char *metrics = SCHEDSIM_OK("metrics");

    assert_contains(metrics, "# TYPE scheduler_pod_scheduling_attempts histogram\n"
                             "scheduler_pod_scheduling_attempts_bucket{le=\"1\"} 0\n"
                             "scheduler_pod_scheduling_attempts_bucket{le=\"2\"} 1\n"
                             "scheduler_pod_scheduling_attempts_bucket{le=\"4\"} 1\n"
                             "scheduler_pod_scheduling_attempts_bucket{le=\"8\"} 1\n"
                             "scheduler_pod_scheduling_attempts_bucket{le=\"16\"} 1\n"
                             "scheduler_pod_scheduling_attempts_bucket{le=\"+Inf\"} 1\n"
                             "scheduler_pod_scheduling_attempts_count 1\n"
                             "scheduler_pod_scheduling_attempts_sum 2\n");
    assert_contains(metrics, "scheduler_schedule_attempts_total{profile=\"default-scheduler\","
                             "result=\"unschedulable\"} 1\n");
    assert_contains(metrics, "sli_duration_seconds_bucket{attempts=\"2\",le=\"5242.88\"} 1\n");
}
END_TEST

START_TEST(a_label_is_escaped)
{
    SCHEDSIM_OK("run", LOST);
    sql_text("schedsim.db", "UPDATE metrics SET labels = json_object('queue', 'a\"\\' || char(10))"
                            " WHERE labels LIKE '%gated%'");
    assert_contains(SCHEDSIM_OK("metrics"), "{queue=\"a\\\"\\\\\\\\x0a\"} 0\n");
}
END_TEST

START_TEST(each_cost_is_its_time_over_its_work)
{
    write_file("scrape", TIMINGS
               "scheduler_cache_size{type=\"nodes\"} 2000\n"
               "scheduler_cache_size{type=\"pods\"} 9\n" EVALUATIONS
               "{extension_point=\"Filter\",plugin=\"A\",profile=\"a\"} 300000\n" EVALUATIONS
               "{extension_point=\"Filter\",plugin=\"A\",profile=\"b\"} 200000\n" EVALUATIONS
               "{extension_point=\"Filter\",plugin=\"B\",profile=\"a\"} 400000\n" EVALUATIONS
               "{extension_point=\"Score\",plugin=\"A\"} 100000\n" EVALUATIONS
               "{extension_point=\"PreFilter\",plugin=\"InterPodAffinity\"} 500\n"
               "scheduler_plugin_execution_duration_seconds_sum{extension_point=\"PreFilter\","
               "plugin=\"InterPodAffinity\",status=\"Success\"} 0.2\n"
               "scheduler_plugin_execution_duration_seconds_count{extension_point=\"PreFilter\","
               "plugin=\"InterPodAffinity\",status=\"Success\"} 50\n" STAGE
               "_sum{extension_point=\"PostFilter\",status=\"Success\"} 1\n" STAGE
               "_count{extension_point=\"PostFilter\",status=\"Success\"} 50\n" STAGE
               "_bucket{extension_point=\"Bind\",status=\"Success\",le=\"0.002\"} 40\n" STAGE
               "_bucket{extension_point=\"Bind\",status=\"Success\",le=\"0.004\"} 80\n" STAGE
               "_bucket{extension_point=\"Bind\",status=\"Success\",le=\"+Inf\"} 100\n" STAGE
               "_count{extension_point=\"Bind\",status=\"Success\"} 100");

    const char *fragment = SCHEDSIM_OK("calibrate", "scrape");

    assert_contains(fragment, "    attempt: 2000.000us ");
    assert_contains(fragment, "    filter: 4.000us ");
    assert_contains(fragment, "    score: 30.000us ");
    assert_contains(fragment, "    topology: 2.000us ");
    assert_contains(fragment, "    dryRun: 100.000us ");
    assert_contains(fragment, "    apiCall: 2500.000us ");
    assert_contains(fragment, "    # hint: not measured");
}
END_TEST

START_TEST(without_counts_of_nodes_the_default_sampling_is_assumed)
{
    write_file("scrape", TIMINGS);
    assert_contains(SCHEDSIM("calibrate", "scrape").err, "add --nodes");
    assert_contains(SCHEDSIM_OK("calibrate", "scrape", "--nodes", "5000"), "filter: 4.000us ");
}
END_TEST

START_TEST(a_real_scrape_gives_costs_that_a_scenario_takes)
{
    struct text scenario = {0};

    text_printf(&scenario, "%s%s", read_file(LOST), SCHEDSIM_OK("calibrate", REAL_SCRAPE));
    write_file("fitted.yaml", scenario.items);
    text_free(&scenario);
    SCHEDSIM_OK("run", "fitted.yaml");
    assert_rows("schedsim.db", "SELECT binding_ns FROM pods WHERE name = 'web'", "34742857");
}
END_TEST

static const struct {
    const char *content;
    const char *message;
} bad_scrapes[] = {
    {"", "scrape: has no timings"},
    {"go_goroutines 7\n", "scrape: has no timings"},
    {"up 1\n<html>\n", "scrape:2: expected a Prometheus sample"},
    {"up{a=\"b} 1\n", "scrape:1: expected"},
    {"up{a=\"b\\", "scrape:1: expected"},
    {"up{a=\"b\"\n", "scrape:1: expected"},
    {"up 1x\n", "scrape:1: expected"},
    {"up\n", "scrape:1: expected"},
};

START_TEST(a_bad_scrape_is_refused_at_its_line)
{
    write_file("scrape", bad_scrapes[_i].content);

    struct outcome outcome = SCHEDSIM("calibrate", "scrape");

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, bad_scrapes[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, metrics_have_upstreams_names_and_cumulative_buckets);
    tcase_add_test(tests, a_label_is_escaped);
    tcase_add_test(tests, each_cost_is_its_time_over_its_work);
    tcase_add_test(tests, without_counts_of_nodes_the_default_sampling_is_assumed);
    tcase_add_test(tests, a_real_scrape_gives_costs_that_a_scenario_takes);
    tcase_add_loop_test(tests, a_bad_scrape_is_refused_at_its_line, 0, COUNT_OF(bad_scrapes));
}
