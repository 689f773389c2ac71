/*
 * A connection to a results database (see schema.sql), for one thread at a time.
 *
 * The first failure sticks: later statements do nothing and queries give no rows. So a caller runs
 * a series of them, and asks `database_ok` or `database_commit` once at the end.
 */
#ifndef SCHEDSIM_RESULTS_DATABASE_DATABASE_H
#define SCHEDSIM_RESULTS_DATABASE_DATABASE_H

#include <sqlite3.h>
#include <stdatomic.h>

#include "core/api/record.h"
#include "core/base/error.h"

/* As a path, this gives a database that is gone once it is closed. */
#define DATABASE_IN_MEMORY ":memory:"

enum database_access { DATABASE_READ, DATABASE_WRITE };

struct database {
    sqlite3 *handle;
    char *path;
    struct error error;
    const atomic_bool *cancelled; /* if not NULL, ends a wait for another writer once it is true */
};

#define NO_CELLS ((struct cells){0})

/* NULL in SQL for a text that is NULL or empty. */
static inline struct cell optional_text_cell(const char *text)
{
    return text && *text ? TEXT_CELL(text) : NULL_CELL;
}

/*
 * Writing creates the database if the file is missing or empty. Any other file that is not ours,
 * or has a newer schema, is refused untouched; an older schema is brought up to date. A reader
 * does that to a temporary copy, so that the version that wrote the file can still open it.
 */
struct database *database_open(const char *path, enum database_access access, struct error *error);
/* Rolls back what is not committed. Accepts NULL. */
void database_close(struct database *database);
/* Whether nothing has failed so far. */
bool database_ok(const struct database *database, struct error *error);
/* Takes SQLite's result code: notes a failure, and returns whether all is still well. */
bool database_check(struct database *database, int code);

/* Starts a transaction that writes, after waiting for any other writer. */
void database_begin(struct database *database);
/* Commits, or rolls back if anything has failed. */
bool database_commit(struct database *database, struct error *error);

/* One statement, with `values` for its parameters. */
void database_execute(struct database *database, const char *sql, struct cells values);
/* Inserts a row of COLUMN cells, and returns its rowid. */
int64_t database_insert(struct database *database, const char *table, struct cells row);
/* The first column of the first row; `fallback` if there is no row or it is NULL. */
int64_t database_integer(struct database *database, const char *sql, struct cells values,
                         int64_t fallback);

/* The same for a statement that is prepared already, which it finalises. */
int64_t database_first_integer(struct database *database, sqlite3_stmt *row, int64_t fallback);

/* A prepared statement, or NULL after a failure. Texts in `values` must outlive it. */
sqlite3_stmt *database_query(struct database *database, const char *sql, struct cells values);
/* Steps to the next row. After the last one it finalises the statement and returns false. */
bool database_next(struct database *database, sqlite3_stmt *statement);

/* Points `row` at each row in turn. A body that leaves early calls sqlite3_finalize(row). */
#define FOR_EACH_ROW(row, database, sql, values)                       \
    for (sqlite3_stmt * (row) = database_query(database, sql, values); \
         database_next(database, row);)

/* These take a column by its name in the result, which must have it: name expressions with AS. */

/* Empty for NULL. It lasts until the next step. */
const char *row_text(sqlite3_stmt *row, const char *column);
/* NAN for NULL. */
double row_real(sqlite3_stmt *row, const char *column);
/* 0 for NULL. */
int64_t row_integer(sqlite3_stmt *row, const char *column);
bool row_is_null(sqlite3_stmt *row, const char *column);

#endif
