#include <stdio.h>

#include "tests/support/scratch.h"

static const char backlog[] =
    "apiVersion: schedsim/v1\nkind: Scenario\nuntil: 5m\n"
    "generate:\n"
    "  nodes:\n"
    "    node:\n"
    "      count: 120\n"
    "      template: {status: {allocatable: {cpu: 4, memory: 8Gi, pods: 3}}}\n"
    "      joins: {rate: 4/m, readyAfter: 20s, lifetime: 1m}\n"
    "      failures: {rate: 2/m, downtime: 2m}\n"
    "      labelChurn: {rate: 10/m, key: disk, values: [ssd, hdd]}\n"
    "  pods:\n"
    "    fixed: {count: 120, requests: {cpu: 1}, template: {spec: {priority: 20}}}\n"
    "    stuck: {start: 5s, count: 3, requests: {cpu: 4, memory: 4Gi},\n"
    "            template: {spec: {priority: 10, nodeSelector: {disk: ssd}}}}\n"
    "    job: {start: 5s, rate: 4/s, lifetime: 1m, requests: {cpu: 1, memory: {type: uniform, min: "
    "1Gi, max: 6Gi}}}\n"
    "    urgent: {start: 1m, rate: 6/m, lifetime: 20s, requests: {cpu: 3}, template: {spec: "
    "{priority: 15}}}\n";

enum { ATTEMPTS_COMPARED = 12, LONGEST_LINE = 256 };

/* A run recalls a backlog's failures from a memo, and `explain` filters every node afresh. */
START_TEST(a_stored_attempt_is_explained_with_the_message_that_it_had)
{
    write_file("backlog.yaml", backlog);
    SCHEDSIM_OK("run", "backlog.yaml");

    int attempts =
        (int)sql_number("schedsim.db", "SELECT attempts FROM pods WHERE name = 'stuck-2'");

    ck_assert_int_gt(attempts, INT64_C(10) * ATTEMPTS_COMPARED);
    for (int attempt = attempts - 1; attempt > 0; attempt -= attempts / ATTEMPTS_COMPARED) {
        char number[LONGEST_LINE];
        char query[LONGEST_LINE];

        snprintf(number, sizeof number, "%d", attempt);
        snprintf(query, sizeof query,
                 "SELECT message FROM attempts JOIN pods USING (run_id, uid) WHERE name = "
                 "'stuck-2' AND number = %d",
                 attempt);

        const char *message = sql_text("schedsim.db", query);

        assert_contains(message, "nodes are available");
        assert_contains(
            SCHEDSIM_OK("explain", "schedsim.db", "--pod", "stuck-2", "--attempt", number),
            message);
    }
}
END_TEST

START_TEST(a_changed_input_is_refused)
{
    write_file("backlog.yaml", backlog);
    SCHEDSIM_OK("run", "backlog.yaml", "--set", "until=10s");
    write_file("backlog.yaml", "apiVersion: schedsim/v1\nkind: Scenario\n");

    struct outcome outcome = SCHEDSIM("explain", "schedsim.db", "--pod", "stuck-0");

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "backlog.yaml: has changed since run 1");
}
END_TEST

static const struct {
    const char *pod;
    const char *attempt;
    const char *complaint;
} unanswerable[] = {
    {"nobody", "1", "the run has no pod default/nobody"},
    {"backup", "1", "default/backup was never tried"},
    {"default/web", "9", "the last attempt of default/web was number 3"},
};

START_TEST(a_question_without_an_answer_says_why)
{
    struct outcome outcome = SCHEDSIM("explain", SOURCE_DIR "/scenarios/lost-wakeup.yaml", "--pod",
                                      unanswerable[_i].pod, "--attempt", unanswerable[_i].attempt);

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, unanswerable[_i].complaint);
}
END_TEST

START_TEST(a_large_cluster_is_sampled_as_upstream_samples_it)
{
    const char *text =
        SCHEDSIM_OK("explain", SOURCE_DIR "/scenarios/churn-5000-nodes.yaml", "--pod", "web-0");

    assert_contains(text, "The search stopped after 500 of ");
    assert_contains(text, "and 490 more");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, a_stored_attempt_is_explained_with_the_message_that_it_had);
    tcase_add_test(tests, a_changed_input_is_refused);
    tcase_add_loop_test(tests, a_question_without_an_answer_says_why, 0, COUNT_OF(unanswerable));
    tcase_add_test(tests, a_large_cluster_is_sampled_as_upstream_samples_it);
}
