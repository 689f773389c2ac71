#include "sim/hunt/export.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/output_file.h"
#include "sim/cli/playing/policies.h"
#include "sim/extensions/libraries.h"
#include "sim/formats/yaml_writer.h"

#define DEFAULT_FOLDER "export"
#define SCRIPT "run.sh"

extern const char export_script_start[];

static void write_line(const char *const *words, struct text *script)
{
    for (const char *const *word = words; *word; word++) {
        text_append(script, word == words ? "" : " ");
        text_append_shell_word(script, *word);
    }
    text_append(script, "\n");
}

static void write_script(const struct exported *exported, struct text *script)
{
    text_append(script, export_script_start);
    FOR_EACH (command, exported->commands)
        write_line(*command, script);
    text_append(script, "\necho\nkubectl get pods --all-namespaces --output=wide\necho\necho "
                        "'schedsim expects:'\n");
    FOR_EACH (expected, exported->expected) {
        struct text line = {0};

        text_append_printable(&line, *expected);
        write_line(NAMES("printf", "  %s\\n", text_string(&line)), script);
        text_free(&line);
    }
}

static bool check_empty(const char *folder, struct error *error)
{
    DIR *listing = opendir(folder);
    const struct dirent *entry;

    if (!listing)
        return errno == ENOENT || error_at(error, (struct origin){folder}, "%s", strerror(errno));
    while ((entry = readdir(listing)) && names_include(NAMES(".", ".."), entry->d_name))
        continue;
    closedir(listing);
    return !entry ||
           error_at(error, (struct origin){folder}, "is not empty: name a new folder with --out");
}

/* Frees the content. */
static bool write_file(const char *folder, const char *name, struct text *content,
                       struct error *error)
{
    struct text path = {0};
    struct stat status;

    text_printf(&path, "%s/%s", folder, name);

    bool written = output_file_write(path.items, content, error);

    if (written && strcmp(name, SCRIPT) == 0 && stat(path.items, &status) == 0)
        chmod(path.items, status.st_mode | S_IXUSR);
    text_free(&path);
    text_free(content);
    return written;
}

static bool write_files(const struct exported *exported, const char *folder, struct error *error)
{
    struct text content = {0};

    if (!check_empty(folder, error) || !output_folder_make(folder, error))
        return false;
    FOR_EACH (file, exported->files) {
        value_write_yaml(file->content, DEEPEST_NESTING, &content);
        if (!write_file(folder, file->name, &content, error))
            return false;
    }
    write_script(exported, &content);
    return write_file(folder, SCRIPT, &content, error);
}

static void print_next_steps(const struct scenario *scenario, const struct exported *exported,
                             const char *folder)
{
    const char *release = release_name(scenario->release);
    const struct value *gates = value_at(scenario->root, "scheduler.featureGates");
    struct text out = {0};

    text_append(&out, "Wrote ");
    text_append_printable(&out, folder);
    text_printf(&out,
                "/" SCRIPT " and %zu files. Run it on an empty test cluster, with a scheduler ",
                exported->files.count);
    if (release)
        text_printf(&out, "of %s.\n", release);
    else
        text_printf(&out, "whose queue is `%s`.\n", requeue_policy_name(scenario->requeue));
    if (exported->has_config)
        text_append(&out, "Start that scheduler with --config=" EXPORTED_CONFIG ".\n");
    FOR_EACH (gate, value_items(gates))
        text_printf(&out, "Give it --feature-gates=%s=%s.\n", gate->key, value_text(gate, "true"));
    if (library_at(0))
        text_append(&out, "It needs your plugin, and the cluster a CRD for each custom kind.\n");
    print_text(&out, stdout);
}

static bool export_files(const struct arguments *arguments, struct error *error)
{
    const char *folder = arguments_value(arguments, "--out", DEFAULT_FOLDER);
    struct scenario *scenario = load_cluster(arguments, error);
    struct exported exported = {0};
    struct notes notes = {0};
    bool done = scenario && export_scenario(scenario, &exported, &notes, error) &&
                write_files(&exported, folder, error);

    if (done)
        print_next_steps(scenario, &exported, folder);
    print_notes(&notes);
    notes_free(&notes);
    export_free(&exported);
    scenario_free(scenario);
    return done;
}

const struct command export_command = {
    .name = "export",
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write a small scenario as manifests and a kubectl script",
    .details =
        "The script plays the objects and events on a test cluster, and then prints its pods\n"
        "beside what schedsim expects. Nothing is sent to a cluster until you run it.\n",
    .examples = "  schedsim export findings/001.yaml --out case\n",
    .flags = {FLAGS(
        {"--out", "DIR", "a new or empty folder (default " DEFAULT_FOLDER ")", .alias = "-o"},
        {"--set", "KEY=VALUE", "change the scenario at a dotted path", .repeats = true},
        PLUGIN_FLAG)},
    .run = export_files,
};
