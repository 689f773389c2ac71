#include <sys/stat.h>
#include <unistd.h>

#include "results/analysis/comparison.h"
#include "sim/formats/document.h"
#include "tests/support/scratch.h"

#define BUSY SOURCE_DIR "/tests/fixtures/busy.yaml"
#define DB "schedsim.db"

static void write_plan(void)
{
    copy_file(BUSY, "busy.yaml");
    write_file("plan.yaml", "apiVersion: schedsim/v1\n"
                            "kind: Experiment\n"
                            "scenario: busy.yaml\n"
                            "seeds: 4\n"
                            "baseline: sync\n"
                            "variants:\n"
                            "  async: {}\n"
                            "  sync: {scheduler.featureGates.SchedulerAsyncPreemption: false}\n");
}

START_TEST(threads_and_shards_change_no_result)
{
    write_plan();
    assert_contains(SCHEDSIM_OK("experiment", "plan.yaml", "--jobs", "1"), "the baseline is sync");
    SCHEDSIM_OK("experiment", "plan.yaml", "--jobs", "2", "--db", "two.db");
    assert_same_results(DB, "two.db");
    SCHEDSIM_OK("experiment", "plan.yaml", "--shard", "1/3", "--db", "1.db");
    SCHEDSIM_OK("experiment", "plan.yaml", "--shard", _i ? "0/3" : "3/3", "--db", "3.db");
    /* The last shard plays a copy of the files, as on another machine. */
    ck_assert(mkdir("far", S_IRWXU) == 0 && chdir("far") == 0);
    write_plan();
    SCHEDSIM_OK("experiment", "plan.yaml", "--shard", "2/3", "--db", "../2.db");
    ck_assert_int_eq(chdir(".."), 0);
    assert_contains(SCHEDSIM_OK("merge", "3.db", "1.db", "2.db", "--db", "all.db"), "8 of 8 runs");
    assert_same_results(DB, "all.db");
    ck_assert_str_eq(SCHEDSIM_OK("compare", "--json"), SCHEDSIM_OK("compare", "all.db", "--json"));
}
END_TEST

START_TEST(merging_again_adds_nothing_and_a_missing_shard_is_pointed_out)
{
    write_plan();
    SCHEDSIM_OK("run", BUSY, "--db", "1.db");
    SCHEDSIM_OK("experiment", "plan.yaml", "--shard", "1/2", "--db", "1.db");
    assert_contains(SCHEDSIM_OK("merge", "1.db", "1.db"), "4 of 8 runs, so it is incomplete");
    assert_contains(SCHEDSIM_OK("merge", "1.db"), "Copied 0 runs");
    assert_same_results(DB, "1.db");
    assert_contains(SCHEDSIM("merge", "1.db", "--db", "./1.db").err, "is an input");
}
END_TEST

START_TEST(started_again_it_plays_only_what_is_missing)
{
    write_plan();
    SCHEDSIM_OK("experiment", "plan.yaml", "--seeds", "1");
    assert_contains(SCHEDSIM_OK("experiment", "plan.yaml"), "Played 6 of the experiment's 8 runs");
    assert_contains(SCHEDSIM_OK("experiment", "plan.yaml"), "Played 0 of");
    SCHEDSIM_OK("experiment", "plan.yaml", "--db", "at-once.db");
    assert_same_results(DB, "at-once.db");
    write_file("busy.yaml", "until: 1s");
    assert_contains(SCHEDSIM_OK("experiment", "plan.yaml"), "Played 8 of");
    assert_rows(DB, "SELECT count(*) FROM runs GROUP BY invocation_id", "8\n8");
}
END_TEST

START_TEST(a_grid_multiplies_the_variants_and_each_sees_the_same_workload)
{
    write_file("plan.yaml", "scenario: '" BUSY "'\n"
                            "seeds: [9]\n"
                            "baseline: slow\n"
                            "variants: {fast: , slow: [model.costs.attempt=1s]}\n"
                            "grid:\n"
                            "  scheduler.requeue: [events, hints]\n"
                            "  generate.nodes.worker.count: [2, 5]\n");
    assert_contains(SCHEDSIM_OK("experiment", "plan.yaml"),
                    "seed 9; the baseline is slow,requeue=events,count=2");
    assert_rows(DB, "SELECT variant, requeue FROM runs WHERE run_id IN (2, 3)",
                "fast,requeue=events,count=5|events\nfast,requeue=hints,count=2|hints");
    assert_rows(DB, "SELECT DISTINCT count(*) FROM pods GROUP BY name, created_ns, cpu_milli", "8");
}
END_TEST

START_TEST(a_trace_beside_the_file_stands_for_a_scenario)
{
    ck_assert_int_eq(mkdir("study", S_IRWXU), 0);
    write_file("study/jobs.csv", "name,arrival,duration,cpu\na,0,60,1\nb,10,60,1\nc,40,60,1\n");
    write_file("study/plan.yaml", "{trace: {files: jobs.csv, untilIdle: true},"
                                  " grid: {trace.speedup: [1, 10]}}");
    SCHEDSIM_OK("experiment", "study/plan.yaml");
    assert_rows(DB, "SELECT max(created_ns) / 1e9 FROM pods GROUP BY run_id", "40.0\n4.0");
}
END_TEST

static const struct {
    const char *keys;
    const char *message;
} mistakes[] = {
    {"varaints: {}", "plan.yaml:2: "},
    {"seeds: 0", "plan.yaml:2: "},
    {"seeds: [1, 1]", "listed twice"},
    {"baseline: b\nvariants: {a: {}}", "plan.yaml:2: "},
    {"variants:\n  a: {}\n  b: {scheduler.requeu: events}", "plan.yaml:4: variant b: "},
    {"variants: {a: {seed: 5}}", "all variants share `seeds`"},
    {"variants: {a: 5}", "a map from paths to values"},
    {"grid: {until: 5m}", "a list of one or more values"},
    {"grid: {until: [5m, 5m]}", "two variants are called"},
    {"grid: {a: &x [1, 2, 3, 4, 5, 6], b: *x, c: *x, d: *x}", "more than 1000 variants"},
};

START_TEST(a_mistake_is_found_before_anything_runs)
{
    struct text plan = {0};

    text_printf(&plan, "scenario: '%s'\n%s\n", BUSY, mistakes[_i].keys);
    write_file("plan.yaml", plan.items);
    text_free(&plan);

    struct outcome outcome = SCHEDSIM("experiment", "plan.yaml");

    assert_contains(outcome.err, mistakes[_i].message);
    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
    ck_assert_int_ne(access(DB, F_OK), 0);
}
END_TEST

START_TEST(equal_variants_do_not_differ)
{
    write_file("plan.yaml", "{scenario: '" BUSY "', seeds: 3, variants: {a: {}, b: {}}}");
    assert_contains(SCHEDSIM_OK("experiment", "plan.yaml"), "No difference");

    struct text sql = {0};

    text_printf(&sql, "SELECT '%s' -> '$.variants[1].figures.latency_mean_ns.difference'",
                SCHEDSIM_OK("compare", "--json", "--figure", "latency_mean_ns"));
    assert_contains(sql_text(DB, sql.items), "{\"mean\":0,\"interval\":[0,0]");
    text_free(&sql);
}
END_TEST

/* In mean service times, for `load` in Erlangs. */
static double erlang_mean_wait(int servers, double load)
{
    double blocking = 1;

    for (int i = 1; i <= servers; i++)
        blocking = load * blocking / (i + load * blocking);
    return servers * blocking / (servers - load * (1 - blocking)) / (servers - load);
}

START_TEST(the_mean_wait_of_an_mmc_queue_matches_its_closed_form)
{
    struct error error = {0};
    struct run_set set = {0};
    struct comparison comparison;

    SCHEDSIM_OK("experiment", SOURCE_DIR "/scenarios/experiments/mmc.yaml", "--seeds", "8");

    struct database *database = database_open(DB, DATABASE_READ, &error);

    ck_assert(run_set_add_invocation(&set, database, 1));
    ck_assert(comparison_init(&comparison, &set, database, NULL, &error));
    for (int i = 0; i < 2; i++) {
        double expected_ns = erlang_mean_wait(3 + i, 2.1) * (double)HOUR_NS;
        struct estimate wait = variant_estimate(&comparison.variants.items[i],
                                                run_set_measure(&set, "latency_mean_ns"));

        ck_assert_msg(estimate_covers(&wait, expected_ns), "%g is outside %g to %g", expected_ns,
                      wait.low, wait.high);
        ck_assert_double_lt(wait.high - wait.low, 0.3 * expected_ns);
    }
    comparison_free(&comparison);
    run_set_free(&set);
    database_close(database);
}
END_TEST

#define ODD_SETTING "name=it's $(HOME) `id` @NAME@"

START_TEST(the_slurm_script_plays_its_shard_with_words_intact)
{
    write_plan();
    write_file("job.sh", SCHEDSIM_OK("distribute", "plan.yaml", "--to", "slurm", "--shards", "2",
                                     "--dir", "a b", "--set", ODD_SETTING));
    assert_contains(read_file("job.sh"), "#SBATCH --array=1-2\n");
    ck_assert_int_eq(system("SLURM_ARRAY_TASK_ID=2 sh job.sh >out"), 0); // NOLINT(cert-env33-c)
    assert_rows("a b/shard-2.db", "SELECT DISTINCT 'name=' || scenario FROM runs", ODD_SETTING);
    assert_rows("a b/shard-2.db", "SELECT count(*) FROM runs", "4");
}
END_TEST

START_TEST(the_indexed_job_has_a_completion_for_each_shard)
{
    struct arena arena = {0};
    struct error error = {0};
    struct text json = {0};

    write_plan();

    const char *yaml = SCHEDSIM_OK("distribute", "plan.yaml", "--to", "kubernetes", "--shards", "4",
                                   "--image", "i", "--claim", "c", "--set", ODD_SETTING);
    const struct value *job =
        document_only(document_parse(&arena, "job", yaml, strlen(yaml), &error), &error);

    ck_assert_str_eq(value_text(value_at(job, "spec.completionMode"), ""), "Indexed");
    ck_assert_str_eq(value_text(value_at(job, "spec.completions"), ""), "4");
    value_write_json(job, &json);
    assert_contains(json.items, "\"--shard\",\"$(JOB_COMPLETION_INDEX)/4\"");
    assert_contains(json.items, "\"name=it's $$(HOME) `id` @NAME@\",\"--\",\"plan.yaml\"");
    text_free(&json);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, threads_and_shards_change_no_result, 0, 2);
    tcase_add_test(tests, merging_again_adds_nothing_and_a_missing_shard_is_pointed_out);
    tcase_add_test(tests, started_again_it_plays_only_what_is_missing);
    tcase_add_test(tests, a_grid_multiplies_the_variants_and_each_sees_the_same_workload);
    tcase_add_test(tests, a_trace_beside_the_file_stands_for_a_scenario);
    tcase_add_loop_test(tests, a_mistake_is_found_before_anything_runs, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, equal_variants_do_not_differ);
    tcase_add_test(tests, the_mean_wait_of_an_mmc_queue_matches_its_closed_form);
    tcase_add_test(tests, the_slurm_script_plays_its_shard_with_words_intact);
    tcase_add_test(tests, the_indexed_job_has_a_completion_for_each_shard);
}
