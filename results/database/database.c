#include "results/database/database.h"

#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/text.h"
#include "results/database/migration.h"

extern const char schema_sql[];

enum {
    APPLICATION_ID = 0x5353494d, /* "SSIM" */
    SCHEMA_VERSION = 2,
    BUSY_PAUSE_MS = 10,
    MOST_BUSY_PAUSES = 30 * 60 * 1000 / BUSY_PAUSE_MS,
};

/* The start of every SQLite file. Numbers are big-endian. */
struct file_header {
    char magic[16];
    char unused[44];
    uint32_t user_version;
    uint32_t vacuum_mode;
    uint32_t application_id;
};

static bool check_identity(const char *path, int64_t application_id, int64_t version,
                           struct error *error)
{
    if (application_id != APPLICATION_ID || version < 1)
        return error_at(error, (struct origin){path}, "not a schedsim results database");
    if (version > SCHEMA_VERSION)
        return error_at(error, (struct origin){path},
                        "has schema version %lld, from a newer schedsim; this one knows version %d",
                        (long long)version, SCHEMA_VERSION);
    return true;
}

/* Looks without SQLite, which may write to a database that it only reads, to recover a journal. */
static bool check_file(const char *path, enum database_access access, struct error *error)
{
    struct origin origin = {path};
    struct file_header header = {0};
    struct stat status;

    if (stat(path, &status) != 0)
        return (errno == ENOENT && access == DATABASE_WRITE) ||
               error_at(error, origin, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_at(error, origin, "not a schedsim results database, nor a regular file");
    if (status.st_size == 0 && access == DATABASE_WRITE)
        return true;

    FILE *file = fopen(path, "rb");

    if (!file)
        return error_at(error, origin, "%s", strerror(errno));

    bool is_sqlite = fread(&header, sizeof header, 1, file) == 1 &&
                     memcmp(header.magic, "SQLite format 3", sizeof header.magic) == 0;

    fclose(file);
    return check_identity(path, is_sqlite ? ntohl(header.application_id) : 0,
                          ntohl(header.user_version), error);
}

static int wait_while_busy(void *context, int pauses)
{
    const struct database *database = context;

    if (pauses >= MOST_BUSY_PAUSES || (database->cancelled && *database->cancelled))
        return false;
    sqlite3_sleep(BUSY_PAUSE_MS);
    return true;
}

static void run_script(struct database *database, const char *script)
{
    if (!error_is_set(&database->error))
        database_check(database, sqlite3_exec(database->handle, script, NULL, NULL, NULL));
}

static int64_t stored_version(struct database *database)
{
    return database_integer(database, "PRAGMA user_version", NO_CELLS, 0);
}

static void continue_on_copy(struct database *database)
{
    sqlite3 *original = database->handle;

    if (database_check(database, sqlite3_open("", &database->handle))) {
        sqlite3_backup *backup = sqlite3_backup_init(database->handle, "main", original, "main");

        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
        if (backup)
            sqlite3_backup_step(backup, -1);
        database_check(database, backup ? sqlite3_backup_finish(backup) : SQLITE_ERROR);
    }
    sqlite3_close(original);
}

static bool update_schema(struct database *database, enum database_access access,
                          struct error *error)
{
    int64_t version = stored_version(database);
    struct text stamp = {0};

    if (version == SCHEMA_VERSION)
        return true;
    if (access == DATABASE_READ)
        continue_on_copy(database);
    database_begin(database);
    version = stored_version(database); /* another writer may have come first */
    if (database_integer(database, "SELECT count(*) FROM sqlite_schema", NO_CELLS, 0) == 0) {
        run_script(database, schema_sql);
    } else if (check_identity(database->path,
                              database_integer(database, "PRAGMA application_id", NO_CELLS, 0),
                              version, &database->error)) {
        struct database *model =
            database_open(DATABASE_IN_MEMORY, DATABASE_WRITE, &database->error);

        if (model)
            migrate_to_model(database, model);
        database_close(model);
    }
    text_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                SCHEMA_VERSION);
    run_script(database, stamp.items);
    text_free(&stamp);
    return database_commit(database, error);
}

static bool connect_to_file(struct database *database, enum database_access access,
                            struct error *error)
{
    /* Readers too ask for write access, to roll back after a writer that was killed. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (access == DATABASE_WRITE ? SQLITE_OPEN_CREATE : 0);
    bool looks_like_uri = strncmp(database->path, "file:", strlen("file:")) == 0;
    struct text name = {0};

    text_printf(&name, "%s%s", looks_like_uri ? "./" : "", database->path);

    int code = sqlite3_open_v2(name.items, &database->handle, flags, NULL);

    text_free(&name);
    if (code != SQLITE_OK)
        return error_at(error, (struct origin){database->path}, "cannot open the database: %s",
                        strerror(sqlite3_system_errno(database->handle)));
    if (access == DATABASE_WRITE && sqlite3_db_readonly(database->handle, "main"))
        return error_at(error, (struct origin){database->path}, "the database is read-only");
    sqlite3_busy_handler(database->handle, wait_while_busy, database);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    return true;
}

/* SQLite takes the missing part of a last page for zeros. A writer only ever lengthens the file. */
static bool check_whole(struct database *database, struct error *error)
{
    int64_t size = database_integer(database, "PRAGMA page_count", NO_CELLS, 0) *
                   database_integer(database, "PRAGMA page_size", NO_CELLS, 0);
    struct stat status;

    return strcmp(database->path, DATABASE_IN_MEMORY) == 0 || stat(database->path, &status) != 0 ||
           status.st_size >= size ||
           error_at(error, (struct origin){database->path},
                    "the database is cut short: it has %lld of its %lld bytes",
                    (long long)status.st_size, (long long)size);
}

struct database *database_open(const char *path, enum database_access access, struct error *error)
{
    if (!*path) {
        error_at(error, (struct origin){0}, "the database's path is empty");
        return NULL;
    }
    if (strcmp(path, DATABASE_IN_MEMORY) != 0 && !check_file(path, access, error))
        return NULL;

    struct database *database = NEW(struct database);

    database->path = memory_copy_string(path);
    if (connect_to_file(database, access, error) && check_whole(database, error) &&
        update_schema(database, access, error) && database_ok(database, error))
        return database;
    database_close(database);
    return NULL;
}

void database_close(struct database *database)
{
    if (!database)
        return;
    sqlite3_close(database->handle);
    free(database->path);
    free(database);
}

bool database_ok(const struct database *database, struct error *error)
{
    if (!error_is_set(error))
        *error = database->error;
    return !error_is_set(&database->error);
}

bool database_check(struct database *database, int code)
{
    const char *cause = sqlite3_errmsg(database->handle);
    int system_code = sqlite3_system_errno(database->handle);

    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        error_at(&database->error, (struct origin){database->path}, "%s", cause);
    else if (code == SQLITE_IOERR && system_code)
        error_failed(&database->error, "%s: %s: %s", database->path, cause, strerror(system_code));
    else if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        error_failed(&database->error, "%s: %s", database->path, cause);
    return !error_is_set(&database->error);
}

static bool holds_runs(struct database *database)
{
    return stored_version(database) > 0 &&
           database_integer(database, "SELECT 1 FROM runs LIMIT 1", NO_CELLS, 0);
}

/*
 * Flushing to the disk guards the runs already stored against a loss of power, and takes longer
 * than a small run. With none to guard it is left out; the journal still covers a killed process.
 */
void database_begin(struct database *database)
{
    run_script(database, "PRAGMA synchronous = OFF; BEGIN IMMEDIATE");
    if (holds_runs(database))
        run_script(database, "ROLLBACK; PRAGMA synchronous = FULL; BEGIN IMMEDIATE");
}

bool database_commit(struct database *database, struct error *error)
{
    run_script(database, "COMMIT");
    /* After an I/O error it is the next read that restores the file from its journal. */
    if (error_is_set(&database->error)) {
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
        sqlite3_exec(database->handle, "PRAGMA user_version", NULL, NULL, NULL);
    }
    return database_ok(database, error);
}

static int bind_cell(sqlite3_stmt *statement, int parameter, const struct cell *cell)
{
    switch (cell->type) {
    case CELL_INTEGER:
        return sqlite3_bind_int64(statement, parameter, cell->integer);
    case CELL_REAL:
        return sqlite3_bind_double(statement, parameter, cell->real);
    case CELL_TEXT:
        return sqlite3_bind_text(statement, parameter, cell->text, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, parameter);
    }
}

sqlite3_stmt *database_query(struct database *database, const char *sql, struct cells values)
{
    sqlite3_stmt *statement = NULL;

    if (error_is_set(&database->error) ||
        !database_check(database, sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL)))
        return NULL;
    for (size_t i = 0; i < values.count; i++)
        database_check(database, bind_cell(statement, (int)i + 1, &values.items[i]));
    return statement;
}

bool database_next(struct database *database, sqlite3_stmt *statement)
{
    if (!error_is_set(&database->error)) {
        int code = sqlite3_step(statement);

        if (code == SQLITE_ROW)
            return true;
        database_check(database, code);
    }
    sqlite3_finalize(statement);
    return false;
}

void database_execute(struct database *database, const char *sql, struct cells values)
{
    database_integer(database, sql, values, 0);
}

int64_t database_insert(struct database *database, const char *table, struct cells row)
{
    struct text sql = {0};

    text_printf(&sql, "INSERT INTO %s", table);
    FOR_EACH (cell, row)
        text_printf(&sql, "%s%s", cell == row.items ? " (" : ", ", cell->column);
    FOR_EACH (cell, row)
        text_append(&sql, cell == row.items ? ") VALUES (?" : ", ?");
    text_append(&sql, ")");
    database_execute(database, sql.items, row);
    text_free(&sql);
    return sqlite3_last_insert_rowid(database->handle);
}

int64_t database_integer(struct database *database, const char *sql, struct cells values,
                         int64_t fallback)
{
    return database_first_integer(database, database_query(database, sql, values), fallback);
}

int64_t database_first_integer(struct database *database, sqlite3_stmt *row, int64_t fallback)
{
    if (!database_next(database, row))
        return fallback;

    bool is_null = sqlite3_column_type(row, 0) == SQLITE_NULL;
    int64_t value = sqlite3_column_int64(row, 0);

    database_check(database, sqlite3_finalize(row));
    return is_null ? fallback : value;
}

static int index_of(sqlite3_stmt *row, const char *column)
{
    for (int i = 0;; i++) {
        assert(i < sqlite3_column_count(row));
        if (strcmp(sqlite3_column_name(row, i), column) == 0)
            return i;
    }
}

bool row_is_null(sqlite3_stmt *row, const char *column)
{
    return sqlite3_column_type(row, index_of(row, column)) == SQLITE_NULL;
}

const char *row_text(sqlite3_stmt *row, const char *column)
{
    const char *text = (const char *)sqlite3_column_text(row, index_of(row, column));

    return text ? text : "";
}

double row_real(sqlite3_stmt *row, const char *column)
{
    return row_is_null(row, column) ? NAN : sqlite3_column_double(row, index_of(row, column));
}

int64_t row_integer(sqlite3_stmt *row, const char *column)
{
    return sqlite3_column_int64(row, index_of(row, column));
}
