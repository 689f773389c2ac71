#include "sim/cli/playing/stored_run.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "results/database/database.h"
#include "sim/cli/arguments.h"

bool file_is_a_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat status;
    /* Reading a pipe would take its first bytes from the reader that comes next. */
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;

    if (!file)
        return false;

    bool matches = fread(start, 1, sizeof start, file) == sizeof start &&
                   memcmp(start, magic, sizeof magic) == 0;

    fclose(file);
    return matches;
}

static const char *keep(struct arena *arena, const char *text)
{
    return arena_copy_string(arena, text, strlen(text));
}

static struct scenario *load_scenario(struct database *database, int64_t run_id,
                                      struct planned_run *plan, struct error *error)
{
    struct cells id = CELLS(INTEGER_CELL(run_id));
    struct arena arena = {0};
    struct words overrides = {0};
    struct scenario *scenario = NULL;

    FOR_EACH_ROW (row, database,
                  "SELECT each.value FROM runs, json_each(overrides) AS each WHERE run_id = ? "
                  "ORDER BY each.key",
                  id)
        vector_push(&overrides, keep(&arena, row_text(row, "value")));
    FOR_EACH_ROW (row, database,
                  "SELECT directory, scenario_path, requeue, seed, version FROM runs JOIN "
                  "invocations USING (invocation_id) WHERE run_id = ?",
                  id) {
        const char *path = row_text(row, "scenario_path");

        if (strcmp(row_text(row, "version"), SCHEDSIM_VERSION) != 0)
            fputs("warning: another version of schedsim made this run, and may have decided "
                  "otherwise\n",
                  stderr);
        /* Only overrides with relative paths need the directory, and they say so if it is gone. */
        if (chdir(row_text(row, "directory")) != 0)
            fputs("warning: the directory that the run was made in is gone\n", stderr);
        requeue_policy_from_name(row_text(row, "requeue"), &plan->requeue);
        plan->seed = (uint64_t)row_integer(row, "seed");
        scenario = scenario_load(*path ? path : NULL, overrides.items, overrides.count, error);
    }
    if (!scenario && database_ok(database, error))
        error_at(error, (struct origin){database->path},
                 run_id ? "there is no such run" : "there are no runs");
    vector_free(&overrides);
    arena_free(&arena);
    return scenario;
}

static bool check_inputs(struct database *database, int64_t run_id, const struct scenario *scenario,
                         struct error *error)
{
    FOR_EACH (input, scenario->inputs) {
        if (!database_integer(database,
                              "SELECT count(*) FROM inputs WHERE run_id = ? AND digest = ?",
                              CELLS(INTEGER_CELL(run_id), TEXT_CELL(input->digest)), 0))
            return error_at(error, (struct origin){input->path},
                            "has changed since run %" PRId64
                            ", which therefore cannot be played again",
                            run_id);
    }
    /* A database never names code to load: the user does. */
    return database_integer(database, "SELECT count(*) FROM inputs WHERE run_id = ?",
                            CELLS(INTEGER_CELL(run_id)), 0) <= (int64_t)scenario->inputs.count ||
           error_at(error, (struct origin){database->path},
                    "run %" PRId64
                    " read more files, listed in its `inputs`; give its --plugin again",
                    run_id);
}

struct scenario *stored_run_load(const char *database_path, int64_t run_id,
                                 struct planned_run *plan, struct error *error)
{
    struct database *database = database_open(database_path, DATABASE_READ, error);

    if (!database)
        return NULL;
    if (!run_id)
        run_id = database_integer(database, "SELECT max(run_id) FROM runs", NO_CELLS, 0);

    struct scenario *scenario = load_scenario(database, run_id, plan, error);

    if (scenario && !check_inputs(database, run_id, scenario, error)) {
        scenario_free(scenario);
        scenario = NULL;
    }
    plan->scenario = scenario;
    database_close(database);
    return scenario;
}
