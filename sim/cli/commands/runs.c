#include "results/text/json_writer.h"
#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/selection.h"

#define TOTAL(name) "(SELECT value FROM totals WHERE run_id = runs.run_id AND name = '" name "')"

static const struct column {
    const char *heading;
    const char *key; /* in JSON */
    const char *sql;
    enum { COLUMN_TEXT, COLUMN_ID, COLUMN_FIGURE } type;
} columns[] = {
    {"run", "run_id", "run_id", COLUMN_ID},
    {"invocation", "invocation_id", "invocation_id", COLUMN_ID},
    {"started", "started_at", "started_at", COLUMN_TEXT},
    {"scenario", "scenario", "scenario", COLUMN_TEXT},
    {"variant", "variant", "variant", COLUMN_TEXT},
    {"requeue", "requeue", "requeue", COLUMN_TEXT},
    {"seed", "seed", "seed", COLUMN_ID},
    {"level", "level", "level", COLUMN_TEXT},
    {"bound", "pods_bound", TOTAL("pods_bound"), COLUMN_FIGURE},
    {"waiting", "pods_waiting", TOTAL("pods_waiting"), COLUMN_FIGURE},
    {"attempts", "attempts", TOTAL("attempts"), COLUMN_FIGURE},
    {"simulated", "sim_ns", "sim_ns", COLUMN_FIGURE},
    {"took", "wall_ns", "wall_ns", COLUMN_FIGURE},
};

enum { COLUMN_COUNT = COUNT_OF(columns) };

static void write_table(struct database *database, const char *sql, struct text *out)
{
    struct table table = {0};

    for (int i = 0; i < COLUMN_COUNT; i++) {
        table.left_aligned |= (uint64_t)(columns[i].type == COLUMN_TEXT) << i;
        table_add(&table, columns[i].heading);
    }
    FOR_EACH_ROW (row, database, sql, NO_CELLS) {
        table_end_row(&table);
        for (int i = 0; i < COLUMN_COUNT; i++) {
            if (columns[i].type == COLUMN_FIGURE)
                format_value(table_cell(&table), figure_named(columns[i].key).unit,
                             row_real(row, columns[i].key));
            else
                table_add(&table, row_text(row, columns[i].key));
        }
    }
    table_finish(&table, out);
}

static void write_json(struct database *database, const char *sql, struct text *out)
{
    struct json_writer json = json_begin(out, JSON_INDENTED);

    json_open_array(&json, NULL);
    FOR_EACH_ROW (row, database, sql, NO_CELLS) {
        json_open_object(&json, NULL);
        for (int i = 0; i < COLUMN_COUNT; i++) {
            if (columns[i].type == COLUMN_TEXT)
                json_string(&json, columns[i].key, row_text(row, columns[i].key));
            else
                json_integer(&json, columns[i].key, row_integer(row, columns[i].key));
        }
        json_close_object(&json);
    }
    json_close_array(&json);
    json_end(&json);
}

static bool list_runs(const struct arguments *arguments, struct error *error)
{
    struct database *database = open_stored_results(arguments, error);
    struct text sql = {0};
    struct text out = {0};

    if (!database)
        return false;
    for (int i = 0; i < COLUMN_COUNT; i++)
        text_printf(&sql, "%s %s AS %s", i ? "," : "SELECT", columns[i].sql, columns[i].key);
    text_append(&sql, " FROM runs JOIN invocations USING (invocation_id) ORDER BY run_id");
    (arguments_have(arguments, "--json") ? write_json : write_table)(database, sql.items, &out);

    bool done = database_ok(database, error);

    if (done)
        print_text(&out, stdout);
    text_free(&out);
    text_free(&sql);
    database_close(database);
    return done;
}

const struct command runs_command = {
    .name = "runs",
    .operands = "[DB]",
    .most_operands = 1,
    .summary = "List the runs in a database",
    .details = "DB is " DEFAULT_DATABASE " unless it is named.\n",
    .examples = "  schedsim runs results.db\n",
    .flags = {FLAGS({"--json", NULL, "print JSON"})},
    .run = list_runs,
};
