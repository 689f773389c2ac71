#include "sim/cli/playing/trace_flags.h"

#include <ctype.h>
#include <string.h>

#include "results/text/json_writer.h"
#include "sim/traces/reading/format.h"

static const char *format_choice(size_t index)
{
    return trace_formats[index] ? trace_formats[index]->name : NULL;
}

/* A flag sets the key of its own name in the section `trace`, but for --column and --cluster. */
const struct flag trace_flags[] = {
    {"--format", "NAME", "the trace's format, if it is not to be detected",
     .choice = format_choice},
    {"--nodes", "N|P%", "cut the cluster to this many nodes, or to this share of them"},
    {"--cluster", "FILE", "use the nodes in these manifests in place of the trace's"},
    {"--speedup", "X", "make pods arrive X times as fast; they run as long as before"},
    {"--from", "TIME", "start this far into the trace, such as 90d or 2h30m"},
    {"--to", "TIME", "stop this far into the trace"},
    {"--sample", "P%", "keep this share of the jobs, and of the nodes"},
    {"--overcommit", "X", "multiply each node's CPU and memory"},
    {"--pack", "X", "try the pods once each, shuffled, until they ask for X times the GPUs"},
    {"--until-idle", NULL, "play on past the trace's end, until nothing more can happen"},
    {"--column", "NAME=HEADER", "read a column from under another header", .repeats = true},
    {"--test-case", "NAME", "the test case of a scheduler_perf configuration"},
    {"--workload", "NAME", "the workload of that test case"},
    {"--skip-bad-rows", NULL, "count and drop malformed rows, in place of stopping"},
    {0},
};

struct settings {
    VECTOR_OF(struct text);
};

static struct text *add_setting(struct settings *settings, const char *start)
{
    vector_push(settings, (struct text){0});
    text_append(&settings->items[settings->count - 1], start);
    return &settings->items[settings->count - 1];
}

static void add_keyed_flag(struct settings *settings, const struct given_flag *given)
{
    struct text *setting = add_setting(settings, "trace.");

    for (const char *letter = given->flag->name + strlen("--"); *letter; letter++)
        text_printf(setting, "%c", *letter == '-' ? toupper((unsigned char)*++letter) : *letter);
    text_printf(setting, "=%s", given->flag->value ? given->value : "true");
}

static bool add_flag(struct settings *settings, const struct given_flag *given, struct error *error)
{
    if (strcmp(given->flag->name, "--cluster") == 0) {
        add_setting(settings, "trace.nodes=0");
        text_append_json(add_setting(settings, "objects="), given->value);
    } else if (strcmp(given->flag->name, "--column") == 0) {
        const char *header = strchr(given->value, '=');

        if (!header || header == given->value)
            return error_at(error, (struct origin){"--column"},
                            "expected NAME=HEADER, such as arrival=submitted_at");

        struct text *column = add_setting(settings, "trace.columns.");

        text_append_bytes(column, given->value, (size_t)(++header - given->value));
        text_append_json(column, header);
    } else {
        add_keyed_flag(settings, given);
    }
    return true;
}

static bool is_trace_flag(const struct flag *flag)
{
    for (const struct flag *own = trace_flags; own->name; own++) {
        if (flag == own)
            return true;
    }
    return false;
}

struct scenario *load_trace_with_flags(const struct arguments *arguments, struct error *error)
{
    struct settings settings = {0};
    struct words overrides = {0};
    bool valid = true;

    FOR_EACH (given, arguments->flags)
        valid = valid && (!is_trace_flag(given->flag) || add_flag(&settings, given, error));
    FOR_EACH (setting, settings)
        vector_push(&overrides, text_string(setting));

    struct scenario *scenario = valid ? load_with_flags(arguments, scenario_of_trace,
                                                        arguments->operands, &overrides, error)
                                      : NULL;

    FOR_EACH (setting, settings)
        text_free(setting);
    vector_free(&settings);
    vector_free(&overrides);
    return scenario;
}
