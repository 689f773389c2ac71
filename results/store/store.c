#include "results/store/store.h"

void stage_input(struct staging *rows, const char *path, const char *digest)
{
    staging_add(staging_table(rows, "inputs"), CELLS(TEXT_CELL(path), TEXT_CELL(digest)));
}

void stage_notes(struct staging *rows, const struct notes *notes)
{
    FOR_EACH (note, *notes)
        staging_add(staging_table(rows, "notes"),
                    CELLS(TEXT_CELL(note_category_name((*note)->category)),
                          INTEGER_CELL((*note)->count), TEXT_CELL((*note)->text),
                          optional_text_cell((*note)->first_at)));
}

int64_t store_find_plan(struct database *database, const char *plan_digest)
{
    return database_integer(database, "SELECT invocation_id FROM invocations WHERE plan_digest = ?",
                            CELLS(optional_text_cell(plan_digest)), 0);
}

void store_refresh_plan(struct database *database, const struct invocation *invocation)
{
    if (store_find_plan(database, invocation->plan_digest))
        database_execute(
            database,
            "UPDATE invocations SET baseline = ?2, planned_runs = max(planned_runs, ?3)"
            " WHERE plan_digest = ?1 AND (baseline != ?2 OR planned_runs < ?3)",
            CELLS(TEXT_CELL(invocation->plan_digest), TEXT_CELL(invocation->baseline),
                  INTEGER_CELL(invocation->planned_runs)));
}

int64_t store_find_run(struct database *database, int64_t invocation_id, int64_t position)
{
    return database_integer(database,
                            "SELECT run_id FROM runs WHERE invocation_id = ? AND position = ?",
                            CELLS(INTEGER_CELL(invocation_id), INTEGER_CELL(position)), 0);
}

static int64_t insert_invocation(struct database *database, const struct invocation *invocation)
{
    return database_integer(
        database,
        "INSERT INTO invocations"
        " (command, directory, started_at, experiment, plan_digest, baseline, planned_runs)"
        " VALUES (?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'), ?,"
        " ifnull(?, lower(hex(randomblob(8)))), ?, ?)"
        " ON CONFLICT (plan_digest) DO UPDATE"
        " SET planned_runs = max(planned_runs, excluded.planned_runs)"
        " RETURNING invocation_id",
        CELLS(TEXT_CELL(invocation->command), TEXT_CELL(invocation->directory),
              optional_text_cell(invocation->experiment),
              optional_text_cell(invocation->plan_digest), optional_text_cell(invocation->baseline),
              INTEGER_CELL(invocation->planned_runs)),
        0);
}

static int64_t insert_run(struct database *database, int64_t invocation_id,
                          const struct finished_run *run)
{
    const struct recording_options *options = &run->options;

    database_execute(
        database,
        "INSERT INTO runs (invocation_id, position, scenario, variant, requeue, seed, status,"
        " sim_ns, wall_ns, level, audit, window_from_ns, window_until_ns, scenario_path, overrides,"
        " settings, version) VALUES (?, ?, ?, ?, ?, ?, 'complete', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        CELLS(INTEGER_CELL(invocation_id), INTEGER_CELL(run->position), TEXT_CELL(run->scenario),
              TEXT_CELL(run->variant), TEXT_CELL(run->requeue), INTEGER_CELL(run->seed),
              INTEGER_CELL(run->sim_ns), INTEGER_CELL(run->wall_ns),
              TEXT_CELL(recording_level_names[options->level]), INTEGER_CELL(options->audit),
              INTEGER_CELL(options->from_ns), TIME_CELL(options->until_ns),
              optional_text_cell(run->scenario_path), TEXT_CELL(run->overrides),
              TEXT_CELL(run->settings), TEXT_CELL(run->version)));
    return sqlite3_last_insert_rowid(database->handle);
}

bool store_runs(struct database *database, struct invocation *invocation,
                const struct finished_run *runs, size_t count, struct error *error)
{
    database_begin(database);

    int64_t id = invocation->id ? invocation->id : insert_invocation(database, invocation);

    for (const struct finished_run *run = runs; run < runs + count; run++) {
        if (!store_find_run(database, id, run->position))
            staging_insert(run->rows, database, insert_run(database, id, run));
    }
    if (!database_commit(database, error))
        return false;
    invocation->id = id;
    return true;
}
