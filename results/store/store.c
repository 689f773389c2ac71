#include "results/store/store.h"

void stage_input(struct staging *rows, const char *path, const char *digest)
{
    staging_add(staging_table(rows, "inputs"),
                CELLS(COLUMN("path", TEXT_CELL(path)), COLUMN("digest", TEXT_CELL(digest))));
}

void stage_notes(struct staging *rows, const struct notes *notes)
{
    FOR_EACH (note, *notes)
        staging_add(staging_table(rows, "notes"),
                    CELLS(COLUMN("category", TEXT_CELL(note_category_name((*note)->category))),
                          COLUMN("count", INTEGER_CELL((*note)->count)),
                          COLUMN("text", TEXT_CELL((*note)->text)),
                          COLUMN("first_at", optional_text_cell((*note)->first_at))));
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

    struct cell cells[] = {
        COLUMN("invocation_id", INTEGER_CELL(invocation_id)),
        COLUMN("position", INTEGER_CELL(run->position)),
        COLUMN("scenario", TEXT_CELL(run->scenario)),
        COLUMN("variant", TEXT_CELL(run->variant)),
        COLUMN("requeue", TEXT_CELL(run->requeue)),
        COLUMN("seed", INTEGER_CELL(run->seed)),
        COLUMN("status", TEXT_CELL("complete")),
        COLUMN("sim_ns", INTEGER_CELL(run->sim_ns)),
        COLUMN("wall_ns", INTEGER_CELL(run->wall_ns)),
        COLUMN("level", TEXT_CELL(recording_level_names[options->level])),
        COLUMN("audit", INTEGER_CELL(options->audit)),
        COLUMN("window_from_ns", INTEGER_CELL(options->from_ns)),
        COLUMN("window_until_ns", TIME_CELL(options->until_ns)),
        COLUMN("scenario_path", optional_text_cell(run->scenario_path)),
        COLUMN("overrides", TEXT_CELL(run->overrides)),
        COLUMN("settings", TEXT_CELL(run->settings)),
        COLUMN("patience_ns", INTEGER_CELL(recording_patience_ns(options, run->sim_ns))),
        COLUMN("version", TEXT_CELL(run->version)),
    };

    return database_insert(database, "runs", (struct cells){cells, COUNT_OF(cells)});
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
