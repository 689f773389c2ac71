#include "results/report/report.h"
#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/report_file.h"
#include "sim/cli/selection.h"

#define DEFAULT_REPORT "report.html"

static bool check_not_read(const char *path, struct database *database, struct error *error)
{
    check_not_input(path, database->path, error);
    FOR_EACH_ROW (row, database, "SELECT DISTINCT path FROM inputs", NO_CELLS)
        check_not_input(path, row_text(row, "path"), error);
    return !error_is_set(error);
}

static void print_findings(const struct document *document, const char *path)
{
    struct text out = {0};

    FOR_EACH (finding, document->findings) {
        if (finding->severity != SEVERITY_CAVEAT)
            text_printf(&out, "%s\n", finding->headline);
    }
    text_append(&out, "\nWrote ");
    text_append_printable(&out, path);
    text_append(&out, "\n");
    print_text(&out, stdout);
}

static bool write_report(const struct comparison *comparison, struct database *database,
                         const char *path, struct error *error)
{
    struct document document = {0};

    report_build(comparison, database, &document);
    if (database_ok(database, error) && report_file_write(path, &document, error))
        print_findings(&document, path);
    document_free(&document);
    return !error_is_set(error);
}

static bool report(const struct arguments *arguments, struct error *error)
{
    const char *path = arguments_value(arguments, "--output", DEFAULT_REPORT);
    struct database *database = open_stored_results(arguments, error);
    struct run_set set = {0};
    struct comparison comparison = {0};
    bool done = database && check_not_read(path, database, error) &&
                report_file_check(path, error) && select_runs(arguments, database, &set, error) &&
                comparison_init(&comparison, &set, database,
                                arguments_value(arguments, "--baseline", NULL), error) &&
                write_report(&comparison, database, path, error);

    comparison_free(&comparison);
    run_set_free(&set);
    database_close(database);
    return done;
}

const struct command report_command = {
    .name = "report",
    .operands = "[DB]",
    .most_operands = 1,
    .summary = "Write the efficiency report on stored runs",
    .details = "The HTML report is one file that works offline. Only an earlier report is ever "
               "replaced.\nDB is " DEFAULT_DATABASE " unless it is named.\n",
    .examples = "  schedsim report results.db -o report.html\n"
                "  schedsim report results.db --runs 1-4 --baseline hints -o report.md\n",
    .flags = {FLAGS({"--output", "FILE", ".html, .md, .json or .csv (default: " DEFAULT_REPORT ")",
                     .alias = "-o"}),
              selection_flags},
    .run = report,
};
