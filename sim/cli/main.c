#include <errno.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/huge_pages.h"
#include "sim/cli/output.h"
#include "sim/extensions/libraries.h"

#define COMMAND_ADDRESS(name) &name,
const struct command *const commands[COMMAND_COUNT] = {COMMANDS(COMMAND_ADDRESS)};

static void write_overview(struct text *out)
{
    struct table table = {.left_aligned = UINT64_MAX};

    text_append(out, "schedsim simulates the Kubernetes scheduler.\n\n"
                     "Usage: schedsim COMMAND [ARGUMENT]...\n\nCommands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        text_printf(table_cell(&table), "  %s", commands[i]->name);
        table_add(&table, commands[i]->summary);
        table_end_row(&table);
    }
    table_finish(&table, out);
    text_append(out, "\nExamples:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        text_printf(out, "%.*s\n", (int)strcspn(commands[i]->examples, "\n"),
                    commands[i]->examples);
    text_append(out, "\n`schedsim COMMAND --help` describes a command; `schedsim --version` gives "
                     "the version.\nExit status: 0 done; 2 bad usage or bad input; 3 a finding; 1 "
                     "anything else.\n");
}

static void write_help(const struct command *command, struct text *out)
{
    struct table table = {.left_aligned = UINT64_MAX};
    const struct flag *flag;

    text_printf(out, "Usage: schedsim %s%s%s%s\n\n%s.\n%s", command->name,
                *command->operands ? " " : "", command->operands,
                command->flags[0] ? " [FLAG]..." : "", command->summary,
                command->details ? command->details : "");
    for (size_t i = 0; (flag = command_flag(command, i)); i++) {
        text_printf(table_cell(&table), "  %s%s%s %s", flag->alias ? flag->alias : "",
                    flag->alias ? ", " : "", flag->name, flag->value ? flag->value : "");
        text_printf(table_cell(&table), "%s%s", flag->help, flag->repeats ? "; repeatable" : "");
        table_end_row(&table);
    }
    text_append(out, command->flags[0] ? "\nFlags:\n" : "");
    table_finish(&table, out);
    text_printf(out, "\nExamples:\n%s", command->examples);
}

static const struct command *find_command(const char *name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    }
    error_at(error, (struct origin){name}, "unknown command; see `schedsim --help`");
    return NULL;
}

static bool is_help_flag(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(int count, char **words)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (is_help_flag(words[i]))
            return true;
    }
    return false;
}

static bool load_plugins(const struct arguments *arguments, struct error *error)
{
    struct words paths = {0};
    bool loaded = true;

    arguments_values(arguments, "--plugin", &paths);
    FOR_EACH (path, paths)
        loaded = loaded && library_load(*path, error);
    vector_free(&paths);
    return loaded;
}

/* `words` start with the command's name. Help is appended to `out`. */
static void dispatch(int count, char **words, struct text *out, struct error *error)
{
    bool helps = is_help_flag(words[0]) || strcmp(words[0], "help") == 0;
    const struct command *command;
    struct arguments arguments;

    if (strcmp(words[0], "--version") == 0) {
        text_append(out, "schedsim " SCHEDSIM_VERSION "\n");
    } else if (helps && count == 1) {
        write_overview(out);
    } else if ((command = find_command(words[helps ? 1 : 0], error))) {
        if (helps || asks_for_help(count, words)) {
            write_help(command, out);
            return;
        }
        if (arguments_parse(command, count - 1, words + 1, &arguments, error) &&
            load_plugins(&arguments, error) && !command->run(&arguments, error))
            error_failed(error, "%s failed", command->name);
        arguments_free(&arguments);
    }
}

int main(int argc, char **argv)
{
    struct error error = {0};
    struct text out = {0};

    /* A limit on file size is then an error like a full disk, after which we roll back. */
    signal(SIGXFSZ, SIG_IGN);
    huge_pages_request();
    /* Its statistics take a lock for every allocation. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (argc < 2) {
        write_overview(&out);
        print_text(&out, stderr);
        return EXIT_BAD_INPUT;
    }
    dispatch(argc - 1, argv + 1, &out, &error);
    print_text(&out, stdout);
    if (fflush(stdout) != 0 || ferror(stdout))
        error_failed(&error, "cannot write to standard output: %s", strerror(errno));
    if (error_is_set(&error) && error.status != EXIT_FINDING)
        print_error(&error);
    return (int)error.status;
}
