#include "sim/cli/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "sim/values/value.h"

static bool is_spelled(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

const struct flag *command_flag(const struct command *command, size_t index)
{
    for (size_t list = 0; list < MOST_FLAG_LISTS; list++) {
        for (const struct flag *flag = command->flags[list]; flag && flag->name; flag++) {
            if (index-- == 0)
                return flag;
        }
    }
    return NULL;
}

static const struct flag *find_flag(const struct command *command, const char *word, size_t length)
{
    const struct flag *flag;

    for (size_t i = 0; (flag = command_flag(command, i)); i++) {
        if (is_spelled(flag->name, word, length) || is_spelled(flag->alias, word, length))
            return flag;
    }
    return NULL;
}

static bool refuse_unknown_flag(const struct command *command, const char *word,
                                struct error *error)
{
    struct words names = {0};
    const struct flag *flag;

    for (size_t i = 0; (flag = command_flag(command, i)); i++)
        vector_push(&names, flag->name);
    vector_push(&names, NULL);

    const char *nearest = names_nearest(names.items, word);

    vector_free(&names);
    if (nearest)
        return error_at(error, (struct origin){word}, "unknown flag; did you mean %s?", nearest);
    return error_at(error, (struct origin){word}, "unknown flag; see `schedsim %s --help`",
                    command->name);
}

/* Reads the flag at `*next`, with its value, and steps past them. */
static bool parse_flag(const struct command *command, char *const **next, char *const *end,
                       struct arguments *arguments, struct error *error)
{
    const char *word = *(*next)++;
    size_t length = strcspn(word, "=");
    const struct flag *flag = find_flag(command, word, length);
    const char *value = word[length] ? &word[length + 1] : NULL;

    if (!flag)
        return refuse_unknown_flag(command, word, error);

    struct origin origin = {flag->name};

    if (value && !flag->value)
        return error_at(error, origin, "takes no value");
    if (!value && flag->value) {
        if (*next == end || strncmp(**next, "--", 2) == 0)
            return error_at(error, origin, "needs a value: %s %s", flag->name, flag->value);
        value = *(*next)++;
    }
    if (!flag->repeats && arguments_have(arguments, flag->name))
        return error_at(error, origin, "is given twice");
    vector_push(&arguments->flags, (struct given_flag){flag, value ? value : ""});
    return true;
}

static bool check_operands(const struct command *command, const struct words *operands,
                           struct error *error)
{
    int count = (int)operands->count;

    if (count < command->least_operands)
        return error_at(error, (struct origin){0},
                        "usage: schedsim %s %s; see `schedsim %s --help`", command->name,
                        command->operands, command->name);
    if (command->most_operands != ANY_NUMBER && count > command->most_operands)
        return error_at(error, (struct origin){operands->items[command->most_operands]},
                        "one argument too many; usage: schedsim %s %s", command->name,
                        command->operands);
    return true;
}

bool arguments_parse(const struct command *command, int count, char *const *words,
                     struct arguments *arguments, struct error *error)
{
    char *const *end = words + count;
    bool only_operands = false;

    *arguments = (struct arguments){0};
    text_printf(&arguments->command_line, "schedsim %s", command->name);
    for (char *const *word = words; word < end; word++) {
        text_append(&arguments->command_line, " ");
        text_append_shell_word(&arguments->command_line, *word);
    }
    while (words < end) {
        if (only_operands || (*words)[0] != '-' || (*words)[1] == '\0') {
            vector_push(&arguments->operands, *words++);
        } else if (strcmp(*words, "--") == 0) {
            only_operands = true;
            words++;
        } else if (!parse_flag(command, &words, end, arguments, error)) {
            return false;
        }
    }
    return check_operands(command, &arguments->operands, error);
}

void arguments_free(struct arguments *arguments)
{
    vector_free(&arguments->operands);
    vector_free(&arguments->flags);
    text_free(&arguments->command_line);
}

const char *arguments_value(const struct arguments *arguments, const char *flag,
                            const char *fallback)
{
    FOR_EACH (given, arguments->flags) {
        if (strcmp(given->flag->name, flag) == 0)
            return given->value;
    }
    return fallback;
}

bool arguments_have(const struct arguments *arguments, const char *flag)
{
    return arguments_value(arguments, flag, NULL) != NULL;
}

void arguments_values(const struct arguments *arguments, const char *flag, struct words *values)
{
    FOR_EACH (given, arguments->flags) {
        if (strcmp(given->flag->name, flag) == 0)
            vector_push(values, given->value);
    }
}

bool read_integer_word(const char *place, const char *word, int64_t least, int64_t most,
                       int64_t *out, struct error *error)
{
    char *end;

    errno = 0;

    int64_t value = strtoll(word, &end, 10);

    if (errno || end == word || *end || isspace((unsigned char)*word) || value < least ||
        value > most)
        return error_at(error, (struct origin){place},
                        "expected a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                        least, most, word);
    *out = value;
    return true;
}

bool arguments_integer(const struct arguments *arguments, const char *flag, int64_t least,
                       int64_t most, int64_t *out, struct error *error)
{
    const char *word = arguments_value(arguments, flag, NULL);

    return !word || read_integer_word(flag, word, least, most, out, error);
}
