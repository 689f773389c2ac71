/* The drain examples in scenarios/ show what their headers say. */
#include "tests/support/drain_story.h"

#define EXAMPLE(name) SOURCE_DIR "/scenarios/" name ".yaml"
#define AS_WRITTEN ((const char *const[]){NULL})

static double total_of(const char *path, const char *const *overrides, const char *name)
{
    struct story *story = story_play_with((struct story_options){.path = path, overrides});
    double total = story_total(story, name);

    story_free(story);
    return total;
}

START_TEST(the_limit_moves_from_workers_to_qps_to_the_budget)
{
    const char *path = EXAMPLE("drain-workers");
    const char *one_worker = "events.0.preset=singleWorker";
    const char *budget = "objects.0.spec.maxUnavailable=5%";
    double second = (double)SECOND_NS;

    /* 5,000 calls: of 20 ms each, and then at 200 a second after a burst of 300. */
    ck_assert_double_eq_tol(total_of(path, NAMES(one_worker), "drain_ns"), 102 * second,
                            2 * second);
    ck_assert_double_eq_tol(total_of(path, AS_WRITTEN, "drain_ns"), 26 * second, 2 * second);
    ck_assert_double_eq_tol(total_of(path, NAMES(budget), "drain_ns") /
                                total_of(path, NAMES(budget, one_worker), "drain_ns"),
                            1, 0.2);
}
END_TEST

START_TEST(the_databases_budget_paces_the_rolling_replacement)
{
    const char *path = EXAMPLE("drain-rolling-replacement");
    double strict_ns = total_of(path, AS_WRITTEN, "drain_ns");

    ck_assert_double_gt(strict_ns, 20 * 2 * (double)MINUTE_NS);
    ck_assert_double_lt(total_of(path, NAMES("objects.3.spec.maxUnavailable=5"), "drain_ns"),
                        strict_ns * 0.75);
}
END_TEST

START_TEST(the_blocked_drain_ends_if_nodes_come_back)
{
    const char *path = EXAMPLE("drain-blocked");

    ck_assert_double_eq(total_of(path, AS_WRITTEN, "drained_nodes"), 1);
    ck_assert_double_eq(total_of(path, NAMES("events.0.then=uncordon"), "drained_nodes"), 3);
}
END_TEST

START_TEST(only_the_queue_keyed_by_name_evicts_the_wrong_pod)
{
    const char *path = EXAMPLE("drain-same-name");

    ck_assert_double_eq(total_of(path, AS_WRITTEN, "wrong_pod_evictions"), 1);
    ck_assert_double_eq(total_of(path, NAMES("events.0.queueKey=uid"), "wrong_pod_evictions"), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_limit_moves_from_workers_to_qps_to_the_budget);
    tcase_add_test(tests, the_databases_budget_paces_the_rolling_replacement);
    tcase_add_test(tests, the_blocked_drain_ends_if_nodes_come_back);
    tcase_add_test(tests, only_the_queue_keyed_by_name_evicts_the_wrong_pod);
}
