/*
 * The rows of one run, held back until it ends. The database is thus locked only while a finished
 * run is inserted, and never sees a part of one. Past a few megabytes for a table, rows go to a
 * temporary file that has no name, so memory stays flat and a killed process leaves nothing.
 */
#ifndef SCHEDSIM_RESULTS_DATABASE_STAGING_H
#define SCHEDSIM_RESULTS_DATABASE_STAGING_H

#include "results/database/database.h"

/* The temporary file, if one is needed, is made beside `database_path`. */
struct staging *staging_create(const char *database_path);
void staging_destroy(struct staging *staging);

/* The rows for one table of schema.sql. It lasts as long as the staging. */
struct staged_table *staging_table(struct staging *staging, const char *name);
/* A row of COLUMN cells. The first row of a table names the columns for all. */
void staging_add(struct staged_table *table, struct cells row);
/*
 * The same for a table whose rows come out of key order. They are inserted by ascending `key`,
 * which takes SQLite half the time. Rows with equal keys keep their order.
 */
void staging_add_sorted(struct staged_table *table, int64_t key, struct cells row);
/* False once the temporary file could not be written. */
bool staging_ok(const struct staging *staging, struct error *error);

/* Inserts every row, in the caller's transaction. A failure sticks to the database. */
void staging_insert(struct staging *staging, struct database *database, int64_t run_id);

#endif
