#include "sim/calibration/fit.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"

static bool calibrate(const struct arguments *arguments, struct error *error)
{
    const char *path = arguments->operands.items[0];
    struct scrape scrape = {0};
    struct text out = {0};
    int64_t nodes = 0;
    bool done = arguments_integer(arguments, "--nodes", 1, INT32_MAX, &nodes, error) &&
                scrape_read(&scrape, path, error) &&
                fit_costs(&scrape, nodes, (struct origin){path}, &out, error);

    print_text(&out, stdout);
    scrape_free(&scrape);
    return done;
}

const struct command calibrate_command = {
    .name = "calibrate",
    .operands = "SCRAPE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Fit the cost model to a real kube-scheduler's /metrics",
    .details = "SCRAPE is a file in the Prometheus text format, or - for standard input.\nThe "
               "output is part of a scenario.\n",
    .examples = "  schedsim calibrate scheduler.prom\n",
    .flags = {FLAGS({"--nodes", "N", "the size of the cluster (default: as the scrape says)"})},
    .run = calibrate,
};
