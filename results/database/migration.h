/*
 * Brings a database of an older version to the shape of schema.sql, which is thus the one place
 * where a table, a column or a view is added.
 *
 * That covers a schema that only grows, as released names must. Old rows get a new column's
 * DEFAULT, so the column needs one if it is NOT NULL.
 */
#ifndef SCHEDSIM_RESULTS_DATABASE_MIGRATION_H
#define SCHEDSIM_RESULTS_DATABASE_MIGRATION_H

#include "results/database/database.h"

/*
 * Adds the tables, columns and indexes of `model` that `database` lacks, and replaces its views.
 * What users have added stays. It works in the caller's transaction, and a failure sticks.
 */
void migrate_to_model(struct database *database, struct database *model);

#endif
