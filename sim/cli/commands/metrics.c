#include "results/summary/exposition.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/selection.h"

static bool metrics(const struct arguments *arguments, struct error *error)
{
    struct database *database = open_stored_results(arguments, error);
    struct text out = {0};
    int64_t run_id;

    if (database && select_one_run(arguments, database, &run_id, error)) {
        exposition_write(database, run_id, &out);
        if (!database_ok(database, error))
            text_clear(&out);
    }
    print_text(&out, stdout);
    database_close(database);
    return !error_is_set(error);
}

const struct command metrics_command = {
    .name = "metrics",
    .operands = "[DB]",
    .most_operands = 1,
    .summary = "Print a run's metrics as kube-scheduler's /metrics would",
    .details = "They cover the whole run. DB is " DEFAULT_DATABASE " unless it is named.\n",
    .examples = "  schedsim metrics results.db --run 3 > simulated.prom\n",
    .flags = {one_run_flags},
    .run = metrics,
};
