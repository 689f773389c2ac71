/* Whatever happens to a command, stored runs stay, and no part of a run appears. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/scratch.h"

#define BUSY SOURCE_DIR "/tests/fixtures/busy.yaml"
#define VERSION_1_DATABASE SOURCE_DIR "/tests/fixtures/version-1.db"
#define DB "schedsim.db"
/* Its rows outgrow SQLite's cache, so they reach the file before they are committed. */
#define LONG_RUN "run", BUSY, "--set", "until=2h", "--record", "moves"

enum { PAUSE_US = 200 };

static off_t size_of(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? status.st_size : -1;
}

static void store_a_run_and_keep_a_copy(void)
{
    SCHEDSIM_OK("run", BUSY);
    copy_file(DB, "before.db");
}

static void assert_nothing_changed(void)
{
    SCHEDSIM_OK("runs");
    assert_rows(DB, "PRAGMA integrity_check", "ok");
    assert_same_results(DB, "before.db");
    SCHEDSIM_OK("run", BUSY);
}

START_TEST(a_kill_in_the_middle_of_storing_is_undone)
{
    store_a_run_and_keep_a_copy();

    struct program program = program_start(NAMES(LONG_RUN));

    while (size_of(DB) == size_of("before.db"))
        usleep(PAUSE_US);
    kill(program.process, SIGKILL);
    outcome_of(program);
    /* On a busy machine the commit may win the race; then the run must be whole. */
    if (size_of(DB "-journal") > 0) {
        assert_nothing_changed();
    } else {
        SCHEDSIM_OK(LONG_RUN, "--db", "before.db");
        assert_same_results(DB, "before.db");
    }
}
END_TEST

START_TEST(an_interrupt_keeps_finished_runs_and_a_restart_plays_the_rest)
{
    write_file("plan.yaml", "{scenario: '" BUSY "', seeds: 2000, results: {level: summary}}");

    struct program program = program_start(NAMES("experiment", "plan.yaml", "--jobs", "2"));

    while (size_of(DB) <= 0 || sql_number(DB, "SELECT count(*) FROM runs") == 0)
        usleep(PAUSE_US);
    kill(program.process, _i ? SIGTERM : SIGINT);

    struct outcome outcome = outcome_of(program);

    ck_assert_int_eq(outcome.status, EXIT_FAILED);
    assert_contains(outcome.err, "interrupted: ");
    ck_assert_int_lt(size_of(DB "-journal"), 0);
    assert_rows(DB, "SELECT DISTINCT sim_ns FROM runs", "300000000000");
    assert_contains(SCHEDSIM_OK("compare"), "is incomplete");
    assert_contains(SCHEDSIM_OK("experiment", "plan.yaml", "--seeds", "20"), "stored already");
}
END_TEST

/* A limit on the size of files stands for a full disk: first in storing, then in staging. */
START_TEST(a_full_disk_fails_the_new_run_alone)
{
    struct rlimit limit;

    store_a_run_and_keep_a_copy();
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)size_of(DB) + BUFSIZ, limit.rlim_max});

    struct program program =
        program_start(_i ? NAMES(LONG_RUN) : NAMES("run", BUSY, "--set", "until=15m"));

    setrlimit(RLIMIT_FSIZE, &limit);

    struct outcome outcome = outcome_of(program);

    ck_assert_int_eq(outcome.status, EXIT_FAILED);
    assert_contains(outcome.err, _i ? "temporary file" : DB ": disk");
    ck_assert_int_lt(size_of(DB "-journal"), 0);
    assert_nothing_changed();
}
END_TEST

START_TEST(writers_that_start_together_all_store_their_runs)
{
    struct program programs[6];

    for (size_t i = 0; i < COUNT_OF(programs); i++)
        programs[i] = program_start(NAMES("run", BUSY, "--requeue", "events,hints"));
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        output_of_success(outcome_of(programs[i]));
    assert_rows(DB, "SELECT count(*), count(DISTINCT invocation_id) FROM runs", "12|6");
    assert_rows(DB,
                "SELECT DISTINCT count(*) FROM attempts JOIN runs USING (run_id)"
                " GROUP BY requeue, uid, number",
                "6");
}
END_TEST

static const struct {
    const char *path;
    const char *message;
} refusals[] = {
    {"scenario.yaml", "is an input"},
    {"link.db", "is an input"},
    {"node.yaml", "is an input"},
    {"notes.txt", "not a schedsim results database"},
    {"foreign.db", "not a schedsim results database"},
    {"newer.db", "has schema version 99, from a newer schedsim"},
};

START_TEST(a_file_that_is_not_ours_is_refused_untouched)
{
    const char *path = refusals[_i].path;

    write_file("scenario.yaml", "objects: [node.yaml]");
    write_file("node.yaml", "{apiVersion: v1, kind: Node, metadata: {name: n1}}");
    write_file("notes.txt", "x");
    write_file("foreign.db", "");
    sql_text("foreign.db", "PRAGMA journal_mode = WAL; CREATE TABLE runs (distance)");
    copy_file(VERSION_1_DATABASE, "newer.db");
    sql_text("newer.db", "PRAGMA user_version = 99");
    ck_assert_int_eq(symlink("scenario.yaml", "link.db"), 0);

    uint64_t before = hash_file(path);
    struct outcome outcome = SCHEDSIM("run", "scenario.yaml", "--db", path);

    assert_contains(outcome.err, refusals[_i].message);
    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
    ck_assert_int_eq(SCHEDSIM("compare", path).status, EXIT_BAD_INPUT);
    ck_assert_int_eq(SCHEDSIM("merge", path).status, EXIT_BAD_INPUT);
    ck_assert_uint_eq(hash_file(path), before);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, a_kill_in_the_middle_of_storing_is_undone);
    tcase_add_loop_test(tests, an_interrupt_keeps_finished_runs_and_a_restart_plays_the_rest, 0, 2);
    tcase_add_loop_test(tests, a_full_disk_fails_the_new_run_alone, 0, 2);
    tcase_add_test(tests, writers_that_start_together_all_store_their_runs);
    tcase_add_loop_test(tests, a_file_that_is_not_ours_is_refused_untouched, 0, COUNT_OF(refusals));
}
