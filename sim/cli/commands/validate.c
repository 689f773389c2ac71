#include <string.h>
#include <sys/stat.h>

#include "results/text/json_writer.h"
#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/playing/experiment_plan.h"
#include "sim/cli/playing/policies.h"
#include "sim/formats/document.h"

/* Any file but an experiment is checked as a scenario: its own, or one that only names it. */
struct file_type {
    const char *title;
    const char *key; /* under which a scenario names it, or NULL */
    bool in_list;
};

static const struct file_type scenario_type = {"scenario"};
static const struct file_type experiment_type = {"experiment"};
static const struct file_type config_type = {"scheduler configuration", "scheduler.config"};
static const struct file_type manifests_type = {"manifests", "objects", true};
static const struct file_type trace_type = {"trace", "trace.files", true};

static const struct file_type *type_of_document(const struct value *document)
{
    const char *kind = value_text(value_get(document, "kind"), "");
    const char *version = value_text(value_get(document, "apiVersion"), "");

    if (strcmp(kind, "Experiment") == 0 || (!*kind && value_get(document, "variants")))
        return &experiment_type;
    if (strcmp(kind, "KubeSchedulerConfiguration") == 0)
        return &config_type;
    if (value_get(document, "object") || value_get(document, "resource") ||
        value_get(document, "auditID") || strstr(version, "audit.k8s.io/") ||
        value_get(value_items(document).items, "workloadTemplate"))
        return &trace_type;
    if (!*kind || strcmp(kind, "Scenario") == 0 || strstr(version, "schedsim") == version)
        return &scenario_type;
    return &manifests_type;
}

/* A pipe can be read only once, so it is taken for a scenario unseen. */
static const struct file_type *type_of_file(const char *path)
{
    const char *extension = strrchr(path, '.') ? strrchr(path, '.') : "";
    struct stat status;

    if (stat(path, &status) != 0 || (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
        return &scenario_type;
    if (S_ISDIR(status.st_mode) ||
        names_include(NAMES(".csv", ".tsv", ".swf", ".jsonl", ".log", ".gz", ".tgz", ".bz2", ".xz",
                            ".zst", ".zip", ".tar"),
                      extension))
        return &trace_type;

    struct arena arena = {0};
    struct error ignored = {0}; /* the scenario's reader finds it again */
    const struct value *documents = document_load(&arena, path, (struct origin){0}, NULL, &ignored);
    const struct file_type *type = type_of_document(value_items(documents).items);

    arena_free(&arena);
    return type;
}

static struct scenario *load_as(const struct arguments *arguments, const char *path,
                                const struct file_type *type, struct error *error)
{
    struct text setting = {0};

    if (!type->key)
        return load_with_flags(arguments, path, NULL, error);
    text_printf(&setting, "%s=%s", type->key, type->in_list ? "[" : "");
    text_append_json(&setting, path);
    text_append(&setting, type->in_list ? "]" : "");

    struct words first = {(const char *[]){setting.items}, 1};
    struct scenario *scenario = load_with_flags(arguments, NULL, &first, error);

    text_free(&setting);
    return scenario;
}

static bool validate_scenario(const struct arguments *arguments, const char *path,
                              const struct file_type *type, struct notes *notes,
                              struct error *error)
{
    struct scenario *scenario = load_as(arguments, path, type, error);
    struct plan plan = {0};
    bool valid = scenario && plan_policies(arguments, scenario, &plan, error);

    /* A gate or a field may be valid in one release, and not in the next. */
    for (size_t i = 0; valid && i < plan.count; i++) {
        if (i == 0 || plan.items[i].scenario != plan.items[i - 1].scenario)
            valid = check_run(&plan.items[i], true, notes, error);
    }
    plan_free(&plan);
    scenario_free(scenario);
    return valid;
}

static bool validate_experiment(const struct arguments *arguments, const char *path,
                                struct notes *notes, struct error *error)
{
    struct experiment_plan plan;
    bool valid = experiment_plan_load(&plan, arguments, path, error) &&
                 experiment_plan_check(&plan, true, notes, error);

    experiment_plan_free(&plan);
    return valid;
}

static bool validate(const struct arguments *arguments, struct error *error)
{
    FOR_EACH (path, arguments->operands) {
        const struct file_type *type = type_of_file(*path);
        struct notes notes = {0};
        struct error fault = {0};
        struct text line = {0};

        if (type == &experiment_type ? validate_experiment(arguments, *path, &notes, &fault)
                                     : validate_scenario(arguments, *path, type, &notes, &fault)) {
            text_append_printable(&line, *path);
            text_printf(&line, ": ok (%s)\n", type->title);
            print_text(&line, stdout);
            print_notes(&notes);
        } else {
            add_error(error, &fault);
        }
        notes_free(&notes);
    }
    return !error_is_set(error);
}

const struct command validate_command = {
    .name = "validate",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Read and check files, and run nothing",
    .details = "A file is a scenario, an experiment, manifests, a KubeSchedulerConfiguration or a\n"
               "trace. Each is checked on its own; put a trace of several files in one folder.\n",
    .examples = "  schedsim validate scenario.yaml experiment.yaml cluster.yaml\n",
    .flags = {scenario_flags},
    .run = validate,
};
