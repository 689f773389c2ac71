/* Runs that share their parsed input across threads. Also for ThreadSanitizer: see scripts/test. */
#include "tests/support/scratch.h"

#define SEEDS SOURCE_DIR "/tests/fuzz/seeds/"

static const char *const subjects[] = {
    "scenario: " SEEDS "scenario/generators.yaml, set: {until: 5m}",
    "scenario: " SEEDS "scenario/drains.yaml",
    "scenario: " SOURCE_DIR "/scenarios/priority-preemption.yaml",
    "trace: " SEEDS "table/archive.zip",
    "trace: " SOURCE_DIR "/tests/fixtures/recording/watch",
    "trace: {files: perf.yaml, format: scheduler-perf}",
};

START_TEST(many_jobs_give_what_one_does)
{
    struct text plan = {0};

    write_file("pod.yaml", "{metadata: {name: 'p{{.Index}}'}, spec: {containers: [{name: c}]}}");
    write_file("perf.yaml", "- {name: c, workloads: [{name: w}], workloadTemplate: ["
                            "{opcode: createNodes, count: 3},"
                            "{opcode: createPods, count: 9, podTemplatePath: pod.yaml}]}");
    text_printf(&plan,
                "{%s, seeds: 3, audit: true, grid: {scheduler.requeue: [events, hints, ideal]}}",
                subjects[_i]);
    write_file("plan.yaml", plan.items);
    text_free(&plan);
    SCHEDSIM_OK("experiment", "plan.yaml", "--jobs", "1", "--db", "one.db");
    SCHEDSIM_OK("experiment", "plan.yaml", "--jobs", "4", "--db", "four.db");
    assert_rows("four.db", "SELECT count(*) FROM runs", "9");
    assert_same_results("one.db", "four.db");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, many_jobs_give_what_one_does, 0, COUNT_OF(subjects));
}
