#include "tests/support/story.h"

#define RECORDED(name) SOURCE_DIR "/tests/conformance/requeue/" name ".yaml"

static struct story *audit(const char *path, const char *const *settings)
{
    return story_play_with(
        (struct story_options){.path = path, .overrides = settings, .audit = true});
}

START_TEST(both_pods_stranded_by_the_anti_affinity_hint_are_named)
{
    struct story *story =
        audit(RECORDED("anti-affinity-of-placed-pod"), NAMES("scheduler.requeue=hints"));

    ck_assert_uint_eq(story->missed_wakeups.count, 2);
    ck_assert_str_eq(story->missed_wakeups.items[0].pod->name, "waiter");
    ck_assert_str_eq(story->missed_wakeups.items[0].event, "AssignedPodDelete");
    assert_soon_after(story->missed_wakeups.items[0].placeable_ns, 9);
    ck_assert_str_eq(story->missed_wakeups.items[1].pod->name, "convert");
    assert_soon_after(story->missed_wakeups.items[1].placeable_ns, 6);
    FOR_EACH (missed, story->missed_wakeups) {
        ck_assert_str_eq(missed->plugin, "InterPodAffinity");
        ck_assert_int_eq(missed->woken_ns, NEVER);
    }
    story_free(story);
}
END_TEST

static const char *const cures[] = {"scheduler.hints.InterPodAffinity=corrected",
                                    "scheduler.requeue=ideal"};

START_TEST(corrected_hints_and_the_ideal_policy_free_them)
{
    struct story *story = audit(RECORDED("anti-affinity-of-placed-pod"), NAMES(cures[_i]));

    ck_assert_uint_eq(story->missed_wakeups.count, 0);
    assert_soon_after(story_pod(story, "convert")->bound_ns, 6);
    assert_soon_after(story_pod(story, "waiter")->bound_ns, 9);
    story_free(story);
}
END_TEST

START_TEST(the_pod_that_pre_check_strands_is_named_and_the_flush_rescues_it)
{
    struct story *story =
        audit(RECORDED("rejected-in-turn"), NAMES("scheduler.requeue=events", "until=10m"));

    ck_assert_uint_eq(story->missed_wakeups.count, 1);
    ck_assert_str_eq(story->missed_wakeups.items[0].pod->name, "waiter");
    assert_soon_after(story->missed_wakeups.items[0].placeable_ns, 15);
    assert_soon_after(story->missed_wakeups.items[0].woken_ns, 330);
    story_free(story);
}
END_TEST

START_TEST(without_pre_check_it_is_not_stranded)
{
    struct story *story =
        audit(RECORDED("rejected-in-turn"),
              NAMES("scheduler.requeue=events", "scheduler.queue.preCheck=false"));

    ck_assert_uint_eq(story->missed_wakeups.count, 0);
    assert_soon_after(story_pod(story, "waiter")->bound_ns, 15);
    story_free(story);
}
END_TEST

START_TEST(the_ideal_policy_retries_one_pod_for_one_free_place)
{
    struct story *story = story_play("scheduler: {requeue: ideal}\nobjects:\n" NODE(
        "n1", "1") "generate: {pods: {job: {count: 20, requests: {cpu: 1}, lifetime: 10s}}}\n");

    /* The first is placed at once; each of the others fails once, and then is placed. */
    ck_assert_uint_eq(story->attempts.count, 1 + 19 * 2);
    for (size_t i = 1; i < 20; i++)
        ck_assert_int_gt(story->pods.items[i]->bound_ns, story->pods.items[i - 1]->bound_ns);
    ck_assert_int_lt(story->pods.items[19]->bound_ns, 191 * SECOND_NS);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, both_pods_stranded_by_the_anti_affinity_hint_are_named);
    tcase_add_loop_test(tests, corrected_hints_and_the_ideal_policy_free_them, 0, COUNT_OF(cures));
    tcase_add_test(tests, the_pod_that_pre_check_strands_is_named_and_the_flush_rescues_it);
    tcase_add_test(tests, without_pre_check_it_is_not_stranded);
    tcase_add_test(tests, the_ideal_policy_retries_one_pod_for_one_free_place);
}
