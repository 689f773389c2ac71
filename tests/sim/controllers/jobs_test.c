/* Indexed Jobs, the Job's finalizer, and CronJobs. */
#include "sim/values/cron.h"
#include "sim/values/scalar.h"
#include "tests/support/workload_story.h"

#define TEMPLATE(duration)                                                     \
    "template: {metadata: {annotations: {schedsim/duration: " duration "}},\n" \
    "   spec: {terminationGracePeriodSeconds: 3, " CONTAINERS("1") "}}"
#define JOB(spec, status)                                                     \
    "- {kind: Job, metadata: {name: web}, status: {" status "}, spec: {" spec \
    ", " TEMPLATE("5m") "}}\n"
#define INDEXED "completionMode: Indexed, "
#define TWO_NODES "objects:\n" NODE("n1", "1") NODE("n2", "1")
#define DRAIN_N1 "events: [{at: 1m, drain: {name: n1}, then: uncordon}]\n"

static const struct {
    const char *yaml;
    size_t pods;
    const char *failure; /* or NULL */
} indexed_jobs[] = {
    {TWO_NODES JOB(INDEXED "completions: 2, parallelism: 2, backoffLimitPerIndex: 1", "") DRAIN_N1,
     3},
    {TWO_NODES JOB(INDEXED "completions: 3, parallelism: 2, backoffLimitPerIndex: 0", "") DRAIN_N1,
     3, "its backoffLimitPerIndex"},
    {TWO_NODES JOB(
         INDEXED "completions: 3, parallelism: 2, backoffLimitPerIndex: 0, maxFailedIndexes: 0", "")
         DRAIN_N1,
     2, "its maxFailedIndexes"},
    {TWO_NODES JOB(INDEXED
                   "completions: 2, parallelism: 2, backoffLimitPerIndex: 5, podFailurePolicy: "
                   "{rules: [{action: FailIndex, onPodConditions: [{type: DisruptionTarget}]}]}",
                   "") DRAIN_N1,
     2, "its backoffLimitPerIndex"},
    {TWO_NODES JOB(INDEXED "completions: 9, successPolicy: {rules: [{succeededIndexes: '0,2'}]}",
                   ""),
     3},
    {TWO_NODES JOB(INDEXED "completions: 9, successPolicy: {rules: [{succeededCount: 2}]}", ""), 2},
    {TWO_NODES JOB("managedBy: example.com/elsewhere", ""), 0},
    {TWO_NODES JOB("managedBy: kubernetes.io/job-controller", ""), 1},
    {TWO_NODES JOB("completions: 2, parallelism: 2147483647", ""), 2},
    {TWO_NODES JOB("completions: 2", "conditions: [{type: FailureTarget, status: 'True'}]"), 0},
    {TWO_NODES JOB("completions: 2", "conditions: [{type: SuccessCriteriaMet, status: 'True'}]"),
     0},
    {TWO_NODES JOB("completions: 2, parallelism: 2, podFailurePolicy: {rules: [{action: FailJob, "
                   "onPodConditions: [{type: DisruptionTarget, status: 'False'}]}]}",
                   "") DRAIN_N1,
     3},
};

START_TEST(a_job_makes_the_pods_that_its_policies_allow)
{
    struct story *story = story_play(indexed_jobs[_i].yaml);
    const char *failure = indexed_jobs[_i].failure;

    ck_assert_uint_eq(story->pods.count, indexed_jobs[_i].pods);
    ck_assert_int_eq(story_count_notes(story, failure ? failure : "a Job failed"), failure != NULL);
    story_free(story);
}
END_TEST

START_TEST(a_dumped_job_runs_the_indexes_that_are_left_and_labels_them)
{
    struct story *story = story_play(
        TWO_NODES JOB(INDEXED "completions: 5", "succeeded: 3, completedIndexes: '0,2-3'"));
    symbol key = symbol_find(&story->catalog, "batch.kubernetes.io/job-completion-index");

    ck_assert_uint_eq(story->pods.count, 2);
    ck_assert_uint_eq(story_count_pods(story, "web-1-"), 1);
    ck_assert_str_eq(
        symbol_text(&story->catalog, labels_get(story->pods.items[1]->last->shape->labels, key)),
        "4");
    story_free(story);
}
END_TEST

/* As recorded on 1.34.3. */
START_TEST(beside_a_ready_pod_an_evicted_one_keeps_its_finalizer_through_the_backoff)
{
    struct story *story =
        story_play(_i ? TWO_NODES JOB("parallelism: 2, completions: 2", "") DRAIN_N1
                      : "objects:\n" NODE("n1", "1") JOB("parallelism: 1", "") DRAIN_N1);

    assert_soon_after(story->evictions.items[0].pod->gone_ns, _i ? 73 : 63);
    assert_soon_after(story->pods.items[story->pods.count - 1]->created_ns, _i ? 73 : 70);
    story_free(story);
}
END_TEST

#define CRON_JOB(spec, duration)                                                           \
    "until: 630s\n" ONE_NODE "- {kind: CronJob, metadata: {name: web}, spec: {" spec ",\n" \
    "   schedule: '*/2 * * * *', jobTemplate: {spec: {" TEMPLATE(duration) "}}}}\n"

static const struct {
    const char *yaml;
    size_t pods;
    int64_t second_seconds; /* when the second is made */
    bool first_succeeds;
} cron_jobs[] = {
    {CRON_JOB("concurrencyPolicy: Allow", "150s"), 5, 240, true},
    {CRON_JOB("concurrencyPolicy: Replace", "150s"), 5, 240, false},
    {CRON_JOB("concurrencyPolicy: Forbid", "150s"), 4, 271, true},
    {CRON_JOB("concurrencyPolicy: Forbid, startingDeadlineSeconds: 10", "150s"), 3, 360, true},
    {CRON_JOB("suspend: true", "1s") "events:\n" PATCH("450s", "CronJob",
                                                       "{spec: {suspend: false}}"),
     3, 480, true},
};

START_TEST(a_cron_job_keeps_its_schedule_as_far_as_its_policy_allows)
{
    struct story *story = story_play(cron_jobs[_i].yaml);

    ck_assert_uint_eq(story->pods.count, cron_jobs[_i].pods);
    assert_soon_after(story->pods.items[1]->created_ns, cron_jobs[_i].second_seconds);
    ck_assert_int_eq(story->pods.items[0]->last->phase == POD_SUCCEEDED,
                     cron_jobs[_i].first_succeeds);
    story_free(story);
}
END_TEST

/* After Monday, 1 January 2024, 00:00. */
static const struct {
    const char *schedule;
    const char *next; /* NULL if it is refused */
} schedules[] = {
    {"* * * * *", "2024-01-01T00:01:00Z"},
    {"20/15 3,5 * * ?", "2024-01-01T03:20:00Z"},
    {"0 9 * * SAT", "2024-01-06T09:00:00Z"},
    {"0 0 15 * 3", "2024-01-03T00:00:00Z"},
    {"0 0 29 feb *", "2024-02-29T00:00:00Z"},
    {"@weekly", "2024-01-07T00:00:00Z"},
    {"@every 90s", "2024-01-01T00:01:30Z"},
    {"* * * *"},
    {"* * * * * *"},
    {"60 * * * *"},
    {"*/0 * * * *"},
    {"5-1 * * * *"},
};

START_TEST(a_schedule_gives_its_next_time)
{
    struct cron cron;
    int64_t after_ns = 0;
    int64_t next_ns = 0;

    ck_assert_int_eq(cron_parse(schedules[_i].schedule, &cron), schedules[_i].next != NULL);
    if (!schedules[_i].next)
        return;
    timestamp_parse("2024-01-01T00:00:00Z", &after_ns);
    timestamp_parse(schedules[_i].next, &next_ns);
    ck_assert_int_eq(cron_next_ns(&cron, after_ns), next_ns);
}
END_TEST

#define ON_EXIT "{action: FailJob, onExitCodes: {operator: In, values: [137]}}"
#define ON_DISRUPTION "{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}"
#define RULES(rules) \
    TWO_NODES JOB("completions: 2, parallelism: 2, podFailurePolicy: {rules: [" rules "]}", "")
#define ELSEWHERE "managedBy: example.com/elsewhere"

static const struct {
    const char *yaml;
    const char *words;
    int64_t count;
} unmodelled[] = {
    {RULES(ON_EXIT) DRAIN_N1, "rules on exit codes", 1},
    {RULES(ON_EXIT), "rules on exit codes", 0},
    {RULES(ON_DISRUPTION ", " ON_EXIT) DRAIN_N1, "rules on exit codes", 0},
    {TWO_NODES JOB(ELSEWHERE, ""), "managedBy", 1},
    {TWO_NODES JOB(ELSEWHERE, "conditions: [{type: Complete, status: 'True'}]"), "managedBy", 0},
    {CRON_JOB("timeZone: Asia/Tokyo", "1s"), "time zone", 1},
    {CRON_JOB("timeZone: Asia/Tokyo, suspend: true", "1s"), "time zone", 0},
};

START_TEST(what_is_not_modelled_is_noted_only_where_it_could_act)
{
    struct story *story = story_play(unmodelled[_i].yaml);

    ck_assert_int_eq(story_count_notes(story, unmodelled[_i].words), unmodelled[_i].count);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_job_makes_the_pods_that_its_policies_allow, 0,
                        COUNT_OF(indexed_jobs));
    tcase_add_test(tests, a_dumped_job_runs_the_indexes_that_are_left_and_labels_them);
    tcase_add_loop_test(
        tests, beside_a_ready_pod_an_evicted_one_keeps_its_finalizer_through_the_backoff, 0, 2);
    tcase_add_loop_test(tests, a_cron_job_keeps_its_schedule_as_far_as_its_policy_allows, 0,
                        COUNT_OF(cron_jobs));
    tcase_add_loop_test(tests, a_schedule_gives_its_next_time, 0, COUNT_OF(schedules));
    tcase_add_loop_test(tests, what_is_not_modelled_is_noted_only_where_it_could_act, 0,
                        COUNT_OF(unmodelled));
}
