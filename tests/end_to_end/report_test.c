#include <glob.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/scratch.h"

#define BUSY SOURCE_DIR "/tests/fixtures/busy.yaml"
#define HOSTILE SOURCE_DIR "/tests/fixtures/hostile.yaml"
#define STRANDED SOURCE_DIR "/tests/conformance/requeue/anti-affinity-of-placed-pod.yaml"
#define POLICIES "unconditional,events,hints,ideal"
#define DB "schedsim.db"

static const char *const files[] = {"r.html", "r.md", "r.json", "r.csv"};

static const char *reported(const char *path)
{
    SCHEDSIM_OK("report", "-o", path);
    return read_file(path);
}

/* A query over the table `sheets(name, rows)` of the JSON report. */
static const char *from_json(const char *query)
{
    struct text sql = {0};
    char *json = sqlite3_mprintf("%Q", reported("r.json"));

    text_printf(&sql,
                "WITH sheets AS (SELECT t.value ->> 'name' AS name, t.value -> 'rows' AS rows FROM"
                " json_each(%s, '$.sections') AS s, json_each(s.value, '$.tables') AS t) %s",
                json, query);

    const char *rows = sql_text(DB, sql.items);

    sqlite3_free(json);
    text_free(&sql);
    return rows;
}

/* Two variants with three seeds; 100, 200 and 300 attempts fail under `old`. */
static void store_failed_attempts(const char *under_new)
{
    struct text sql = {0};

    write_file("plan.yaml", "{scenario: '" BUSY "', seeds: 3, variants: {old: {}, new: {}}}");
    SCHEDSIM_OK("experiment", "plan.yaml");
    text_printf(&sql,
                "UPDATE totals SET value = iif(run_id %% 2, '[100, 200, 300]', '%s')"
                " ->> ((run_id - 1) / 2) WHERE name = 'failed_attempts'",
                under_new);
    sql_text(DB, sql.items);
    text_free(&sql);
}

static const struct {
    const char *under_new;
    const char *finding;
} contests[] = {
    {"[50, 149, 251]", "“new” fails the fewest attempts: 25.0% below “old”."},
    {"[150, 249, 351]", "“old” fails the fewest attempts: 20.0% below “new”."},
    {"[10, 290, 210]", "The lead of “new” on failed attempts is within the noise."},
    {"[100, 200, 301]", "The variants are within 1% of each other in failed attempts."},
    {"[100, 200, 300]", "The variants do not differ in failed attempts."},
};

START_TEST(a_winner_is_named_only_if_the_seeds_bear_it_out)
{
    store_failed_attempts(contests[_i].under_new);
    assert_contains(reported("r.md"), contests[_i].finding);
    assert_contains(reported("r.md"), "## Intervals");
    assert_contains(reported("r.md"), "of its wait, ");
}
END_TEST

/* `old` has ten pods that wait a second each; `new` has forty that wait half as long. */
static const struct {
    int victims_of_new;
    const char *winner;
    bool warns;
} populations[] = {
    {30, "“old” has the least summed wait: 50.0% below “new”.", true},
    {0, "“new” has the shortest mean wait: 50.0% below “old”.", false},
};

START_TEST(returning_victims_do_not_make_a_variant_win)
{
    struct text sql = {0};

    write_file("plan.yaml", "{scenario: '" BUSY "', seeds: 1, variants: {old: {}, new: {}}}");
    SCHEDSIM_OK("experiment", "plan.yaml");
    text_printf(&sql,
                "REPLACE INTO totals (run_id, name, value) VALUES"
                " (1, 'pods', 10), (1, 'pods_bound', 10), (1, 'victims', 0),"
                " (1, 'wait_mean_ns', 1e9), (1, 'wait_total_ns', 10e9),"
                " (2, 'pods', 40), (2, 'pods_bound', 40), (2, 'victims', %d),"
                " (2, 'wait_mean_ns', 0.5e9), (2, 'wait_total_ns', 20e9)",
                populations[_i].victims_of_new);
    sql_text(DB, sql.items);
    assert_contains(reported("r.md"), populations[_i].winner);
    ck_assert_int_eq(strstr(SCHEDSIM_OK("compare"), "count as new pods") != NULL,
                     populations[_i].warns);
    text_free(&sql);
}
END_TEST

START_TEST(the_findings_name_the_stranded_pods_and_their_cause)
{
    SCHEDSIM_OK("run", STRANDED, "--requeue", POLICIES, "--audit");

    const char *report = reported("r.md");

    assert_contains(report, "“hints” leaves work undone, so it wins on no figure.");
    assert_contains(report, "were left waiting 2 times under “hints”.");
    assert_contains(report, "The main cause is the hint of InterPodAffinity on ");
    assert_contains(report, sql_text(DB, "SELECT ' Longest: ' || namespace || '/' || name"
                                         " FROM missed_wakeups JOIN pods USING (run_id, uid)"
                                         " WHERE run_id = 3 ORDER BY placeable_ns, uid LIMIT 1"));
}
END_TEST

START_TEST(the_tables_agree_with_the_database)
{
    SCHEDSIM_OK("run", BUSY, "--requeue", POLICIES);
    ck_assert_str_eq(from_json("SELECT sum(value ->> 4), sum(value ->> 5), sum(value ->> 7)"
                               " FROM sheets, json_each(rows) WHERE name = 'requeues'"),
                     sql_text(DB, "SELECT sum(useful), sum(wasted), sum(skipped) FROM requeues"));
    ck_assert_str_eq(
        from_json("SELECT rows ->> '$[0][4]' FROM sheets WHERE name = 'longest_waits'"),
        sql_text(DB, "SELECT max(latency_ns) FROM pods"));
    ck_assert_str_eq(
        from_json("SELECT round(rows ->> '$[#-1][1]', 6) FROM sheets WHERE name = 'bound_within'"),
        sql_text(DB, "SELECT round(avg(bound_ns IS NOT NULL), 6) FROM pods"
                     " WHERE run_id = 1 AND NOT preplaced"));
    ck_assert_str_eq(
        from_json("SELECT round(total(value) / 1e6) FROM sheets, json_each(rows, '$[0]')"
                  " WHERE name = 'wait_parts' AND key > 0"),
        sql_text(DB, "SELECT round(total(wait_ns) / 1e6) FROM pods WHERE run_id = 1"));
}
END_TEST

START_TEST(every_format_has_the_same_figure)
{
    store_failed_attempts("[1234, 1234, 1234]");
    assert_contains(reported("r.html"), "title=\"1234\">1,234<small>+517.0%");
    assert_contains(reported("r.md"), "| failed attempts | 200 | 1,234 (+517.0%) |");
    assert_contains(from_json("SELECT group_concat(rows) FROM sheets"),
                    "[\"failed_attempts\",200,1234]");
    assert_contains(reported("r.csv"), ",failed_attempts,new,1234,number\n");
}
END_TEST

static const char *const levels[] = {"summary", "pods", "attempts", "moves"};

START_TEST(every_level_gives_a_report)
{
    SCHEDSIM_OK("run", HOSTILE, "--record", levels[_i], "--audit");
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_contains(reported(files[i]), "Preemption took 1 victim.");
    ck_assert((strstr(read_file("r.md"), "name no pods") != NULL) == (_i == 0));
}
END_TEST

START_TEST(a_run_in_which_nothing_happens_says_so)
{
    write_file("empty.yaml", "{apiVersion: schedsim/v1, kind: Scenario}");
    SCHEDSIM_OK("run", "empty.yaml", "--requeue", POLICIES);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_contains(reported(files[i]), "No pod needed scheduling.");
}
END_TEST

START_TEST(hostile_names_stay_text)
{
    SCHEDSIM_OK("run", HOSTILE);
    ck_assert_ptr_null(strstr(reported("r.html"), "<img"));
    assert_contains(read_file("r.html"), "&#60;/script&#62;{{{script}}}</h1>");
    ck_assert_ptr_null(strstr(reported("r.md"), "<img"));
    assert_contains(read_file("r.md"), "| =1+2\\|node |");
    assert_contains(read_file("r.md"), "/\\[a\\](b)\\*c\\*\\`d\\`\\\\x1b\\[31m\\\\x0awww\\.e ");
    assert_contains(reported("r.csv"), ",node,\"'=1+2|node\",text\n");
    assert_contains(read_file("r.csv"), ",\"'@SUM(1)\",");
    assert_contains(read_file("r.csv"), ",\"default/<td>\"\"budget'\",");
    ck_assert_str_eq(from_json("SELECT rows ->> '$[0][1]' FROM sheets WHERE name = 'drains'"),
                     "=1+2|node");
}
END_TEST

START_TEST(many_variants_and_rows_leave_the_report_small)
{
    enum { VARIANTS = 40, MOST_BYTES = 3000000 };
    struct text plan = {0};

    text_append(&plan, "scenario: '" BUSY "'\nseeds: 2\nvariants:\n");
    for (int i = 0; i < VARIANTS; i++)
        text_printf(&plan, "  v%d: {model.costs.attempt: %dms}\n", i, i);
    write_file("plan.yaml", plan.items);
    text_free(&plan);
    SCHEDSIM_OK("experiment", "plan.yaml");
    sql_text(DB, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)"
                 " INSERT INTO notes SELECT run_id, 'info', 1, format('%d%.*c', i, 2000, 'x'), NULL"
                 " FROM n, runs WHERE run_id = 1");
    ck_assert_uint_lt(strlen(reported("r.html")), MOST_BYTES);
    assert_contains(read_file("r.html"), "Of 40 variants");
    assert_contains(read_file("r.html"), ">v39<");
}
END_TEST

static void assert_refused(const char *path, const char *cause)
{
    struct outcome outcome = SCHEDSIM("report", "-o", path);

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, cause);
}

START_TEST(only_an_earlier_report_is_replaced)
{
    SCHEDSIM_OK("run", BUSY);
    write_file(files[_i], "mine\n");
    assert_refused(files[_i], "will not be replaced");
    ck_assert_str_eq(read_file(files[_i]), "mine\n");
    unlink(files[_i]);

    const char *first = reported(files[_i]);

    ck_assert(strcmp(reported(files[_i]), first) == 0);
}
END_TEST

START_TEST(inputs_and_what_is_no_plain_file_are_refused)
{
    write_file("in.json", "{\"apiVersion\": \"schedsim/v1\", \"kind\": \"Scenario\"}");
    SCHEDSIM_OK("run", "in.json");
    ck_assert(symlink(DB, "link.html") == 0 && symlink("gone", "dangling.md") == 0 &&
              mkfifo("pipe.csv", S_IRWXU) == 0);
    assert_refused("in.json", "is an input");
    assert_refused("link.html", "is an input");
    assert_refused("dangling.md", "not a plain file");
    assert_refused("pipe.csv", "not a plain file");
    assert_refused("missing/r.html", "cannot be written");
    assert_refused(DB, "is an input");
    assert_refused("r.txt", "ends with .html");
    assert_rows(DB, "SELECT count(*) FROM runs", "1");
}
END_TEST

START_TEST(a_full_disk_leaves_the_earlier_report_and_nothing_else)
{
    enum { ROOM_BYTES = 40000 };
    struct rlimit before;
    glob_t leftovers;

    SCHEDSIM_OK("run", BUSY, "--requeue", POLICIES);

    const char *earlier = reported("r.html");

    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ROOM_BYTES, before.rlim_max});

    struct outcome outcome = SCHEDSIM("report", "-o", "r.html", "--runs", "1-3");

    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "r.html: cannot be written");
    ck_assert(strcmp(read_file("r.html"), earlier) == 0);
    ck_assert_int_eq(glob("r.html?*", 0, NULL, &leftovers), GLOB_NOMATCH);
    globfree(&leftovers);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_winner_is_named_only_if_the_seeds_bear_it_out, 0,
                        COUNT_OF(contests));
    tcase_add_loop_test(tests, returning_victims_do_not_make_a_variant_win, 0,
                        COUNT_OF(populations));
    tcase_add_test(tests, the_findings_name_the_stranded_pods_and_their_cause);
    tcase_add_test(tests, the_tables_agree_with_the_database);
    tcase_add_test(tests, every_format_has_the_same_figure);
    tcase_add_loop_test(tests, every_level_gives_a_report, 0, COUNT_OF(levels));
    tcase_add_test(tests, a_run_in_which_nothing_happens_says_so);
    tcase_add_test(tests, hostile_names_stay_text);
    tcase_add_test(tests, many_variants_and_rows_leave_the_report_small);
    tcase_add_loop_test(tests, only_an_earlier_report_is_replaced, 0, COUNT_OF(files));
    tcase_add_test(tests, inputs_and_what_is_no_plain_file_are_refused);
    tcase_add_test(tests, a_full_disk_leaves_the_earlier_report_and_nothing_else);
}
