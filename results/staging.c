#include "results/staging.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/text.h"

enum {
    BLOCK_BYTES = 1 << 20,
    /* A statement of many rows keeps its place in the b-tree, but takes longer to prepare. */
    ROWS_PER_STATEMENT = 32,
    LEAST_ROWS_FOR_BATCHES = 16 * ROWS_PER_STATEMENT,
};

/* A cell is stored as its tag, and then as much as the tag needs: nothing, for the first two. */
enum tag { TAG_NULL, TAG_ZERO, TAG_INT32, TAG_INT64, TAG_REAL, TAG_TEXT };

struct block {
    off_t offset;
    size_t size;
    size_t rows;
};

struct staged_table {
    struct staging *staging;
    char *name;
    size_t columns;
    VECTOR(struct block) blocks; /* in the file */
    VECTOR(char) bytes;          /* of the rows since */
    size_t rows;
};

struct staging {
    VECTOR(struct staged_table *) tables;
    struct text file_pattern;
    FILE *file;
    struct error error;
};

struct staging *staging_create(const char *database_path)
{
    struct staging *staging = NEW(struct staging);
    const char *directory = getenv("TMPDIR");

    if (strcmp(database_path, DATABASE_IN_MEMORY) == 0)
        text_printf(&staging->file_pattern, "%s/schedsim", directory ? directory : P_tmpdir);
    else
        text_append(&staging->file_pattern, database_path);
    text_append(&staging->file_pattern, "-XXXXXX");
    return staging;
}

void staging_destroy(struct staging *staging)
{
    if (!staging)
        return;
    FOR_EACH (table, staging->tables) {
        vector_free(&(*table)->blocks);
        vector_free(&(*table)->bytes);
        free((*table)->name);
        free(*table);
    }
    if (staging->file)
        fclose(staging->file);
    vector_free(&staging->tables);
    text_free(&staging->file_pattern);
    free(staging);
}

struct staged_table *staging_table(struct staging *staging, const char *name)
{
    FOR_EACH (table, staging->tables) {
        if (strcmp((*table)->name, name) == 0)
            return *table;
    }

    struct staged_table *table = NEW(struct staged_table);

    table->staging = staging;
    table->name = memory_copy_string(name);
    vector_push(&staging->tables, table);
    return table;
}

bool staging_ok(const struct staging *staging, struct error *error)
{
    return !error_is_set(&staging->error) || error_failed(error, "%s", staging->error.message);
}

static bool open_file(struct staging *staging)
{
    int descriptor = mkstemp(staging->file_pattern.items);

    if (descriptor < 0)
        return false;
    unlink(staging->file_pattern.items);
    staging->file = fdopen(descriptor, "w+b");
    return staging->file != NULL;
}

static void spill(struct staged_table *table)
{
    struct staging *staging = table->staging;
    size_t size = table->bytes.count;

    if (!error_is_set(&staging->error) && (staging->file || open_file(staging)) &&
        fwrite(table->bytes.items, size, 1, staging->file) == 1 && fflush(staging->file) == 0)
        vector_push(&table->blocks,
                    (struct block){ftello(staging->file) - (off_t)size, size, table->rows});
    else
        error_failed(&staging->error, "%s: cannot write the run's temporary file: %s",
                     staging->file_pattern.items, strerror(errno));
    table->bytes.count = 0;
    table->rows = 0;
}

static inline void put(struct staged_table *table, enum tag tag, const void *bytes, size_t size)
{
    vector_reserve(&table->bytes, table->bytes.count + 1 + size);

    char *end = table->bytes.items + table->bytes.count;

    table->bytes.count += 1 + size;
    *end = (char)tag;
    memcpy(end + 1, bytes, size);
}

static void encode(struct staged_table *table, const struct cell *cell)
{
    if (cell->type == CELL_INTEGER) {
        int32_t narrow = (int32_t)cell->integer;

        if (cell->integer == 0)
            put(table, TAG_ZERO, "", 0);
        else if (cell->integer == narrow)
            put(table, TAG_INT32, &narrow, sizeof narrow);
        else
            put(table, TAG_INT64, &cell->integer, sizeof cell->integer);
    } else if (cell->type == CELL_REAL) {
        put(table, TAG_REAL, &cell->real, sizeof cell->real);
    } else if (cell->type == CELL_TEXT && cell->text) {
        put(table, TAG_TEXT, cell->text, strlen(cell->text) + 1);
    } else {
        put(table, TAG_NULL, "", 0);
    }
}

void staging_add(struct staged_table *table, struct cells row)
{
    assert(!table->columns || table->columns == row.count);
    table->columns = row.count;
    FOR_EACH (cell, row)
        encode(table, cell);
    table->rows++;
    if (table->bytes.count >= BLOCK_BYTES && table->rows % ROWS_PER_STATEMENT == 0)
        spill(table);
}

/* An INSERT, and the tag that each of its parameters was last bound with. */
struct statement {
    sqlite3_stmt *handle;
    size_t rows;
    char *tags;
};

/* Binds the cell at `bytes`, and returns the next one. */
static const char *bind_next(sqlite3_stmt *statement, int parameter, const char *bytes)
{
    int32_t narrow;
    int64_t integer;
    double real;
    size_t length;

    switch ((enum tag)(*bytes++)) {
    case TAG_ZERO:
        sqlite3_bind_int64(statement, parameter, 0);
        return bytes;
    case TAG_INT32:
        memcpy(&narrow, bytes, sizeof narrow);
        sqlite3_bind_int64(statement, parameter, narrow);
        return bytes + sizeof narrow;
    case TAG_INT64:
        memcpy(&integer, bytes, sizeof integer);
        sqlite3_bind_int64(statement, parameter, integer);
        return bytes + sizeof integer;
    case TAG_REAL:
        memcpy(&real, bytes, sizeof real);
        sqlite3_bind_double(statement, parameter, real);
        return bytes + sizeof real;
    case TAG_TEXT:
        length = strlen(bytes);
        sqlite3_bind_text(statement, parameter, bytes, (int)length, SQLITE_STATIC);
        return bytes + length + 1;
    default:
        sqlite3_bind_null(statement, parameter);
        return bytes;
    }
}

struct insertion {
    struct database *database;
    const struct staged_table *table;
    int64_t run_id;
    struct statement one_row;
    struct statement many_rows; /* zeroed for a short table */
};

/* OR FAIL spares SQLite a statement journal: a failure rolls back the whole run anyway. */
static struct statement prepare_insert(const struct insertion *insertion, size_t rows)
{
    struct text sql = {0};

    text_printf(&sql, "INSERT OR FAIL INTO %s VALUES", insertion->table->name);
    for (size_t row = 0; row < rows; row++) {
        text_printf(&sql, "%s(%" PRId64, row ? "," : "", insertion->run_id);
        for (size_t column = 0; column < insertion->table->columns; column++)
            text_append(&sql, ",?");
        text_append(&sql, ")");
    }

    struct statement statement = {database_query(insertion->database, sql.items, NO_CELLS), rows,
                                  memory_zeroed(rows, insertion->table->columns)};

    text_free(&sql);
    return statement;
}

static void insert_rows(const struct insertion *insertion, const char *bytes, size_t rows)
{
    struct database *database = insertion->database;

    while (rows && !error_is_set(&database->error)) {
        bool many = insertion->many_rows.handle && rows >= ROWS_PER_STATEMENT;
        const struct statement *statement = many ? &insertion->many_rows : &insertion->one_row;
        int parameters = (int)(statement->rows * insertion->table->columns);

        for (int i = 0; i < parameters; i++) {
            /* Many columns are NULL or 0 in row after row, and a binding stays. */
            bool stays = *bytes <= TAG_ZERO && *bytes == statement->tags[i];

            statement->tags[i] = *bytes;
            bytes = stays ? bytes + 1 : bind_next(statement->handle, i + 1, bytes);
        }
        database_check(database, sqlite3_step(statement->handle));
        sqlite3_reset(statement->handle);
        rows -= statement->rows;
    }
}

static void finalize(struct statement *statement)
{
    sqlite3_finalize(statement->handle);
    free(statement->tags);
}

static void insert_table(const struct staged_table *table, struct database *database,
                         int64_t run_id)
{
    struct insertion insertion = {database, table, run_id};
    FILE *file = table->staging->file;
    VECTOR(char) bytes = {0};

    insertion.one_row = prepare_insert(&insertion, 1);
    if (table->blocks.count || table->rows >= LEAST_ROWS_FOR_BATCHES)
        insertion.many_rows = prepare_insert(&insertion, ROWS_PER_STATEMENT);
    FOR_EACH (block, table->blocks) {
        vector_reserve(&bytes, block->size);
        if (fseeko(file, block->offset, SEEK_SET) || fread(bytes.items, block->size, 1, file) != 1)
            error_failed(&database->error, "cannot read back the run's temporary file");
        insert_rows(&insertion, bytes.items, block->rows);
    }
    insert_rows(&insertion, table->bytes.items, table->rows);
    finalize(&insertion.one_row);
    finalize(&insertion.many_rows);
    vector_free(&bytes);
}

void staging_insert(struct staging *staging, struct database *database, int64_t run_id)
{
    if (!staging_ok(staging, &database->error))
        return;
    FOR_EACH (table, staging->tables) {
        if ((*table)->columns)
            insert_table(*table, database, run_id);
    }
}
