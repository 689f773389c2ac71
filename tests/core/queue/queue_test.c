/* What the recorded timelines cannot show: exact times, costs, and what the queue counts. */
#include <string.h>

#include "tests/support/story.h"

#define STILL_MODEL "model: {kubelet: false, controllers: false}\n"
#define PLACED(name, cpu) POD_WITH(name, cpu, "", "nodeName: n1")
#define DELETE(at, name) "- {at: " at ", delete: {kind: Pod, name: " name "}, gracePeriod: 0s}\n"

static struct story *play(const char *yaml, const char *setting)
{
    return story_play_with((struct story_options){yaml, .overrides = NAMES(setting)});
}

static int64_t sum_of(const struct story *story, const char *event, bool moved)
{
    int64_t sum = 0;

    FOR_EACH (totals, story->requeues) {
        if (strcmp(symbol_text(&story->catalog, totals->cause.event), event) == 0)
            sum += moved ? totals->moved : totals->skipped;
    }
    return sum;
}

static const char service_churn[] = STILL_MODEL "until: 20s\nobjects:\n" NODE("n1", "1")
    POD("big",
        "2") "events:\n- {at: 10s, create: {apiVersion: v1, kind: Service, metadata: {name: s}}}\n";

static const struct {
    const char *setting;
    int64_t moved;
} service_cases[] = {
    {"scheduler.requeue=unconditional", 1},
    {"scheduler.requeue=events", 0},
    {"scheduler.requeue=hints", 0},
};

START_TEST(a_service_wakes_pods_only_in_1_20_and_is_otherwise_not_handled)
{
    struct story *story = play(service_churn, service_cases[_i].setting);

    ck_assert_int_eq(sum_of(story, "ServiceAdd", true), service_cases[_i].moved);
    ck_assert_int_eq(sum_of(story, "ServiceAdd", false), 0);
    story_free(story);
}
END_TEST

static const struct {
    const char *setting;
    int64_t retry_seconds;
} backoff_cases[] = {
    {"scheduler.featureGates.SchedulerPopFromBackoffQ=true", 11},
    {"scheduler.featureGates.SchedulerPopFromBackoffQ=false", 16},
    {"scheduler.requeue=events", 16},
};

START_TEST(backoff_ends_on_a_tick_unless_an_idle_scheduler_pops_early)
{
    struct story *story = play(
        STILL_MODEL "scheduler: {config: {podInitialBackoffSeconds: 5}}\nobjects:\n" NODE("n1", "1")
            PLACED("old", "1") "events:\n- {at: 10200ms, create: " POD_MANIFEST(
                "new", "1", "", "") "}\n" DELETE("11s", "old"),
        backoff_cases[_i].setting);

    ck_assert_uint_eq(story->attempts.count, 2);
    assert_soon_after(story->attempts.items[1].start_ns, backoff_cases[_i].retry_seconds);
    story_free(story);
}
END_TEST

START_TEST(errors_back_off_in_whole_seconds_and_are_never_popped_early)
{
    static const int64_t starts[] = {0, 2, 5, 10, 19, 30};
    struct story *story = story_play("until: 35s\nobjects:\n" POD("homeless", "1"));

    ck_assert_uint_eq(story->attempts.count, COUNT_OF(starts));
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        assert_soon_after(story->attempts.items[i].start_ns, starts[i]);
    ck_assert_str_eq(story->attempts.items[0].message, "no nodes available to schedule pods");
    story_free(story);
}
END_TEST

static const struct {
    const char *setting;
    int64_t flushed_seconds;
} flush_cases[] = {
    {"scheduler.requeue=unconditional", 90},
    {"scheduler.requeue=events", 330},
    {"scheduler.requeue=hints", 330},
    {"scheduler.queue.flush=40s", 60},
};

START_TEST(the_flush_retries_on_the_first_tick_past_its_age)
{
    struct story *story = story_play_with(
        (struct story_options){"objects:\n" NODE("n1", "1") POD("big", "2"),
                               .overrides = NAMES("until=331s", flush_cases[_i].setting)});
    size_t flushed = 0;

    while (strcmp(story->attempts.items[flushed].woken_by, "UnschedulableTimeout") != 0)
        ck_assert_uint_lt(++flushed, story->attempts.count);
    assert_soon_after(story->attempts.items[flushed].start_ns, flush_cases[_i].flushed_seconds);
    story_free(story);
}
END_TEST

START_TEST(a_run_ends_once_each_waiter_has_failed_since_the_last_change)
{
    struct story *story = story_play("objects:\n" NODE("n1", "1") POD(
        "big", "2") "events:\n- {at: 9s, create: " NODE_MANIFEST("n2", "1") "}\n");

    ck_assert_uint_eq(story->attempts.count, 2);
    assert_soon_after(story->end_ns, 330);
    story_free(story);
}
END_TEST

START_TEST(an_event_during_an_attempt_is_replayed)
{
    struct story *story = play("objects:\n" NODE("n1", "1") PLACED("old", "1")
                                   POD("new", "1") "events:\n" DELETE("1s", "old"),
                               "model.costs.attempt=2s");

    ck_assert_str_eq(story->attempts.items[1].woken_by, "AssignedPodDelete");
    assert_soon_after(story_pod(story, "new")->bound_ns, 4);
    ck_assert_double_eq(story_total(story, "in_flight_events_peak"), 1);
    story_free(story);
}
END_TEST

START_TEST(one_hint_call_counts_and_costs_for_each_alike_pod)
{
    struct story *story =
        play("until: 9s\nobjects:\n" NODE("n1", "1") POD("a", "2") POD("b", "2")
                 POD("c", "2") "events:\n- {at: 5s, create: " NODE_MANIFEST("n2", "1") "}\n",
             "model.costs.hint=1ms");

    ck_assert_int_eq(sum_of(story, "NodeAdd", false), 3);
    ck_assert_double_eq(story_total(story, "hint_ns"), 3.0 * MILLISECOND_NS);
    story_free(story);
}
END_TEST

START_TEST(without_its_hint_a_plugin_queues_on_every_event_that_it_registered)
{
    struct story *story =
        play("until: 9s\nobjects:\n" NODE("n1", "1")
                 POD("a", "2") "events:\n- {at: 5s, create: " NODE_MANIFEST("n2", "1") "}\n",
             "scheduler.hints.NodeResourcesFit=off");

    ck_assert_int_eq(sum_of(story, "NodeAdd", true), 1);
    story_free(story);
}
END_TEST

START_TEST(binds_wait_for_the_clients_rate_limit)
{
    struct story *story =
        play("objects:\n" NODE("n1", "4") POD("a", "1") POD("b", "1") POD("c", "1"),
             "scheduler.config.clientConnection={qps: 1, burst: 2}");

    assert_soon_after(story_pod(story, "b")->bound_ns, 0);
    assert_soon_after(story_pod(story, "c")->bound_ns, 1);
    story_free(story);
}
END_TEST

START_TEST(a_pod_deleted_while_it_is_bound_frees_its_node_for_the_next)
{
    struct story *story =
        play("objects:\n" NODE("n1", "1") POD("a", "1") POD("b", "1") "events:\n" DELETE("1s", "a"),
             "model.costs.apiCall=2s");

    ck_assert_int_eq(story_pod(story, "a")->bound_ns, NEVER);
    assert_soon_after(story_pod(story, "b")->bound_ns, 4);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_service_wakes_pods_only_in_1_20_and_is_otherwise_not_handled, 0,
                        COUNT_OF(service_cases));
    tcase_add_loop_test(tests, backoff_ends_on_a_tick_unless_an_idle_scheduler_pops_early, 0,
                        COUNT_OF(backoff_cases));
    tcase_add_test(tests, errors_back_off_in_whole_seconds_and_are_never_popped_early);
    tcase_add_loop_test(tests, the_flush_retries_on_the_first_tick_past_its_age, 0,
                        COUNT_OF(flush_cases));
    tcase_add_test(tests, a_run_ends_once_each_waiter_has_failed_since_the_last_change);
    tcase_add_test(tests, an_event_during_an_attempt_is_replayed);
    tcase_add_test(tests, one_hint_call_counts_and_costs_for_each_alike_pod);
    tcase_add_test(tests, without_its_hint_a_plugin_queues_on_every_event_that_it_registered);
    tcase_add_test(tests, binds_wait_for_the_clients_rate_limit);
    tcase_add_test(tests, a_pod_deleted_while_it_is_bound_frees_its_node_for_the_next);
}
