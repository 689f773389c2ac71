#include "sim/hunt/hunt.h"

#include <inttypes.h>
#include <unistd.h>

#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/output_file.h"
#include "sim/cli/playing/policies.h"
#include "sim/extensions/libraries.h"
#include "sim/hunt/telling.h"

#define DEFAULT_FOLDER "findings"

enum { DEFAULT_CASES = 200000, MOST_CASES = 1000000000, HINTS_RANKED = 5, PERCENT = 100 };

/* The hunt under one release and policy. */
struct variant {
    const char *name;
    struct hunt hunt;
    size_t first_number; /* of its findings' files */
};

struct hunts {
    VECTOR_OF(struct variant);
    struct hunt_request request;
    const char *folder;
    size_t finding_count;
    struct arena arena;
};

static const char *path_of(struct hunts *hunts, size_t number)
{
    struct text path = {0};

    text_printf(&path, "%s/%03zu.yaml", hunts->folder, number);

    const char *copy = arena_copy_string(&hunts->arena, path.items, path.count);

    text_free(&path);
    return copy;
}

static bool hunt_variant(const struct planned_run *run, struct hunts *hunts, struct error *error)
{
    const struct value *settings = run->scenario->root;

    if (run->requeue != run->scenario->requeue)
        settings = value_with_path(
            &hunts->arena, settings, NAMES("scheduler", "requeue"),
            value_of_text(&hunts->arena, requeue_policy_name(run->requeue), settings));
    hunts->request.settings = settings;
    hunts->request.seed = run->seed;
    vector_push(hunts, (struct variant){run->variant, .first_number = hunts->finding_count + 1});

    struct hunt *hunt = &hunts->items[hunts->count - 1].hunt;
    bool done = hunt_run(&hunts->request, hunt, error);

    hunts->finding_count += hunt->findings.count;
    return done;
}

/* Before the hunt, so that a file in the way costs no time. */
static bool check_folder(struct hunts *hunts, struct error *error)
{
    size_t number = 1;

    while (output_file_check(path_of(hunts, number), FINDING_SIGNATURE, error) &&
           access(path_of(hunts, number), F_OK) == 0)
        number++;
    return !error_is_set(error);
}

static bool write_scenarios(struct hunts *hunts, struct error *error)
{
    size_t number = 1;

    if (hunts->finding_count && !output_folder_make(hunts->folder, error))
        return false;
    FOR_EACH (variant, *hunts) {
        FOR_EACH (finding, variant->hunt.findings) {
            const char *path = path_of(hunts, number++);
            struct text file = {0};

            finding_write_file(*finding, &file);
            if (!error_is_set(error) && output_file_check(path, FINDING_SIGNATURE, error))
                output_file_write(path, &file, error);
            text_free(&file);
        }
    }
    /* An earlier hunt's would pass for this one's. */
    while (output_file_check(path_of(hunts, number), FINDING_SIGNATURE, &(struct error){0}) &&
           unlink(path_of(hunts, number)) == 0)
        number++;
    return !error_is_set(error);
}

static void write_finding_json(struct json_writer *json, const struct specimen *finding)
{
    const struct symptom *symptom = &finding->symptom;
    struct text text = {0};

    json_string(json, "problem", problem_name(symptom->problem));
    json_string(json, "plugin", symptom->plugin);
    json_string(json, "event", symptom->event);
    json_bool(json, "known", symptom->known);
    json_string(json, "dropped_by", *symptom->dropped_by ? symptom->dropped_by : NULL);
    text_printf(&text, "%s/%s", symptom->namespace, symptom->name);
    json_string(json, "pod", text_string(&text));
    text_clear(&text);
    finding_write_story(finding, "", &text);
    json_string(json, "text", text_string(&text));
    text_free(&text);
}

static void write_counts_json(struct json_writer *json, const struct variant *variant,
                              const struct hint_count_list *counts)
{
    FOR_EACH (count, *counts) {
        json_open_object(json, NULL);
        json_string(json, "variant", variant->name);
        json_string(json, "plugin", count->plugin);
        json_string(json, "event", *count->event ? count->event : NULL);
        if (count->woken) {
            json_integer(json, "woken", count->woken);
            json_integer(json, "in_vain", count->in_vain);
        }
        json_close_object(json);
    }
}

static void write_json(struct hunts *hunts, struct text *out)
{
    struct json_writer json = json_begin(out, JSON_INDENTED);
    size_t number = 1;

    json_open_object(&json, NULL);
    json_integer(&json, "cases", hunts->request.cases * (int64_t)hunts->count);
    json_open_array(&json, "findings");
    FOR_EACH (variant, *hunts) {
        FOR_EACH (finding, variant->hunt.findings) {
            json_open_object(&json, NULL);
            write_finding_json(&json, *finding);
            json_string(&json, "variant", variant->name);
            json_string(&json, "scenario", path_of(hunts, number++));
            json_close_object(&json);
        }
    }
    json_close_array(&json);
    json_open_array(&json, "woken_in_vain");
    FOR_EACH (variant, *hunts)
        write_counts_json(&json, variant, &variant->hunt.in_vain);
    json_close_array(&json);
    json_open_array(&json, "never_reached");
    FOR_EACH (variant, *hunts)
        write_counts_json(&json, variant, &variant->hunt.unreached);
    json_close_array(&json);
    json_close_object(&json);
    json_end(&json);
}

static void write_findings(struct hunts *hunts, const struct variant *variant, struct text *out)
{
    const struct specimen_list *findings = &variant->hunt.findings;
    size_t known = 0;

    FOR_EACH (finding, *findings)
        known += (*finding)->symptom.known;
    text_printf(out, "Under %s, %" PRId64 " cases show ", variant->name, hunts->request.cases);
    if (!findings->count)
        text_append(out, library_at(0) ? "no fault of the loaded plugins.\n" : "no fault.\n");
    else if (library_at(0))
        text_printf(out, "%zu %s of the loaded plugins.\n", findings->count,
                    findings->count == 1 ? "fault" : "faults");
    else
        text_printf(out, "%zu new and %zu known faults.\n", findings->count - known, known);
    for (size_t i = 0; i < findings->count; i++) {
        text_append(out, "\n");
        text_append_printable(out, path_of(hunts, variant->first_number + i));
        text_append(out, findings->items[i]->symptom.known ? "  known  " : "  NEW  ");
        finding_write_title(findings->items[i], out);
        text_append(out, "\n");
        finding_write_story(findings->items[i], "  ", out);
    }
}

static void write_ranking(const struct hint_count_list *in_vain, struct text *out)
{
    struct table table = {.left_aligned = 3};

    text_append(out, in_vain->count ? "\nThe hints that most often woke a pod in vain:\n" : "");
    for (size_t i = 0; i < MIN(in_vain->count, HINTS_RANKED); i++) {
        const struct hint_count *count = &in_vain->items[i];

        text_printf(table_cell(&table), "  %s", count->plugin);
        table_add(&table, count->event);
        text_printf(table_cell(&table), "%" PRId64 " of", count->in_vain);
        text_printf(table_cell(&table), "%" PRId64 " times", count->woken);
        text_printf(table_cell(&table), "%" PRId64 "%%", count->in_vain * PERCENT / count->woken);
        table_end_row(&table);
    }
    table_finish(&table, out);
}

static void write_unreached(const struct hunt *hunt, struct text *out)
{
    const char *plugin = "";

    text_append(out, hunt->unreached.count ? "\nNever reached, and so not tested:"
                                           : "\nEvery plugin and registered event was reached.");
    FOR_EACH (count, hunt->unreached) {
        if (strcmp(count->plugin, plugin) == 0) {
            text_append(out, ", ");
        } else {
            text_append(out, "\n  ");
            text_append_printable(out, plugin = count->plugin);
            text_append(out, ": ");
        }
        text_append_printable(out, *count->event ? count->event : "it held no pod back");
    }
    text_append(out, "\n");
    if (hunt->refused_cases) {
        text_printf(out, "%" PRId64 " cases could not be played, the first for this: ",
                    hunt->refused_cases);
        text_append_printable(out, hunt->first_refusal.message);
        text_append(out, "\n");
    }
}

static void write_text(struct hunts *hunts, struct text *out)
{
    FOR_EACH (variant, *hunts) {
        text_append(out, variant == hunts->items ? "" : "\n");
        write_findings(hunts, variant, out);
        write_ranking(&variant->hunt.in_vain, out);
        write_unreached(&variant->hunt, out);
    }
    if (!hunts->finding_count)
        return;
    text_append(out, "\nTo see one again: schedsim run --audit ");
    for (size_t i = 0; library_at(i); i++) {
        text_append(out, "--plugin ");
        text_append_shell_word(out, library_at(i)->path);
        text_append(out, " ");
    }
    text_append_shell_word(out, path_of(hunts, 1));
    text_append(out, "\n");
}

static bool hunt_and_tell(const struct arguments *arguments, const struct plan *plan,
                          struct hunts *hunts, struct error *error)
{
    struct text out = {0};

    if (!arguments_integer(arguments, "--cases", 1, MOST_CASES, &hunts->request.cases, error) ||
        !arguments_integer(arguments, "--jobs", 1, MOST_THREADS, &hunts->request.threads, error) ||
        !check_folder(hunts, error))
        return false;
    FOR_EACH (run, *plan) {
        if (!hunt_variant(run, hunts, error))
            return false;
    }
    if (!write_scenarios(hunts, error))
        return false;
    (arguments_have(arguments, "--json") ? write_json : write_text)(hunts, &out);
    print_text(&out, stdout);
    if (hunts->finding_count)
        error->status = EXIT_FINDING;
    return true;
}

static struct scenario *load_settings(const char *const *paths, size_t path_count,
                                      const char *const *overrides, size_t override_count,
                                      struct error *error)
{
    (void)paths, (void)path_count;
    return scenario_load(NULL, overrides, override_count, error);
}

static bool hunt(const struct arguments *arguments, struct error *error)
{
    struct hunts hunts = {.request = {.cases = DEFAULT_CASES, .threads = available_cores()},
                          .folder = arguments_value(arguments, "--out", DEFAULT_FOLDER)};
    struct scenario *scenario =
        load_with_flags(arguments, load_settings, (struct words){0}, NULL, error);
    struct plan plan = {0};
    bool done = scenario && plan_policies(arguments, scenario, &plan, error) &&
                hunt_and_tell(arguments, &plan, &hunts, error);

    FOR_EACH (variant, hunts)
        hunt_free(&variant->hunt);
    vector_free(&hunts);
    arena_free(&hunts.arena);
    plan_free(&plan);
    scenario_free(scenario);
    return done;
}

const struct command hunt_command = {
    .name = "hunt",
    .operands = "",
    .summary = "Search small random clusters for faulty queueing hints",
    .details =
        "It finds missed wake-ups, endless retries and preemption loops, and writes the smallest\n"
        "scenario for each cause. With --plugin, only that plugin's faults count. --set takes the\n"
        "keys under `scheduler` and `model`. The exit status is 3 if there is a finding.\n",
    .examples = "  schedsim hunt --plugin ./mine.so\n"
                "  schedsim hunt --release 1.33 --cases 1000000 --out findings-1.33\n",
    .flags = {FLAGS(
                  {"--cases", "N", "how many cases to play (default 200000)"},
                  {"--out", "DIR", "where the findings' scenarios go (default " DEFAULT_FOLDER ")"},
                  {"--jobs", "N", "how many threads to use (default: one for each core)"},
                  {"--json", NULL, "print JSON"}),
              scenario_flags},
    .run = hunt,
};
