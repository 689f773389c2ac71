/*
 * `schedsim run` against timelines of real control planes, as `kubelab check-timelines`. A window
 * runs from one event to the next. In a row of marks, x is a window with an attempt, . is one
 * without, and ? is one where the recordings disagreed.
 */
#include <math.h>
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/release/release.h"
#include "tests/support/conformance.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

#define NAMED_POD "namespace || '/' || name = ?"

/* One case under one policy, or under one release. */
struct timeline {
    const struct conformance_case *recorded;
    const struct value *policy;
};

static struct conformance_cases cases;
static VECTOR(struct timeline) timelines;

struct comparison {
    sqlite3 *database;
    const struct value *windows;
    struct text differences;
};

static sqlite3_stmt *query(const struct comparison *comparison, const char *sql, const char *pod)
{
    sqlite3_stmt *statement = NULL;
    int status = sqlite3_prepare_v2(comparison->database, sql, -1, &statement, NULL);

    ck_assert_msg(status == SQLITE_OK, "%s", sqlite3_errmsg(comparison->database));
    if (pod)
        sqlite3_bind_text(statement, 1, pod, -1, SQLITE_STATIC);
    return statement;
}

/* Compares the query's only column, its rows joined by commas. */
static void compare_column(struct comparison *comparison, const char *sql, const char *expected)
{
    sqlite3_stmt *rows = query(comparison, sql, NULL);
    struct text actual = {0};

    while (sqlite3_step(rows) == SQLITE_ROW)
        text_printf(&actual, "%s%s", actual.count ? "," : "", sqlite3_column_text(rows, 0));
    conformance_compare(&comparison->differences, sql, expected, text_string(&actual));
    sqlite3_finalize(rows);
    text_free(&actual);
}

static size_t window_of(const struct value *windows, int64_t at_ns)
{
    size_t window = 0;

    while (window + 1 < windows->count &&
           llround(strtod(windows->items[window + 1].text, NULL) * (double)SECOND_NS) <= at_ns)
        window++;
    return window;
}

static void compare_attempts(struct comparison *comparison, const struct value *course)
{
    sqlite3_stmt *rows = query(
        comparison, "SELECT start_ns FROM attempts JOIN pods USING (run_id, uid) WHERE " NAMED_POD,
        course->key);
    struct text wanted = {0};
    struct text given = {0};

    FOR_EACH (attempted, *value_get(course, "attempted")) {
        const char *state = value_text(attempted, NULL);

        text_append(&wanted, !state ? "?" : strcmp(state, "true") == 0 ? "x" : ".");
        text_append(&given, state ? "." : "?");
    }
    while (sqlite3_step(rows) == SQLITE_ROW) {
        size_t window = window_of(comparison->windows, sqlite3_column_int64(rows, 0));

        if (window < given.count && given.items[window] == '.')
            given.items[window] = 'x';
    }
    conformance_compare(&comparison->differences, course->key, text_string(&wanted),
                        text_string(&given));
    sqlite3_finalize(rows);
    text_free(&wanted);
    text_free(&given);
}

/* The first binding of any pod of this name. */
static void compare_binding(struct comparison *comparison, const struct value *course)
{
    sqlite3_stmt *rows = query(comparison,
                               "SELECT bound_ns, node FROM pods WHERE " NAMED_POD
                               " ORDER BY bound_ns IS NULL, created_ns LIMIT 1",
                               course->key);
    const struct value *bound = value_get(course, "bound");
    struct text wanted = {0};
    struct text given = {0};

    if (bound) {
        text_printf(&wanted, "bound to %s in window %s", value_text(value_get(bound, "node"), ""),
                    value_text(value_get(bound, "window"), ""));
    }
    if (sqlite3_step(rows) != SQLITE_ROW) {
        text_append(&given, "no row in pods");
    } else if (sqlite3_column_type(rows, 0) != SQLITE_NULL) {
        text_printf(&given, "bound to %s in window %zu", sqlite3_column_text(rows, 1),
                    window_of(comparison->windows, sqlite3_column_int64(rows, 0)));
    }
    conformance_compare(&comparison->differences, course->key, text_string(&wanted),
                        text_string(&given));
    sqlite3_finalize(rows);
    text_free(&wanted);
    text_free(&given);
}

static void compare_drain(struct comparison *comparison, const struct value *course)
{
    enum { OUTCOME, END, FIRST_COUNT };
    sqlite3_stmt *row = query(comparison,
                              "SELECT iif(outcome IN ('blocked', 'unfinished'), 'open', outcome),"
                              " end_ns, status_201, status_403, status_404, status_409,"
                              " status_429, status_500 FROM drains WHERE node = ?",
                              course->key);
    const char *window = value_text(value_get(course, "window"), NULL);
    struct text wanted = {0};
    struct text given = {0};

    ck_assert_msg(sqlite3_step(row) == SQLITE_ROW, "%s has no row in drains", course->key);
    text_append(&wanted, value_text(value_get(course, "outcome"), ""));
    text_append(&given, (const char *)sqlite3_column_text(row, OUTCOME));
    if (window) {
        text_printf(&wanted, " in window %s", window);
        text_printf(&given, " in window %zu",
                    window_of(comparison->windows, sqlite3_column_int64(row, END)));
    }
    FOR_EACH (calls, *value_get(course, "calls"))
        text_printf(&wanted, ", status_%s %s", calls->key, calls->text);
    for (int column = FIRST_COUNT; column < sqlite3_column_count(row); column++) {
        int calls = sqlite3_column_int(row, column);

        if (calls)
            text_printf(&given, ", %s %d", sqlite3_column_name(row, column), calls);
    }
    conformance_compare(&comparison->differences, course->key, text_string(&wanted),
                        text_string(&given));
    sqlite3_finalize(row);
    text_free(&wanted);
    text_free(&given);
}

static void compare_evictions(struct comparison *comparison, const struct value *expected)
{
    struct text statuses = {0};

    FOR_EACH (status, *expected)
        text_printf(&statuses, "%s%s", statuses.count ? "," : "", status->text);
    compare_column(comparison, "SELECT status FROM evictions ORDER BY at_ns",
                   text_string(&statuses));
    text_free(&statuses);
}

static bool is_release(const struct value *policy)
{
    return release_minor_of(policy->key);
}

static void compare_run(struct comparison *comparison, const struct value *policy)
{
    const struct value *drains = value_get(policy, "drains");

    compare_column(comparison,
                   is_release(policy) ? "SELECT variant FROM runs" : "SELECT requeue FROM runs",
                   policy->key);
    compare_column(comparison, "SELECT status FROM runs", "complete");
    FOR_EACH (course, *value_get(policy, "pods")) {
        compare_attempts(comparison, course);
        compare_binding(comparison, course);
    }
    FOR_EACH (course, value_items(drains))
        compare_drain(comparison, course);
    /* The calls of drains come in no particular order. */
    if (!drains)
        compare_evictions(comparison, value_get(policy, "evictions"));
}

START_TEST(goes_as_kubernetes_went)
{
    const struct timeline *timeline = &timelines.items[_i];
    const char *scenario = timeline->recorded->scenario;
    struct comparison comparison = {.windows = value_get(timeline->recorded->expected, "windows")};
    const char *flag = is_release(timeline->policy) ? "--release" : "--requeue";
    char folder[] = "timeline-XXXXXX";
    struct text path = {0};
    struct text title = {0};

    ck_assert_ptr_nonnull(mkdtemp(folder));
    text_printf(&path, "%s/run.db", folder);
    text_printf(&title, "%s %s %s", scenario, flag, timeline->policy->key);

    struct program_result result = program_run(
        NAMES("run", scenario, "--db", text_string(&path), flag, timeline->policy->key));

    if (result.status == 0) {
        ck_assert_int_eq(sqlite3_open(text_string(&path), &comparison.database), SQLITE_OK);
        compare_run(&comparison, timeline->policy);
        sqlite3_close(comparison.database);
    } else {
        text_printf(&comparison.differences, "\n  exit status %d: %s", result.status,
                    text_string(&result.err));
    }
    unlink(text_string(&path));
    rmdir(folder);
    conformance_assert_none(text_string(&title), &comparison.differences);
    program_result_free(&result);
    text_free(&path);
    text_free(&title);
}
END_TEST

void add_tests(TCase *tests)
{
    conformance_load(NAMES("requeue", "requeue-volumes", "requeue-taints", "requeue-missed",
                           "requeue-devices", "requeue-preemption", "eviction", "drains"),
                     &cases);
    FOR_EACH (recorded, cases) {
        FOR_EACH (policy, *value_get(recorded->expected, "policies"))
            vector_push(&timelines, (struct timeline){recorded, policy});
    }
    tcase_add_loop_test(tests, goes_as_kubernetes_went, 0, (int)timelines.count);
}
