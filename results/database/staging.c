#include "results/database/staging.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "core/base/text.h"
#include "results/spool/spool.h"

enum {
    HELD_BYTES_PER_TABLE = 2 << 20,
    /* A statement of many rows keeps its place in the b-tree, but takes longer to prepare. */
    ROWS_PER_STATEMENT = 32,
    LEAST_ROWS_FOR_BATCHES = 16 * ROWS_PER_STATEMENT,
};

/* A cell is stored as its tag, and then as much as the tag needs: nothing, for the first two. */
enum tag { TAG_NULL, TAG_ZERO, TAG_INT32, TAG_INT64, TAG_REAL, TAG_TEXT };

struct bytes {
    VECTOR_OF(char);
};

struct staged_table {
    struct staging *staging;
    char *name;
    size_t columns;
    struct text column_names; /* as an INSERT lists them */
    size_t rows;
    struct spool *spool;
};

struct staging {
    VECTOR(struct staged_table *) tables;
    char *database_path;
    struct spool_file file;
    struct bytes row; /* being encoded */
    struct error error;
};

struct staging *staging_create(const char *database_path)
{
    struct staging *staging = NEW(struct staging);

    if (strcmp(database_path, DATABASE_IN_MEMORY) != 0)
        staging->file.beside = staging->database_path = memory_copy_string(database_path);
    return staging;
}

void staging_destroy(struct staging *staging)
{
    if (!staging)
        return;
    FOR_EACH (table, staging->tables) {
        spool_destroy((*table)->spool);
        text_free(&(*table)->column_names);
        free((*table)->name);
        free(*table);
    }
    spool_file_close(&staging->file);
    vector_free(&staging->tables);
    vector_free(&staging->row);
    free(staging->database_path);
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
    table->spool = spool_create_in(&staging->file, HELD_BYTES_PER_TABLE);
    vector_push(&staging->tables, table);
    return table;
}

bool staging_ok(const struct staging *staging, struct error *error)
{
    return !error_is_set(&staging->error) || error_failed(error, "%s", staging->error.message);
}

/* Returns the end of what it wrote. */
static inline char *put(char *out, enum tag tag, const void *bytes, size_t size)
{
    *out = (char)tag;
    return (char *)memcpy(out + 1, bytes, size) + size;
}

static char *encode(char *out, const struct cell *cell)
{
    if (cell->type == CELL_INTEGER) {
        int32_t narrow = (int32_t)cell->integer;

        if (cell->integer == 0)
            return put(out, TAG_ZERO, "", 0);
        if (cell->integer == narrow)
            return put(out, TAG_INT32, &narrow, sizeof narrow);
        return put(out, TAG_INT64, &cell->integer, sizeof cell->integer);
    }
    if (cell->type == CELL_REAL)
        return put(out, TAG_REAL, &cell->real, sizeof cell->real);
    if (cell->type == CELL_TEXT && cell->text)
        return put(out, TAG_TEXT, cell->text, strlen(cell->text) + 1);
    return put(out, TAG_NULL, "", 0);
}

static size_t most_encoded_bytes(struct cells row)
{
    size_t size = row.count * (1 + sizeof(int64_t));

    FOR_EACH (cell, row)
        size += cell->type == CELL_TEXT && cell->text ? strlen(cell->text) : 0;
    return size;
}

void staging_add_sorted(struct staged_table *table, int64_t key, struct cells row)
{
    struct staging *staging = table->staging;

    assert(!table->columns || table->columns == row.count);
    if (error_is_set(&staging->error))
        return;
    for (; table->columns < row.count; table->columns++) {
        assert(row.items[table->columns].column);
        text_printf(&table->column_names, ", \"%s\"", row.items[table->columns].column);
    }
    table->rows++;

    size_t room = most_encoded_bytes(row);
    char *end = vector_reserve(&staging->row, room);

    FOR_EACH (cell, row)
        end = encode(end, cell);
    spool_add(table->spool, (struct spool_key){{key}}, staging->row.items,
              (size_t)(end - staging->row.items), &staging->error);
}

void staging_add(struct staged_table *table, struct cells row)
{
    staging_add_sorted(table, 0, row);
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
    struct spool_cursor *cursor;
    size_t rows_left;
    struct bytes bytes; /* of the rows of one statement */
};

/* OR FAIL spares SQLite a statement journal: a failure rolls back the whole run anyway. */
static struct statement prepare_insert(const struct insertion *insertion, size_t rows)
{
    struct text sql = {0};

    text_printf(&sql, "INSERT OR FAIL INTO %s (run_id%s) VALUES", insertion->table->name,
                insertion->table->column_names.items);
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

static bool read_rows(struct insertion *insertion, size_t rows)
{
    struct bytes *bytes = &insertion->bytes;

    bytes->count = 0;
    for (size_t i = 0; i < rows; i++) {
        size_t size = 0;
        const void *row = spool_next(insertion->cursor, &size, &insertion->database->error);

        if (!row)
            return error_failed(&insertion->database->error, "a temporary file was cut short");
        vector_reserve(bytes, bytes->count + size);
        memcpy(bytes->items + bytes->count, row, size);
        bytes->count += size;
    }
    insertion->rows_left -= rows;
    return true;
}

static void execute(const struct insertion *insertion, const struct statement *statement)
{
    int parameters = (int)(statement->rows * insertion->table->columns);
    const char *bytes = insertion->bytes.items;

    assert(bytes);
    for (int i = 0; i < parameters; i++) {
        /* Many columns are NULL or 0 in row after row, and a binding stays. */
        bool stays = *bytes <= TAG_ZERO && *bytes == statement->tags[i];

        statement->tags[i] = *bytes;
        bytes = stays ? bytes + 1 : bind_next(statement->handle, i + 1, bytes);
    }
    database_check(insertion->database, sqlite3_step(statement->handle));
    sqlite3_reset(statement->handle);
}

/* Inserts so many rows at a time, for as long as that many are left. */
static void insert_rows(struct insertion *insertion, size_t rows)
{
    struct statement statement = prepare_insert(insertion, rows);

    while (insertion->rows_left >= rows && !error_is_set(&insertion->database->error) &&
           read_rows(insertion, rows))
        execute(insertion, &statement);
    sqlite3_finalize(statement.handle);
    free(statement.tags);
}

static void insert_table(const struct staged_table *table, struct database *database,
                         int64_t run_id)
{
    if (!spool_seal(table->spool, &database->error))
        return;

    struct insertion insertion = {database, table, run_id, spool_open(table->spool), table->rows};

    if (table->rows >= LEAST_ROWS_FOR_BATCHES)
        insert_rows(&insertion, ROWS_PER_STATEMENT);
    insert_rows(&insertion, 1);
    spool_close(insertion.cursor);
    vector_free(&insertion.bytes);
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
