/* `schedsim hunt`, on upstream's hints and on the faults that hunt/planted.c plants. */
#include <stdlib.h>
#include <unistd.h>

#include "sim/formats/document.h"
#include "tests/support/conformance.h"
#include "tests/support/scratch.h"

#define PLANTED PLUGIN_DIR "/planted.so"
#define PLANTED_BY_MOLD PLUGIN_DIR "/planted_by_mold.so"

enum { MOST_OBJECTS = 6, MOST_EVENTS = 4 };

static struct arena arena;
static struct conformance_cases recorded;

static const struct value *parse(const char *text)
{
    struct error error = {0};
    const struct value *value =
        document_only(document_parse(&arena, "output", text, strlen(text), &error), &error);

    ck_assert_msg(value, "%s", error.message);
    return value;
}

static bool has(const struct value *finding, const char *key, const char *part)
{
    return strstr(value_text(value_get(finding, key), ""), part) != NULL;
}

static const struct value *find(struct outcome hunt, const char *plugin, const char *event,
                                const char *words)
{
    ck_assert_msg(hunt.status == EXIT_FINDING, "status %d: %s", hunt.status, hunt.err);
    FOR_EACH (finding, value_items(value_get(parse(hunt.out), "findings"))) {
        if (has(finding, "plugin", plugin) && has(finding, "event", event) &&
            has(finding, "text", words))
            return finding;
    }
    ck_abort_msg("no finding of %s on %s with \"%s\" in %.2000s", plugin, event, words, hunt.out);
    return NULL;
}

static void assert_small_and_shown_again(const struct value *finding)
{
    const char *path = value_text(value_get(finding, "scenario"), "");
    const struct value *scenario = parse(read_file(path));

    ck_assert_uint_le(value_get(scenario, "objects")->count, MOST_OBJECTS);
    ck_assert_uint_le(value_get(scenario, "events")->count, MOST_EVENTS);
    if (!has(finding, "problem", "missed wake-up"))
        return;
    unlink("again.db");
    SCHEDSIM_OK("run", path, "--audit", "--plugin", PLANTED, "--db", "again.db");
    assert_contains(sql_text("again.db", "SELECT event FROM missed_wakeups"),
                    value_text(value_get(finding, "event"), "?"));
}

static const struct {
    const char *fault;
    const char *plugin;
    const char *event;
    const char *words;
    bool rare; /* looked for only in a hunt of full length, which SCHEDSIM_TEST_SEEDS asks for */
} planted[] = {
    {"new node", "Planted", "NodeAdd", "says Skip"},
    {"reads the old node", "Planted", "NodeUpdateNodeLabel", "example.com/rack"},
    {"own update", "Planted", "UnschedulablePodUpdatePodLabel", "rejected"},
    {"lifted gate", "Planted", "UnschedulablePodUpdatePodLabel", "gated"},
    {"deleted object", "Planted", "AllowanceDelete", "is deleted"},
    {"unregistered kind", "Planted", "FreezeDelete", "does not hear"},
    {"smaller pod", "NodeResourcesFit", "AssignedPodDelete", "says Skip"},
    {"reads the pod that is gone", "NodePorts", "AssignedPodDelete", "free ports"},
    {"never queues", "TaintToleration", "NodeUpdateNodeTaint", "says Skip"},
    {"inverted", "Planted", "AllowanceUpdate", "pods", .rare = true},
    {"first label only", "NodeAffinity", "NodeUpdateNodeLabel", "disk", .rare = true},
};

START_TEST(planted_faults_are_found_side_by_side)
{
    struct text faults = {0};

    for (size_t i = 0; i < COUNT_OF(planted); i++)
        text_printf(&faults, "%s,", planted[i].fault);
    setenv("PLANTED_FAULTS", faults.items, true);
    text_free(&faults);

    bool in_full = getenv("SCHEDSIM_TEST_SEEDS");
    struct outcome hunt =
        SCHEDSIM("hunt", "--plugin", PLANTED, "--cases", in_full ? "200000" : "8000", "--json");

    for (size_t i = 0; i < COUNT_OF(planted); i++) {
        if (in_full || !planted[i].rare)
            assert_small_and_shown_again(
                find(hunt, planted[i].plugin, planted[i].event, planted[i].words));
    }
}
END_TEST

/* The gate's value stands only in the library, in a section that mold names otherwise. */
START_TEST(constants_are_found_whatever_the_linker)
{
    setenv("PLANTED_FAULTS", "lifted gate", true);
    find(SCHEDSIM("hunt", "--plugin", PLANTED_BY_MOLD, "--cases", "8000", "--json"), "Planted",
         "UnschedulablePodUpdatePodLabel", "gated");
}
END_TEST

START_TEST(planted_loops_are_found)
{
    setenv("PLANTED_FAULTS", NAMES("activates itself", "preempts its equals")[_i], true);
    assert_small_and_shown_again(
        find(SCHEDSIM("hunt", "--plugin", PLANTED, "--cases", _i ? "600" : "20", "--json"),
             "Planted", "", NAMES("again and again", "preempts without end")[_i]));
}
END_TEST

START_TEST(a_correct_plugin_gets_no_finding)
{
    assert_contains(SCHEDSIM_OK("hunt", "--plugin", PLANTED, "--cases", "2000"),
                    "no fault of the loaded plugins");
    ck_assert_int_ne(access("findings", F_OK), 0);
}
END_TEST

START_TEST(upstream_s_faults_are_known_and_the_same_on_any_number_of_threads)
{
    struct outcome one = SCHEDSIM("hunt", "--cases", "1000", "--json", "--jobs", "1");

    ck_assert_str_eq(one.out, SCHEDSIM("hunt", "--cases", "1000", "--json", "--jobs", "3", "--set",
                                       "model.shortcuts=false")
                                  .out);
    ck_assert_ptr_null(strstr(one.out, "\"known\": false"));
    assert_small_and_shown_again(find(one, "InterPodAffinity", "", ""));
    ck_assert_uint_gt(value_get(parse(one.out), "woken_in_vain")->count, 0);
    assert_contains(one.out, "\"plugin\": \"NodeName\"");
}
END_TEST

START_TEST(corrected_hints_miss_no_wake_up)
{
    assert_contains(SCHEDSIM_OK("hunt", "--cases", "2000", "--set", "scheduler.hints=corrected"),
                    "no fault");
}
END_TEST

static const char *misses_in(const char *scenario, const char *setting)
{
    unlink("run.db");
    SCHEDSIM_OK("run", scenario, "--audit", "--db", "run.db", "--set", setting);
    return sql_text(
        "run.db",
        "SELECT count(*) FROM missed_wakeups WHERE coalesce(woken_ns - placeable_ns > 1e9, 1)");
}

START_TEST(each_recorded_miss_is_audited_and_mended)
{
    FOR_EACH (miss, recorded) {
        if (strstr(miss->scenario, "/loop-"))
            continue;
        ck_assert_msg(*misses_in(miss->scenario, "scheduler.requeue=hints") != '0', "%s",
                      miss->scenario);
        ck_assert_msg(*misses_in(miss->scenario, "scheduler.hints=corrected") == '0', "%s",
                      miss->scenario);
    }
}
END_TEST

/* The hunt's rarest finds. They have not been played on the real scheduler. */
static const char *const unrecorded[] = {
    SOURCE_DIR "/tests/end_to_end/hunt/unseen-nominee-repels.yaml",
    SOURCE_DIR "/tests/end_to_end/hunt/unseen-nominee-holds-room.yaml",
    SOURCE_DIR "/tests/end_to_end/hunt/nominee-skews.yaml",
};

START_TEST(a_deleted_nominee_wakes_pods_once_corrected)
{
    ck_assert_int_ne(*misses_in(unrecorded[_i], "scheduler.requeue=hints"), '0');
    ck_assert_int_eq(*misses_in(unrecorded[_i], "scheduler.hints=corrected"), '0');
}
END_TEST

START_TEST(only_its_own_files_are_replaced)
{
    write_file("001.yaml", "# Found by schedsim hunt. An earlier finding.\n");
    SCHEDSIM_OK("hunt", "--cases", "1", "--requeue", "ideal", "--out", ".");
    ck_assert_int_ne(access("001.yaml", F_OK), 0);
    write_file("001.yaml", "mine: true\n");
    assert_contains(SCHEDSIM("hunt", "--out", ".").err,
                    "001.yaml: was not written by this command");
}
END_TEST

START_TEST(wrong_settings_are_refused_before_the_hunt)
{
    assert_contains(SCHEDSIM("hunt", "--set", "scheduler.hints.Nobody=off").err,
                    "no plugin \"Nobody\"");
    assert_contains(SCHEDSIM("hunt", "--set", "until=1m").err, "until");
    ck_assert_int_eq(SCHEDSIM("hunt", "--cases", "0").status, EXIT_BAD_INPUT);
}
END_TEST

START_TEST(the_wake_up_that_pre_check_loses_is_found)
{
    const struct value *finding = find(
        SCHEDSIM("hunt", "--requeue", "events", "--cases", "5000", "--json"), "", "", "preCheck");

    ck_assert(has(finding, "known", "true"));
    assert_small_and_shown_again(finding);
}
END_TEST

void add_tests(TCase *tests)
{
    conformance_load(NAMES("requeue-missed"), &recorded);
    use_scratch_directory(tests);
    tcase_add_test(tests, each_recorded_miss_is_audited_and_mended);
    tcase_add_test(tests, planted_faults_are_found_side_by_side);
    if (access(PLANTED_BY_MOLD, F_OK) == 0)
        tcase_add_test(tests, constants_are_found_whatever_the_linker);
    tcase_add_loop_test(tests, planted_loops_are_found, 0, 2);
    tcase_add_test(tests, a_correct_plugin_gets_no_finding);
    tcase_add_test(tests, upstream_s_faults_are_known_and_the_same_on_any_number_of_threads);
    tcase_add_test(tests, the_wake_up_that_pre_check_loses_is_found);
    tcase_add_test(tests, corrected_hints_miss_no_wake_up);
    tcase_add_loop_test(tests, a_deleted_nominee_wakes_pods_once_corrected, 0,
                        COUNT_OF(unrecorded));
    tcase_add_test(tests, only_its_own_files_are_replaced);
    tcase_add_test(tests, wrong_settings_are_refused_before_the_hunt);
}
