#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"

#define DEFAULT_SCENARIO "scenario.yaml"

extern const char starting_scenario[];

static bool write_new_file(const char *path, const char *content, struct error *error)
{
    FILE *file = fopen(path, "wx");

    if (!file && errno == EEXIST)
        return error_at(error, (struct origin){path}, "exists, and will not be replaced");
    if (!file)
        return error_at(error, (struct origin){path}, "cannot be written: %s", strerror(errno));

    bool written = fputs(content, file) != EOF;

    if (fclose(file) == 0 && written)
        return true;
    error_failed(error, "%s: cannot be written: %s", path, strerror(errno));
    unlink(path);
    return false;
}

static void print_next_steps(const char *path)
{
    struct text word = {0};
    struct text out = {0};

    text_append(&word, path[0] == '-' ? "./" : "");
    text_append_shell_word(&word, path);
    text_append(&out, "Wrote ");
    text_append_printable(&out, path);
    text_append(&out, ". Next:\n  schedsim run ");
    text_append_printable(&out, word.items);
    text_append(&out, " --requeue events,hints\n  schedsim report\n");
    print_text(&out, stdout);
    text_free(&word);
}

static bool init(const struct arguments *arguments, struct error *error)
{
    const char *path = arguments->operands.count ? arguments->operands.items[0] : DEFAULT_SCENARIO;

    if (strcmp(path, "-") == 0)
        return fputs(starting_scenario, stdout) != EOF;
    if (!write_new_file(path, starting_scenario, error))
        return false;
    print_next_steps(path);
    return true;
}

const struct command init_command = {
    .name = "init",
    .operands = "[FILE]",
    .most_operands = 1,
    .summary = "Write a starting scenario",
    .details = "FILE is " DEFAULT_SCENARIO " by default, and - is standard output.\n"
               "A file that exists is never replaced.\n",
    .examples = "  schedsim init\n"
                "  schedsim init my-cluster.yaml\n",
    .run = init,
};
