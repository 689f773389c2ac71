#include "results/store/merge.h"

#include "core/base/text.h"
#include "results/store/store.h"

struct copy {
    int64_t invocation_id; /* in the target */
    int64_t position;
    size_t source;
    int64_t old_id;
    int64_t new_id;
};

struct merge {
    struct database *target;
    VECTOR(struct copy) copies;
    struct map *copies_by_old_id; /* for each source; of the runs that are to be copied */
    struct merge_counts *counts;
};

typedef void source_step(struct merge *merge, struct database *source, size_t index);

static bool for_each_source(struct merge *merge, const char *const *paths, size_t count,
                            source_step *step, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct database *source = database_open(paths[i], DATABASE_READ, error);

        if (!source)
            return false;
        step(merge, source, i);

        bool done = database_ok(source, error) && database_ok(merge->target, error);

        database_close(source);
        if (!done)
            return false;
    }
    return true;
}

/* Binds the first `count` columns of `row` to as many parameters. Passes NULL through. */
static sqlite3_stmt *bind_row(sqlite3_stmt *statement, sqlite3_stmt *row, int count)
{
    for (int i = 0; statement && i < count; i++)
        sqlite3_bind_value(statement, i + 1, sqlite3_column_value(row, i));
    return statement;
}

#define INVOCATION_COLUMNS \
    "command, directory, started_at, experiment, plan_digest, baseline, planned_runs"
enum { INVOCATION_COLUMN_COUNT = 7 };

/* The invocation's number in the target, which may have it already. */
static int64_t adopt_invocation(struct database *target, sqlite3_stmt *row)
{
    sqlite3_stmt *insert = database_query(
        target,
        "INSERT INTO invocations (" INVOCATION_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (plan_digest) DO UPDATE"
        " SET planned_runs = max(planned_runs, excluded.planned_runs) RETURNING invocation_id",
        NO_CELLS);

    return database_first_integer(target, bind_row(insert, row, INVOCATION_COLUMN_COUNT), 0);
}

static void list_runs(struct merge *merge, struct database *source, size_t index)
{
    FOR_EACH_ROW (invocation, source,
                  "SELECT " INVOCATION_COLUMNS
                  ", invocation_id FROM invocations ORDER BY invocation_id",
                  NO_CELLS) {
        int64_t id = adopt_invocation(merge->target, invocation);

        FOR_EACH_ROW (run, source, "SELECT position, run_id FROM runs WHERE invocation_id = ?",
                      CELLS(INTEGER_CELL(row_integer(invocation, "invocation_id"))))
            vector_push(&merge->copies, (struct copy){id, row_integer(run, "position"), index,
                                                      row_integer(run, "run_id")});
    }
}

static int compare_places(const struct copy *a, const struct copy *b)
{
    return a->invocation_id != b->invocation_id ? COMPARE(a->invocation_id, b->invocation_id)
                                                : COMPARE(a->position, b->position);
}

static int compare_copies(const void *a, const void *b)
{
    const struct copy *first = a;
    const struct copy *second = b;
    int order = compare_places(first, second);

    return order ? order : COMPARE(first->source, second->source);
}

static void number_runs(struct merge *merge)
{
    int64_t last_id = database_integer(merge->target, "SELECT max(run_id) FROM runs", NO_CELLS, 0);

    vector_sort(&merge->copies, compare_copies);
    FOR_EACH (copy, merge->copies) {
        if ((copy != merge->copies.items && compare_places(copy - 1, copy) == 0) ||
            store_find_run(merge->target, copy->invocation_id, copy->position)) {
            merge->counts->known++;
            continue;
        }
        merge->counts->copied++;
        copy->new_id = ++last_id;
        map_put(&merge->copies_by_old_id[copy->source], (uint64_t)copy->old_id, copy);
    }
}

/* By name, since an upgraded table has its newer columns last. */
static sqlite3_stmt *prepare_insert(struct database *target, const char *table, sqlite3_stmt *row)
{
    int columns = sqlite3_column_count(row);
    sqlite3_str *sql = sqlite3_str_new(NULL);

    sqlite3_str_appendf(sql, "INSERT INTO %s (run_id", table);
    for (int i = 1; i < columns; i++)
        sqlite3_str_appendf(sql, ", \"%w\"", sqlite3_column_name(row, i));
    sqlite3_str_appendall(sql, ") VALUES (?");
    for (int i = 1; i < columns; i++)
        sqlite3_str_appendall(sql, ", ?");
    sqlite3_str_appendall(sql, ")");

    sqlite3_stmt *insert = database_query(target, sqlite3_str_value(sql), NO_CELLS);

    sqlite3_free(sqlite3_str_finish(sql));
    return insert;
}

/* `table` is quoted. Of `runs` the second column is renumbered too. */
static void copy_table(struct database *target, struct database *source, const char *table,
                       bool is_runs, const struct map *copies)
{
    struct text sql = {0};

    text_printf(&sql, "SELECT * FROM %s", table);

    sqlite3_stmt *row = database_query(source, sql.items, NO_CELLS);
    int columns = sqlite3_column_count(row);
    sqlite3_stmt *insert = row ? prepare_insert(target, table, row) : NULL;

    while (database_next(source, row)) {
        const struct copy *copy = map_get(copies, (uint64_t)sqlite3_column_int64(row, 0));

        if (!copy || error_is_set(&target->error))
            continue;
        sqlite3_bind_int64(bind_row(insert, row, columns), 1, copy->new_id);
        if (is_runs)
            sqlite3_bind_int64(insert, 2, copy->invocation_id);
        database_check(target, sqlite3_step(insert));
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    text_free(&sql);
}

/* Every table that both have, and that starts with a run_id. */
static void copy_runs(struct merge *merge, struct database *source, size_t index)
{
    if (merge->copies_by_old_id[index].count == 0)
        return;
    FOR_EACH_ROW (
        table, merge->target,
        "SELECT format('\"%w\"', t.name) AS quoted, t.name = 'runs' AS is_runs, t.name"
        " FROM sqlite_schema AS t, pragma_table_info(t.name) AS c"
        " WHERE t.type = 'table' AND c.cid = 0 AND c.name = 'run_id' AND c.type = 'INTEGER'",
        NO_CELLS) {
        if (database_integer(source, "SELECT 1 FROM sqlite_schema WHERE name = ?",
                             CELLS(TEXT_CELL(row_text(table, "name"))), 0))
            copy_table(merge->target, source, row_text(table, "quoted"),
                       row_integer(table, "is_runs"), &merge->copies_by_old_id[index]);
    }
}

bool merge_databases(struct database *target, const char *const *paths, size_t path_count,
                     struct merge_counts *counts, struct error *error)
{
    struct merge merge = {.target = target, .counts = counts};

    merge.copies_by_old_id = memory_zeroed(path_count, sizeof(struct map));
    database_begin(target);
    if (for_each_source(&merge, paths, path_count, list_runs, &target->error)) {
        number_runs(&merge);
        for_each_source(&merge, paths, path_count, copy_runs, &target->error);
    }
    for (size_t i = 0; i < path_count; i++)
        map_free(&merge.copies_by_old_id[i]);
    free(merge.copies_by_old_id);
    vector_free(&merge.copies);
    return database_commit(target, error);
}
