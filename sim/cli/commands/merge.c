#include "results/store/merge.h"

#include <inttypes.h>

#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"

/* Before the target is made, so that a mistake leaves nothing behind. */
static bool check_sources(const struct words *sources, const char *target, struct error *error)
{
    FOR_EACH (path, *sources) {
        if (!check_not_input(target, *path, error))
            return false;
        database_close(database_open(*path, DATABASE_READ, error));
    }
    return !error_is_set(error);
}

static void print_outcome(struct database *target, const struct merge_counts *counts)
{
    struct text out = {0};

    text_printf(&out, "Copied %" PRId64 " runs into ", counts->copied);
    text_append_printable(&out, target->path);
    if (counts->known)
        text_printf(&out, "; %" PRId64 " were there already", counts->known);
    text_append(&out, "\n");
    FOR_EACH_ROW (row, target,
                  "SELECT format('invocation %d, experiment %s: %d of %d runs%s', invocation_id,"
                  " experiment, count(*), planned_runs,"
                  " iif(count(*) < planned_runs, ', so it is incomplete', '')) AS line"
                  " FROM invocations JOIN runs USING (invocation_id) WHERE experiment NOT NULL"
                  " GROUP BY invocation_id",
                  NO_CELLS) {
        text_append_printable(&out, row_text(row, "line"));
        text_append(&out, "\n");
    }
    print_text(&out, stdout);
}

static bool merge(const struct arguments *arguments, struct error *error)
{
    const struct words *sources = &arguments->operands;
    const char *path = arguments_value(arguments, "--db", DEFAULT_DATABASE);
    struct database *target = NULL;
    struct merge_counts counts = {0};
    bool done = check_sources(sources, path, error) &&
                (target = database_open(path, DATABASE_WRITE, error)) &&
                merge_databases(target, sources->items, sources->count, &counts, error);

    if (done)
        print_outcome(target, &counts);
    database_close(target);
    return done;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "DB...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Copy the runs of several databases, such as shards, into one",
    .details = "A run that the target has already is left out, so merging again does no harm.\n",
    .examples = "  schedsim merge shard-*.db --db results.db\n",
    .flags = {FLAGS({"--db", "FILE", "the target, made if need be (default " DEFAULT_DATABASE ")",
                     .alias = "-o"})},
    .run = merge,
};
