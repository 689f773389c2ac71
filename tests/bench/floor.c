/*
 * For scripts/bench: prints the seconds that a run could not go below, on one core. That is the
 * time to insert its rows, already in key order, into a new database, plus the time that the JSON
 * library takes to scan its input without keeping any of it.
 *
 * Usage: bench_floor RESULTS.db NEW.db [INPUT.json]
 *        bench_floor INPUT.yaml, for the time of libyaml's events alone
 */
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <yajl/yajl_parse.h>
#include <yaml.h>

#include "core/base/clock.h"
#include "core/base/text.h"
#include "results/database/staging.h"

enum { CHUNK_BYTES = 1 << 16, MOST_COLUMNS = 64 };

static double now_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / SECOND_NS;
}

static struct cell cell_at(sqlite3_stmt *row, int column)
{
    switch (sqlite3_column_type(row, column)) {
    case SQLITE_INTEGER:
        return INTEGER_CELL(sqlite3_column_int64(row, column));
    case SQLITE_FLOAT:
        return REAL_CELL(sqlite3_column_double(row, column));
    case SQLITE_TEXT:
        return TEXT_CELL((const char *)sqlite3_column_text(row, column));
    default:
        return NULL_CELL;
    }
}

static void stage_table(struct database *source, const char *name, struct staging *rows)
{
    struct staged_table *table = staging_table(rows, name);
    struct text sql = {0};

    text_printf(&sql, "SELECT * FROM %s WHERE run_id = 1", name);
    FOR_EACH_ROW (row, source, sql.items, NO_CELLS) {
        struct cell cells[MOST_COLUMNS];
        int count = MIN(sqlite3_column_count(row) - 1, MOST_COLUMNS);

        for (int i = 0; i < count; i++)
            cells[i] = COLUMN(sqlite3_column_name(row, i + 1), cell_at(row, i + 1));
        staging_add(table, (struct cells){cells, (size_t)count});
    }
    text_free(&sql);
}

static bool stage_first_run(const char *path, struct staging *rows, struct error *error)
{
    struct database *source = database_open(path, DATABASE_READ, error);

    if (!source)
        return false;
    FOR_EACH_ROW (table, source,
                  "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'invocations'",
                  NO_CELLS)
        stage_table(source, row_text(table, "name"), rows);

    bool staged = database_ok(source, error);

    database_close(source);
    return staged;
}

static bool insert(struct staging *rows, const char *path, struct error *error)
{
    struct database *target = database_open(path, DATABASE_WRITE, error);

    if (!target)
        return false;
    database_begin(target);
    staging_insert(rows, target, 1);

    bool stored = database_commit(target, error);

    database_close(target);
    return stored;
}

static bool scan_json(const char *path, struct error *error)
{
    FILE *file = fopen(path, "rb");

    if (!file)
        return error_failed(error, "cannot read %s", path);

    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    unsigned char chunk[CHUNK_BYTES];
    bool valid = true;

    while (valid && !feof(file) && !ferror(file))
        valid = yajl_parse(parser, chunk, fread(chunk, 1, sizeof chunk, file)) == yajl_status_ok;
    yajl_free(parser);
    fclose(file);
    return valid || error_failed(error, "%s is not JSON", path);
}

static int time_yaml_scan(const char *path)
{
    FILE *file = fopen(path, "rb");
    double start = now_seconds();
    yaml_parser_t parser;
    bool ended = false;

    if (!file || !yaml_parser_initialize(&parser)) {
        perror(path);
        exit(EXIT_BAD_INPUT);
    }
    yaml_parser_set_input_file(&parser, file);
    for (yaml_event_t event; !ended && yaml_parser_parse(&parser, &event);
         yaml_event_delete(&event))
        ended = event.type == YAML_STREAM_END_EVENT;
    yaml_parser_delete(&parser);
    fclose(file);
    printf("%f\n", now_seconds() - start);
    return ended ? EXIT_DONE : EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    if (argc == 2)
        return time_yaml_scan(argv[1]);
    if (argc < 3) {
        fputs("usage: bench_floor RESULTS.db NEW.db [INPUT.json]\n", stderr);
        return EXIT_BAD_INPUT;
    }

    struct error error = {0};
    struct staging *rows = staging_create(argv[2]);
    bool staged = stage_first_run(argv[1], rows, &error);
    double start = now_seconds();

    if (staged && insert(rows, argv[2], &error) && (!argv[3] || scan_json(argv[3], &error)))
        printf("%f\n", now_seconds() - start);
    else
        fprintf(stderr, "%s\n", error.message);
    staging_destroy(rows);
    return (int)error.status;
}
