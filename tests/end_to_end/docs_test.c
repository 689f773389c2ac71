/*
 * Tries what the README, docs/ and the examples show, from the root of a copy of the examples.
 *
 * ```sh       Each command that starts with `schedsim`, `build/schedsim` or `cc` is run, in the
 *             page's order, and must succeed, or end with the comment `# exits with N`.
 *             An experiment plays two seeds.
 * ```output   Its lines, but for `...`, are among those that the last command printed, in order.
 * ```console  For commands that need files from elsewhere. Their flags must exist.
 * ```sql      Runs against a database of two audited runs.
 * ```yaml     If it starts with a scenario's key, it must meet the schema; if it also has a
 *             `kind`, `schedsim validate` must find no fault but a missing file.
 *
 * In an example's comments, an indented command is run, unless it follows the prompt `$`.
 */
#include <glob.h>
#include <string.h>

#include "sim/formats/document.h"
#include "tests/support/json_schema.h"
#include "tests/support/scratch.h"

#define FENCE "```"
#define PROMPT "$ "
#define EXPECTED_STATUS "# exits with "
#define SHELL_PRELUDE                                                                       \
    "program='" SCHEDSIM_PROGRAM "'; export PKG_CONFIG_PATH=${program%/*}\n"                \
    "schedsim() {\n"                                                                        \
    "    [[ $1 != experiment || $* == *--seeds* ]] || set -- \"$1\" --seeds 2 \"${@:2}\"\n" \
    "    \"$program\" \"$@\"\n"                                                             \
    "}\n"
#define PAGES SOURCE_DIR "/{README.md,docs/*.md}"
#define EXAMPLES SOURCE_DIR "/{scenarios,scenarios/experiments,scenarios/plugins}/*.yaml"

enum { DECIMAL = 10 };

static glob_t pages;
static glob_t examples;
static const char *last_output = "";

/* What follows `prefix`, or NULL if `text` does not start with it. */
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *without(const char *text, const char *prefix)
{
    return after(text, prefix) ? after(text, prefix) : text;
}

/* Moves the next line of `*rest` into `line`. Returns false at the end. */
static bool take_line(const char **rest, struct text *line)
{
    size_t length = strcspn(*rest, "\n");

    text_clear(line);
    if (!**rest)
        return false;
    text_append_bytes(line, *rest, length);
    *rest = without(*rest + length, "\n");
    return true;
}

static void run_command(const char *path, const char *command)
{
    const char *comment = strstr(command, EXPECTED_STATUS);
    long status = comment ? strtol(after(comment, EXPECTED_STATUS), NULL, DECIMAL) : 0;
    struct text script = {0};

    text_printf(&script, "%s%s", SHELL_PRELUDE, command);

    struct outcome outcome = outcome_of(shell_start(script.items));

    ck_assert_msg(outcome.status == status, "%s: `%s` exits with %d: %.1000s", path, command,
                  outcome.status, outcome.err);
    last_output = outcome.out;
    text_free(&script);
}

static void compare_output(const char *path, const char *shown)
{
    const char *rest = last_output;
    struct text wanted = {0};
    struct text line = {0};

    while (take_line(&shown, &wanted)) {
        bool found = strcmp(text_string(&wanted), "...") == 0;

        while (!found && take_line(&rest, &line))
            found = strcmp(text_string(&line), text_string(&wanted)) == 0;
        ck_assert_msg(found, "%s shows `%s`, but the output is:\n%.2000s", path,
                      text_string(&wanted), last_output);
    }
    text_free(&wanted);
    text_free(&line);
}

/* Looks at the words up to a pipe or a comment. */
static void check_flags(const char *path, const char *arguments)
{
    char *words = strndup(arguments, strcspn(arguments, "|&#"));
    char *rest;
    const char *help = SCHEDSIM_OK("help", strtok_r(words, " ", &rest));
    struct text listed = {0};

    for (const char *word; (word = strtok_r(NULL, " ", &rest));) {
        text_clear(&listed);
        text_printf(&listed, " %.*s ", (int)strcspn(word, "="), word);
        ck_assert_msg(!after(word, "--") || strstr(help, listed.items),
                      "%s: `schedsim %s` has no flag %s", path, arguments, word);
    }
    text_free(&listed);
    free(words);
}

static void try_command(const char *path, const char *written, bool runs)
{
    const char *command = without(without(written, PROMPT), "build/");
    const char *arguments = after(command, "schedsim ");

    if (runs && !after(written, PROMPT) && (arguments || after(command, "cc ")))
        run_command(path, command);
    else if (arguments)
        check_flags(path, arguments);
}

/* A line that ends with a backslash goes on in the next. */
static void try_commands(const char *path, const char *lines, bool runs)
{
    struct text line = {0};
    struct text command = {0};

    while (take_line(&lines, &line)) {
        bool goes_on = line.count && line.items[line.count - 1] == '\\';

        text_printf(&command, "%.*s", (int)line.count - goes_on, text_string(&line));
        if (goes_on)
            continue;
        try_command(path, text_string(&command) + strspn(text_string(&command), " "), runs);
        text_clear(&command);
    }
    text_free(&line);
    text_free(&command);
}

static void try_query(const char *sql)
{
    SCHEDSIM_OK("run", "scenarios/lost-wakeup.yaml", "--requeue", "events,hints", "--audit", "--db",
                "queries.db");
    sql_text("queries.db", sql);
}

static void try_yaml(const char *path, const char *yaml)
{
    struct arena arena = {0};
    struct error error = {0};
    struct validator validator = {load_document(&arena, SCHEMA_PATH)};
    const struct value *keys = value_at(validator.root, "definitions.scenario.properties");
    const struct value *documents = document_parse(&arena, "block", yaml, strlen(yaml), &error);

    ck_assert_msg(value_items(documents).count, "%s: %s in:\n%s", path, error.message, yaml);

    const struct value *document = documents->items;
    const char *version = value_text(value_get(document, "apiVersion"), "schedsim/");

    if (document->type == VALUE_MAP && value_get(keys, document->items[0].key) &&
        after(version, "schedsim/")) {
        ck_assert_msg(validator_accepts(&validator, document, &error), "%s: %s in:\n%s", path,
                      error.message, yaml);
        write_file("block.yaml", yaml);

        struct outcome outcome = SCHEDSIM("validate", "block.yaml");

        ck_assert_msg(!value_get(document, "kind") || outcome.status == 0 ||
                          strstr(outcome.err, "No such file"),
                      "%s: %s in:\n%s", path, outcome.err, yaml);
    }
    arena_free(&arena);
}

static void try_block(const char *path, const char *language, const char *block)
{
    if (strcmp(language, "sh") == 0)
        try_commands(path, block, true);
    else if (strcmp(language, "console") == 0)
        try_commands(path, block, false);
    else if (strcmp(language, "output") == 0)
        compare_output(path, block);
    else if (strcmp(language, "sql") == 0)
        try_query(block);
    else if (strcmp(language, "yaml") == 0)
        try_yaml(path, block);
}

static void copy_examples(void)
{
    output_of_success(
        outcome_of(shell_start("mkdir build && cd '" SOURCE_DIR "' && cp -R --parents "
                               "scenarios include tests/fixtures ~-")));
}

START_TEST(a_page_shows_what_works)
{
    const char *path = pages.gl_pathv[_i];
    const char *rest = read_file(path);
    struct text opening = {0};
    struct text line = {0};
    struct text block = {0};

    while (take_line(&rest, &opening)) {
        const char *fence = strstr(text_string(&opening), FENCE);

        if (!fence)
            continue;
        text_clear(&block);
        while (take_line(&rest, &line) && !strstr(text_string(&line), FENCE))
            text_printf(&block, "%s\n", text_string(&line));
        try_block(path, after(fence, FENCE), text_string(&block));
    }
    text_free(&opening);
    text_free(&line);
    text_free(&block);
}
END_TEST

START_TEST(an_example_runs_as_its_comment_says)
{
    const char *path = examples.gl_pathv[_i];
    const char *rest = read_file(path);
    struct text line = {0};
    struct text commands = {0};

    while (take_line(&rest, &line)) {
        if (after(text_string(&line), "#  "))
            text_printf(&commands, "%s\n", after(line.items, "#"));
    }
    try_commands(path, text_string(&commands), true);
    text_free(&line);
    text_free(&commands);
}
END_TEST

void add_tests(TCase *tests)
{
    /* With no match at all, the pattern stands as a path, which then fails to open. */
    glob(PAGES, GLOB_BRACE | GLOB_NOCHECK, NULL, &pages);
    glob(EXAMPLES, GLOB_BRACE | GLOB_NOCHECK, NULL, &examples);
    use_scratch_directory(tests);
    tcase_add_checked_fixture(tests, copy_examples, NULL);
    tcase_add_loop_test(tests, a_page_shows_what_works, 0, (int)pages.gl_pathc);
    tcase_add_loop_test(tests, an_example_runs_as_its_comment_says, 0, (int)examples.gl_pathc);
}
