/* The man page, written from the table of commands. */
#include "sim/cli/commands.h"
#include "sim/cli/output.h"

extern const char manual_ending[];

/* Escapes `words` for roff. What stands in `backquotes` becomes bold. */
static void append_roff(struct text *out, const char *words)
{
    bool quoted = false;

    for (; *words; words++) {
        if (*words == '.' && out->items[out->count - 1] == '\n')
            text_append(out, "\\&");
        switch (*words) {
        case '`':
            quoted = !quoted;
            text_append(out, quoted ? "\\fB" : "\\fR");
            break;
        case '\\':
            text_append(out, "\\e");
            break;
        case '-':
            text_append(out, "\\-");
            break;
        case '\'':
            text_append(out, "\\(aq");
            break;
        default:
            text_append_bytes(out, words, 1);
        }
    }
}

static void append_in_font(struct text *out, const char *before, char font, const char *words)
{
    if (!words || !*words)
        return;
    text_printf(out, "%s\\f%c", before, font);
    append_roff(out, words);
    text_append(out, "\\fR");
}

static void write_flag(const struct flag *flag, struct text *out)
{
    text_append(out, ".TP\n");
    append_in_font(out, "", 'B', flag->alias);
    append_in_font(out, flag->alias ? ", " : "", 'B', flag->name);
    append_in_font(out, " ", 'I', flag->value);
    text_append(out, "\n");
    append_roff(out, flag->help);
    text_append(out, flag->repeats ? "; repeatable\n" : "\n");
}

static void write_command(const struct command *command, struct text *out)
{
    const struct flag *flag;

    text_printf(out, ".SS schedsim %s", command->name);
    append_in_font(out, " ", 'I', command->operands);
    text_append(out, "\n");
    append_roff(out, command->summary);
    text_append(out, ".\n");
    append_roff(out, command->details ? command->details : "");
    for (size_t i = 0; (flag = command_flag(command, i)); i++)
        write_flag(flag, out);
    text_append(out, ".PP\n.EX\n");
    append_roff(out, command->examples);
    text_append(out, ".EE\n");
}

static bool print_manual(const struct arguments *arguments, struct error *error)
{
    struct text out = {0};

    (void)arguments;
    (void)error;
    text_append(&out, ".TH SCHEDSIM 1 \"\" \"schedsim " SCHEDSIM_VERSION "\"\n"
                      ".nh\n.ad l\n"
                      ".SH NAME\nschedsim \\- simulate the Kubernetes scheduler\n"
                      ".SH SYNOPSIS\n.B schedsim\n.I COMMAND\n.RI [ ARGUMENT ]...\n"
                      ".br\n.B schedsim\n.RI [ COMMAND ]\n.B \\-\\-help\n"
                      ".br\n.B schedsim \\-\\-version\n"
                      ".SH DESCRIPTION\n"
                      "schedsim plays a scenario or a trace through a model of kube\\-scheduler,\n"
                      "stores the results in an SQLite database, and compares and explains them.\n"
                      ".SH COMMANDS\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        write_command(commands[i], &out);
    text_append(&out, manual_ending);
    print_text(&out, stdout);
    return true;
}

const struct command manual_command = {
    .name = "manual",
    .operands = "",
    .summary = "Print the man page",
    .examples = "  schedsim manual | man -l -\n",
    .run = print_manual,
};
