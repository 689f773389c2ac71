#include <string.h>
#include <strings.h>

#include "results/report/formats.h"
#include "results/report/report.h"
#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/output_file.h"
#include "sim/cli/selection.h"

#define DEFAULT_REPORT "report.html"

static const struct format {
    const char *extension;
    const char *signature;
    void (*write)(const struct document *document, struct text *out);
} formats[] = {
    {".html", HTML_SIGNATURE, report_write_html},
    {".md", MARKDOWN_SIGNATURE, report_write_markdown},
    {".json", JSON_SIGNATURE, report_write_json},
    {".csv", CSV_SIGNATURE, report_write_csv},
};

static const struct format *format_of(const char *path, struct error *error)
{
    const char *extension = strrchr(path, '.');

    for (size_t i = 0; extension && i < COUNT_OF(formats); i++) {
        if (strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    }
    error_at(error, (struct origin){path}, "a report's name ends with .html, .md, .json or .csv");
    return NULL;
}

static bool check_not_read(const char *path, struct database *database, struct error *error)
{
    check_not_input(path, database->path, error);
    FOR_EACH_ROW (row, database, "SELECT DISTINCT path FROM inputs", NO_CELLS)
        check_not_input(path, row_text(row, 0), error);
    return !error_is_set(error);
}

static void print_findings(const struct document *document, const char *path)
{
    struct text out = {0};

    FOR_EACH (finding, document->findings) {
        if (strcmp(finding->section, "limits") != 0)
            text_printf(&out, "%s\n", finding->headline);
    }
    text_append(&out, "\nWrote ");
    text_append_printable(&out, path);
    text_append(&out, "\n");
    print_text(&out, stdout);
}

static bool write_report(const struct comparison *comparison, struct database *database,
                         const char *path, const struct format *format, struct error *error)
{
    struct document document = {0};
    struct text content = {0};

    report_build(comparison, database, &document);
    if (database_ok(database, error)) {
        format->write(&document, &content);
        if (output_file_write(path, &content, error))
            print_findings(&document, path);
    }
    text_free(&content);
    document_free(&document);
    return !error_is_set(error);
}

static bool report(const struct arguments *arguments, struct error *error)
{
    const char *path = arguments_value(arguments, "--output", DEFAULT_REPORT);
    const struct format *format = format_of(path, error);
    struct database *database = format ? open_stored_results(arguments, error) : NULL;
    struct run_set set = {0};
    struct comparison comparison = {0};
    bool done = database && check_not_read(path, database, error) &&
                output_file_check(path, format->signature, error) &&
                select_runs(arguments, database, &set, error) &&
                comparison_init(&comparison, &set, database,
                                arguments_value(arguments, "--baseline", NULL), error) &&
                write_report(&comparison, database, path, format, error);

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
