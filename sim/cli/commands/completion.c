/* Completion scripts for the shells, written from the table of commands. */
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/cli/output.h"

extern const char completion_bash[];

static const struct flag help_flag = {"--help", NULL, "describe the command"};

static bool takes(const struct flag *flag, const char *value)
{
    return flag->value && strcmp(flag->value, value) == 0;
}

static bool takes_a_list(const struct flag *flag)
{
    return flag->value && strchr(flag->value, ',');
}

static const char *command_choice(size_t index)
{
    return index < COMMAND_COUNT ? commands[index]->name : NULL;
}

/* Choices are plain words, which need no quotes. */
static void append_choices(struct text *out, choice_fn *choice)
{
    for (size_t i = 0; choice && choice(i); i++)
        text_printf(out, "%s%s", i ? " " : "", choice(i));
}

static void append_escaped(struct text *out, const char *words, const char *special)
{
    for (; *words; words++)
        text_printf(out, "%s%c", strchr(special, *words) ? "\\" : "", *words);
}

static void write_bash_value(const struct command *command, const struct flag *flag,
                             struct text *out)
{
    text_printf(out, "    '%s %s'", command->name, flag->name);
    if (flag->alias)
        text_printf(out, " | '%s %s'", command->name, flag->alias);
    text_printf(out, ") echo %s", takes(flag, "FILE") || takes(flag, "DIR") ? flag->value : "");
    append_choices(out, flag->choice);
    text_append(out, " ;;\n");
}

static void write_bash_command(const struct command *command, struct text *out)
{
    const struct flag *flag;

    text_printf(out, "    %s) echo %s", command->name,
                command->most_operands && !command->choice ? "FILE" : "");
    append_choices(out, command->choice);
    text_printf(out, " ;;\n    '%s -') echo %s", command->name, help_flag.name);
    for (size_t i = 0; (flag = command_flag(command, i)); i++)
        text_printf(out, " %s", flag->name);
    text_append(out, " ;;\n");
    for (size_t i = 0; (flag = command_flag(command, i)); i++) {
        if (flag->value)
            write_bash_value(command, flag, out);
    }
}

static void write_bash(struct text *out)
{
    text_append(out, "_schedsim_choices() {\n    case $1 in\n"
                     "    'help -') echo --help --version ;;\n    help) echo ");
    append_choices(out, command_choice);
    text_append(out, " ;;\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        write_bash_command(commands[i], out);
    text_printf(out, "    *) return 1 ;;\n    esac\n}\n\n%s", completion_bash);
}

static void write_zsh_value(const struct flag *flag, struct text *spec)
{
    text_printf(spec, ":%s:", flag->value);
    if (flag->choice) {
        text_append(spec, takes_a_list(flag) ? "_values -s , value " : "(");
        append_choices(spec, flag->choice);
        text_append(spec, takes_a_list(flag) ? "" : ")");
    } else {
        text_append(spec, takes(flag, "FILE") ? "_files" : takes(flag, "DIR") ? "_files -/" : " ");
    }
}

/* One argument of zsh's _arguments, for the flag under the spelling `name`. */
static void write_zsh_flag(const struct flag *flag, const char *name, struct text *out)
{
    struct text spec = {0};

    text_printf(&spec, "%s%s%s[", flag->repeats ? "*" : "", name,
                flag->value && name == flag->name ? "=" : "");
    append_escaped(&spec, flag->help, "\\[]");
    text_append(&spec, "]");
    if (flag->value)
        write_zsh_value(flag, &spec);
    text_append(out, " \\\n        ");
    text_append_shell_word(out, spec.items);
    text_free(&spec);
}

static void write_zsh_command(const struct command *command, struct text *out)
{
    const struct flag *flag;

    text_printf(out, "%s)\n    _arguments", command->name);
    write_zsh_flag(&help_flag, help_flag.name, out);
    for (size_t i = 0; (flag = command_flag(command, i)); i++) {
        write_zsh_flag(flag, flag->name, out);
        if (flag->alias)
            write_zsh_flag(flag, flag->alias, out);
    }
    if (command->choice) {
        text_printf(out, " ':%s:(", command->operands);
        append_choices(out, command->choice);
        text_append(out, ")'");
    } else if (command->most_operands) {
        text_printf(out, " '%s:file:_files'", command->most_operands == 1 ? "" : "*");
    }
    text_append(out, "\n    ;;\n");
}

static void write_zsh(struct text *out)
{
    text_append(out, "#compdef schedsim\n\nlocal -a summaries=(\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        text_printf(out, "    %s:", commands[i]->name);
        text_append_shell_word(out, commands[i]->summary);
        text_append(out, "\n");
    }
    text_append(out, ")\n\nif ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
                     "    _describe command summaries\n    return\nfi\n"
                     "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        write_zsh_command(commands[i], out);
    text_append(out, "esac\n");
}

static void start_fish_line(const struct command *command, struct text *out)
{
    text_printf(out, "complete -c schedsim -n '__fish_seen_subcommand_from %s'", command->name);
}

static void end_fish_line(const char *description, struct text *out)
{
    text_append(out, " -d '");
    append_escaped(out, description, "\\'");
    text_append(out, "'\n");
}

static void write_fish_flag(const struct command *command, const struct flag *flag,
                            struct text *out)
{
    start_fish_line(command, out);
    text_printf(out, " -l %s", flag->name + strlen("--"));
    if (flag->alias)
        text_printf(out, " -s %s", flag->alias + strlen("-"));
    if (flag->value)
        text_append(out, takes(flag, "FILE") || takes(flag, "DIR") ? " -r -F" : " -x");
    if (flag->choice) {
        text_append(out, " -a '");
        append_choices(out, flag->choice);
        text_append(out, "'");
    }
    end_fish_line(flag->help, out);
}

static void write_fish_command(const struct command *command, struct text *out)
{
    const struct flag *flag;

    text_printf(out, "\ncomplete -c schedsim -n __fish_use_subcommand -f -a %s", command->name);
    end_fish_line(command->summary, out);
    if (command->choice || !command->most_operands) {
        start_fish_line(command, out);
        text_append(out, " -f -a '");
        append_choices(out, command->choice);
        text_append(out, "'\n");
    }
    write_fish_flag(command, &help_flag, out);
    for (size_t i = 0; (flag = command_flag(command, i)); i++)
        write_fish_flag(command, flag, out);
}

static void write_fish(struct text *out)
{
    text_append(out, "complete -c schedsim -n __fish_use_subcommand -l help -l version\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        write_fish_command(commands[i], out);
}

static const struct shell {
    const char *name;
    void (*write)(struct text *out);
} shells[] = {{"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};

static const char *shell_choice(size_t index)
{
    return index < COUNT_OF(shells) ? shells[index].name : NULL;
}

static bool print_completion(const struct arguments *arguments, struct error *error)
{
    const char *name = arguments->operands.items[0];
    struct text out = {0};

    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        if (strcmp(shells[i].name, name) == 0) {
            shells[i].write(&out);
            print_text(&out, stdout);
            return true;
        }
    }
    return error_at(error, (struct origin){name}, "unknown shell; give bash, zsh or fish");
}

const struct command completion_command = {
    .name = "completion",
    .operands = "SHELL",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print the completion script for bash, zsh or fish",
    .details = "An installed schedsim has these already.\n",
    .examples = "  source <(schedsim completion bash)\n"
                "  schedsim completion zsh > \"$fpath[1]/_schedsim\"\n"
                "  schedsim completion fish | source\n",
    .run = print_completion,
    .choice = shell_choice,
};
