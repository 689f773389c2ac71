#include "tests/support/scratch.h"

#define EXAMPLE(name) SOURCE_DIR "/scenarios/plugins/" name ".yaml"
#define LIBRARY(name) PLUGIN_DIR "/" name ".so"

START_TEST(a_filter_follows_its_custom_kind_and_the_audit_finds_its_fault)
{
    SCHEDSIM_OK("run", EXAMPLE("maintenance"), "--plugin", LIBRARY("maintenance"), "--audit");
    ck_assert_str_eq(
        sql_text("schedsim.db", "SELECT name, bound_ns / 1000000000 FROM pods ORDER BY uid"),
        "woken|10\nstranded|330");
    ck_assert_str_eq(sql_text("schedsim.db", "SELECT name, event, plugin, dropped_by FROM "
                                             "missed_wakeups JOIN pods USING (run_id, uid)"),
                     "stranded|MaintenanceDelete|Maintenance|hint");
}
END_TEST

START_TEST(a_stored_run_is_explained_only_with_its_plugin)
{
    SCHEDSIM_OK("run", EXAMPLE("maintenance"), "--plugin", LIBRARY("maintenance"), "--set",
                "events=null");
    assert_contains(SCHEDSIM("explain", "schedsim.db", "--pod", "woken").err,
                    "give its --plugin again");
    assert_contains(
        SCHEDSIM_OK("explain", "schedsim.db", "--pod", "woken", "--plugin", LIBRARY("maintenance")),
        "1 node(s) were under maintenance.");
}
END_TEST

START_TEST(a_loaded_hint_replaces_a_built_in_one)
{
    SCHEDSIM_OK("run", EXAMPLE("size_hint"));
    SCHEDSIM_OK("run", EXAMPLE("size_hint"), "--plugin", LIBRARY("size_hint"));
    ck_assert_str_eq(
        sql_text("schedsim.db",
                 "SELECT attempts FROM pods WHERE name = 'oversized-0' ORDER BY run_id"),
        "51\n1");
}
END_TEST

START_TEST(a_post_filter_uses_the_executor_and_activates_other_pods)
{
    SCHEDSIM_OK("run", EXAMPLE("spot_reclaim"), "--plugin", LIBRARY("spot_reclaim"));
    ck_assert_str_eq(sql_text("schedsim.db",
                              "SELECT name, at_ns / 1000000000, bound_ns / 1000000000 FROM "
                              "preemptions JOIN pods ON uid = preemptor_uid ORDER BY at_ns"),
                     "late|10|40\nearly|10|40");
    ck_assert_str_eq(sql_text("schedsim.db", "SELECT woken_by_event FROM attempts JOIN pods USING "
                                             "(run_id, uid) WHERE name = 'early' AND number = 2"),
                     "ForceActivate");
}
END_TEST

START_TEST(an_elastic_quota_lends_and_takes_back)
{
    SCHEDSIM_OK("run", EXAMPLE("elastic_quota"), "--plugin", LIBRARY("elastic_quota"), "--audit");
    assert_rows("schedsim.db", "SELECT count(*) FROM pods WHERE bound_ns < 60e9", "6");
    assert_contains(sql_text("schedsim.db", "SELECT message FROM attempts"),
                    "0/2 nodes are available: research would pass its max of cpu.");
    assert_rows("schedsim.db",
                "SELECT name, count(*), bound_ns / 1000000000 FROM preemptions JOIN pods ON uid = "
                "preemptor_uid",
                "shop|2|90");
    assert_rows("schedsim.db", "SELECT count(*) FROM missed_wakeups", "0");
}
END_TEST

START_TEST(a_score_follows_measured_load_and_counts_what_is_not_yet_measured)
{
    SCHEDSIM_OK("run", EXAMPLE("measured_load"), "--plugin", LIBRARY("measured_load"));
    assert_rows("schedsim.db", "SELECT name, node FROM pods WHERE attempts ORDER BY uid",
                "first|idle\nsecond|busy\nthird|idle");
}
END_TEST

static const char *error_with_args(const char *setting)
{
    struct outcome outcome = SCHEDSIM("run", EXAMPLE("measured_load"), "--plugin",
                                      LIBRARY("measured_load"), "--set", setting);

    ck_assert_int_eq(outcome.status, 2);
    return outcome.err;
}

#define ARGS "scheduler.config.profiles.0.pluginConfig.0.args."

START_TEST(bad_arguments_of_a_plugin_are_refused)
{
    assert_contains(error_with_args(ARGS "metricsLagSeconds=soon"),
                    "measured_load.yaml:11: MeasuredLoad: metricsLagSeconds must be from 0");
    assert_contains(error_with_args(ARGS "metricLagSeconds=1"), "did you mean");
}
END_TEST

START_TEST(what_is_no_plugin_is_refused)
{
    write_file("text.so", "not a library");

    struct outcome text = SCHEDSIM("run", EXAMPLE("size_hint"), "--plugin", "text.so");
    struct outcome twice = SCHEDSIM("run", EXAMPLE("size_hint"), "--plugin", LIBRARY("size_hint"),
                                    "--plugin", LIBRARY("size_hint"));

    ck_assert_int_eq(text.status, 2);
    assert_contains(text.err, "text.so: ");
    ck_assert_int_eq(twice.status, 2);
    assert_contains(twice.err, "there is a plugin SizeHint already");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, a_filter_follows_its_custom_kind_and_the_audit_finds_its_fault);
    tcase_add_test(tests, a_stored_run_is_explained_only_with_its_plugin);
    tcase_add_test(tests, a_loaded_hint_replaces_a_built_in_one);
    tcase_add_test(tests, a_post_filter_uses_the_executor_and_activates_other_pods);
    tcase_add_test(tests, an_elastic_quota_lends_and_takes_back);
    tcase_add_test(tests, a_score_follows_measured_load_and_counts_what_is_not_yet_measured);
    tcase_add_test(tests, bad_arguments_of_a_plugin_are_refused);
    tcase_add_test(tests, what_is_no_plugin_is_refused);
}
