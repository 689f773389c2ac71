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
    tcase_add_test(tests, what_is_no_plugin_is_refused);
}
