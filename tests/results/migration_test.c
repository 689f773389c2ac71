/* A database that a released version wrote opens whole, and takes the shape of a new one. */
#include "results/database/migration.h"
#include "tests/support/scratch.h"

#define BUSY SOURCE_DIR "/tests/fixtures/busy.yaml"

/* Each from `schedsim run busy.yaml --requeue events,hints --audit`, by the release that wrote it.
 */
static const char *const released[] = {
    SOURCE_DIR "/tests/fixtures/version-1.db",
    SOURCE_DIR "/tests/fixtures/version-2.db",
};

static const char *shape_of(const char *path)
{
    return sql_text(path, "SELECT s.type, s.name, c.name, c.type, c.\"notnull\", c.dflt_value, c.pk"
                          " FROM sqlite_schema AS s LEFT JOIN pragma_table_info(s.name) AS c"
                          " ORDER BY s.name, c.name");
}

static void assert_holds_the_rows_of(const char *path, const char *fixture)
{
    struct error error = {0};
    struct database *old = database_open(path, DATABASE_READ, &error);

    copy_file(fixture, "old.db");
    database_execute(old, "ATTACH 'old.db' AS old", NO_CELLS);
    FOR_EACH_ROW (table, old,
                  "SELECT format('SELECT count(*) FROM (SELECT * FROM old.%s"
                  " EXCEPT SELECT %s FROM main.%s)', s.name, group_concat(c.name), s.name) AS sql"
                  " FROM old.sqlite_schema AS s, pragma_table_info(s.name, 'old') AS c"
                  " WHERE s.type != 'index' GROUP BY s.name",
                  NO_CELLS)
        ck_assert_msg(database_integer(old, row_text(table, "sql"), NO_CELLS, 1) == 0, "%s",
                      row_text(table, "sql"));
    ck_assert_msg(database_ok(old, &error), "%s", error.message);
    database_close(old);
}

START_TEST(a_writer_gives_a_released_database_the_shape_of_a_new_one)
{
    copy_file(released[_i], "upgraded.db");
    SCHEDSIM_OK("run", BUSY, "--db", "upgraded.db");
    SCHEDSIM_OK("run", BUSY, "--db", "new.db");
    assert_rows("upgraded.db", "PRAGMA user_version", "2");
    ck_assert_str_eq(shape_of("upgraded.db"), shape_of("new.db"));
    assert_holds_the_rows_of("upgraded.db", released[_i]);
    assert_contains(SCHEDSIM_OK("merge", "upgraded.db", "--db", "merged.db"), "Copied 3 runs");
    assert_holds_the_rows_of("merged.db", released[_i]);
}
END_TEST

START_TEST(a_reader_leaves_a_released_database_as_it_is)
{
    copy_file(released[_i], "kept.db");
    assert_contains(SCHEDSIM_OK("compare", "kept.db"), "the baseline is events");
    SCHEDSIM_OK("report", "kept.db", "-o", "report.html");
    assert_holds_the_rows_of("kept.db", released[_i]);
    ck_assert_uint_eq(hash_file("kept.db"), hash_file(released[_i]));
}
END_TEST

START_TEST(tables_columns_and_views_are_added_and_those_of_a_user_stay)
{
    struct error error = {0};
    struct database *database = database_open("a.db", DATABASE_WRITE, &error);
    struct database *model = database_open(DATABASE_IN_MEMORY, DATABASE_WRITE, &error);

    sql_text("a.db", "CREATE TABLE grown (a); INSERT INTO grown VALUES (1);"
                     "CREATE VIEW seen AS SELECT a FROM grown;"
                     "CREATE VIEW mine AS SELECT a + 1 FROM seen");
    sqlite3_exec(model->handle,
                 "CREATE TABLE grown (b TEXT NOT NULL DEFAULT 'x', a); CREATE TABLE fresh (c);"
                 "CREATE VIEW seen AS SELECT a, b FROM grown",
                 NULL, NULL, NULL);
    migrate_to_model(database, model);
    ck_assert_msg(database_ok(database, &error), "%s", error.message);
    database_close(model);
    database_close(database);
    assert_rows("a.db", "SELECT *, (SELECT count(c) FROM fresh) FROM seen, mine", "1|x|2|0");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_writer_gives_a_released_database_the_shape_of_a_new_one, 0,
                        COUNT_OF(released));
    tcase_add_loop_test(tests, a_reader_leaves_a_released_database_as_it_is, 0, COUNT_OF(released));
    tcase_add_test(tests, tables_columns_and_views_are_added_and_those_of_a_user_stay);
}
