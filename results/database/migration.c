#include "results/database/migration.h"

#include <string.h>

static void add_missing_columns(struct database *database, struct database *model,
                                const char *table)
{
    FOR_EACH_ROW (column, model,
                  "SELECT name, format('ALTER TABLE %s ADD COLUMN \"%w\" %s', ?1, name, type)"
                  " || iif(\"notnull\", ' NOT NULL', '') || ifnull(' DEFAULT ' || dflt_value, '')"
                  " AS sql FROM pragma_table_info(?1)",
                  CELLS(TEXT_CELL(table))) {
        if (!database_integer(database, "SELECT 1 FROM pragma_table_info(?) WHERE name = ?",
                              CELLS(TEXT_CELL(table), TEXT_CELL(row_text(column, "name"))), 0))
            database_execute(database, row_text(column, "sql"), NO_CELLS);
    }
}

void migrate_to_model(struct database *database, struct database *model)
{
    FOR_EACH_ROW (entry, model,
                  "SELECT type, name, sql, 'DROP VIEW IF EXISTS ' || name AS drop_sql"
                  " FROM sqlite_schema WHERE sql NOT NULL ORDER BY rowid",
                  NO_CELLS) {
        const char *name = row_text(entry, "name");

        if (strcmp(row_text(entry, "type"), "view") == 0)
            database_execute(database, row_text(entry, "drop_sql"), NO_CELLS);
        if (database_integer(database, "SELECT 1 FROM sqlite_schema WHERE name = ?",
                             CELLS(TEXT_CELL(name)), 0))
            add_missing_columns(database, model, name);
        else
            database_execute(database, row_text(entry, "sql"), NO_CELLS);
    }
    database_ok(model, &database->error);
}
