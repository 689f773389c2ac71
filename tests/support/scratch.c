#include "tests/support/scratch.h"

#include <ftw.h>
#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/arena.h"
#include "core/base/hash.h"
#include "core/base/text.h"

enum { OPEN_DIRECTORIES = 16, BUSY_TIMEOUT_MS = 60000 };

static struct text directory;
static struct arena texts;

static void enter_scratch_directory(void)
{
    const char *parent = getenv("TMPDIR");

    text_printf(&directory, "%s/schedsim-test-XXXXXX", parent ? parent : P_tmpdir);
    ck_assert_ptr_nonnull(mkdtemp(directory.items));
    ck_assert_int_eq(chdir(directory.items), 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static void leave_scratch_directory(void)
{
    ck_assert_int_eq(chdir("/"), 0);
    nftw(directory.items, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    text_free(&directory);
    arena_free(&texts);
}

void use_scratch_directory(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_directory, leave_scratch_directory);
}

static const char *keep(struct text *text)
{
    const char *kept = arena_copy_string(&texts, text_string(text), text->count);

    text_free(text);
    return kept;
}

static void write_bytes(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "w");

    ck_assert_msg(file, "cannot write %s", path);
    fwrite(bytes, 1, size, file);
    ck_assert_int_eq(fclose(file), 0);
}

void write_file(const char *path, const char *content)
{
    write_bytes(path, content, strlen(content));
}

static struct text read_bytes(const char *path)
{
    FILE *file = fopen(path, "r");
    struct text content = {0};
    char bytes[BUFSIZ];
    size_t count;

    ck_assert_msg(file, "cannot read %s", path);
    while ((count = fread(bytes, 1, sizeof bytes, file)))
        text_append_bytes(&content, bytes, count);
    fclose(file);
    return content;
}

const char *read_file(const char *path)
{
    struct text content = read_bytes(path);

    return keep(&content);
}

void copy_file(const char *from, const char *to)
{
    struct text content = read_bytes(from);

    write_bytes(to, text_string(&content), content.count);
    text_free(&content);
}

uint64_t hash_file(const char *path)
{
    struct text content = read_bytes(path);
    uint64_t hash = hash_bytes(text_string(&content), content.count);

    text_free(&content);
    return hash;
}

struct outcome outcome_of(struct program program)
{
    struct program_result result = program_wait(program);

    return (struct outcome){result.status, keep(&result.out), keep(&result.err)};
}

const char *output_of_success(struct outcome outcome)
{
    ck_assert_msg(outcome.status == 0, "exit status %d: %.2000s", outcome.status, outcome.err);
    return outcome.out;
}

static int append_row(void *context, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        text_printf(context, "%s%s", values[i] ? values[i] : "", i + 1 < count ? "|" : "\n");
    return 0;
}

const char *sql_text(const char *database, const char *sql)
{
    sqlite3 *handle;
    struct text rows = {0};

    ck_assert_msg(sqlite3_open_v2(database, &handle, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK,
                  "cannot open %s", database);
    sqlite3_busy_timeout(handle, BUSY_TIMEOUT_MS);
    ck_assert_msg(sqlite3_exec(handle, sql, append_row, &rows, NULL) == SQLITE_OK, "%s: %s", sql,
                  sqlite3_errmsg(handle));
    sqlite3_close(handle);
    rows.count -= rows.count > 0;
    return keep(&rows);
}

double sql_number(const char *database, const char *sql)
{
    const char *rows = sql_text(database, sql);
    char *end;
    double number = strtod(rows, &end);

    ck_assert_msg(end != rows, "%s: no number in \"%.200s\"", sql, rows);
    return number;
}

void assert_same_results(const char *database, const char *other)
{
    /* A query that writes the queries: one for each table with results. */
    const char *queries = sql_text(
        database,
        "SELECT format('SELECT * FROM %s ORDER BY run_id;', name) FROM sqlite_schema"
        " WHERE type = 'table' AND name NOT IN ('invocations', 'runs', 'inputs') UNION ALL"
        " SELECT 'SELECT run_id, position, variant, requeue, seed, status, sim_ns FROM runs;'");

    ck_assert_msg(strcmp(sql_text(database, queries), sql_text(other, queries)) == 0,
                  "%s and %s hold different results", database, other);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    ck_assert_msg(strstr(text, part), "%s:%d: no \"%s\" in:\n%.3000s", file, line, part, text);
}
