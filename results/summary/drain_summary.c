#include "results/summary/drain_summary.h"

#include <math.h>

#include "results/text/table.h"

/* The runs of a set share these lines, and each gets at least one. */
enum { MOST_LINES = 5 };

struct column {
    const char *heading;
    bool is_text;
    enum unit unit;
};

struct listing {
    const char *sql; /* of a run's id and a limit */
    const struct column *columns;
    size_t column_count;
};

static const struct column drain_columns[] = {
    {"slowest drains", true},
    {"outcome", true},
    {"took", false, UNIT_NANOSECONDS},
    {"evicted", false, UNIT_NUMBER},
    {"refused", false, UNIT_NUMBER},
    {"blocked", false, UNIT_NANOSECONDS},
    {"mostly by", true},
};

static const struct column workload_columns[] = {
    {"lowest availability", true},
    {"Ready", false, UNIT_NUMBER},
    {"of", false, UNIT_NUMBER},
    {"at", false, UNIT_NANOSECONDS},
    {"degraded for", false, UNIT_NANOSECONDS},
};

static const struct listing listings[] = {
    {"SELECT node, outcome, duration_ns, status_201, status_403 + status_429 + status_500,"
     " blocked_ns, (SELECT kind || ' ' || namespace || '/' || name FROM drain_blockers b"
     "  WHERE b.run_id = d.run_id AND b.drain_id = d.drain_id ORDER BY b.blocked_ns DESC LIMIT 1)"
     " FROM (SELECT *, outcome = 'drained' AS done FROM drains"
     "  WHERE run_id = ?1 AND start_ns IS NOT NULL"
     "  ORDER BY done, duration_ns DESC, drain_id LIMIT ?2) d"
     " ORDER BY done, duration_ns DESC, drain_id",
     drain_columns, COUNT_OF(drain_columns)},
    {"SELECT kind || ' ' || namespace || '/' || name, lowest_ready, lowest_desired, lowest_at_ns,"
     " degraded_ns FROM workloads WHERE run_id = ?1 AND lowest_ready < lowest_desired"
     " ORDER BY 1.0 * lowest_ready / lowest_desired, 1 LIMIT ?2",
     workload_columns, COUNT_OF(workload_columns)},
};

static void add_cells(struct table *table, const struct listing *listing, sqlite3_stmt *row)
{
    for (int i = 0; i < (int)listing->column_count; i++) {
        bool is_null = sqlite3_column_type(row, i) == SQLITE_NULL;

        if (listing->columns[i].is_text) {
            table_add(table, row_text(row, sqlite3_column_name(row, i)));
        } else {
            format_value(table_cell(table), listing->columns[i].unit,
                         is_null ? NAN : sqlite3_column_double(row, i));
        }
    }
}

static void add_headings(struct table *table, const struct listing *listing, bool names_runs)
{
    if (names_runs) {
        table->left_aligned = 1;
        table_add(table, "");
    }
    for (size_t i = 0; i < listing->column_count; i++) {
        table->left_aligned |= (uint64_t)listing->columns[i].is_text << table->next_column;
        table_add(table, listing->columns[i].heading);
    }
}

static void write_listing(const struct listing *listing, const struct run_set *set,
                          struct database *database, struct text *out)
{
    bool names_runs = set->runs.count > 1;
    struct table table = {0};

    FOR_EACH (run, set->runs) {
        FOR_EACH_ROW (
            row, database, listing->sql,
            CELLS(INTEGER_CELL(run->id), INTEGER_CELL(MAX(MOST_LINES / set->runs.count, 1)))) {
            if (table.cells.count == 0)
                add_headings(&table, listing, names_runs);
            table_end_row(&table);
            if (names_runs)
                table_add(&table, run->variant);
            add_cells(&table, listing, row);
        }
    }
    if (table.cells.count) {
        text_append(out, "\n");
        table_finish(&table, out);
    }
}

void drain_summary_write(const struct run_set *set, struct database *database, struct text *out)
{
    for (size_t i = 0; i < COUNT_OF(listings); i++)
        write_listing(&listings[i], set, database, out);
}
