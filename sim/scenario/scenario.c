#include "sim/scenario/scenario.h"

#include <string.h>

#include "core/base/clock.h"
#include "sim/extensions/libraries.h"
#include "sim/formats/document.h"
#include "sim/formats/path.h"
#include "sim/generators/generators.h"
#include "sim/manifests/dumps/embedded_config.h"
#include "sim/manifests/manifest.h"
#include "sim/scenario/files.h"
#include "sim/scenario/instance_types.h"
#include "sim/scenario/override.h"
#include "sim/scenario/release.h"
#include "sim/traces/trace.h"

#define SCENARIO_KEYS                                                                          \
    NAMES("apiVersion", "kind", "name", "description", "seed", "until", "scheduler", "model",  \
          "objects", "events", "generate", "trace", "nodePools", "loads", "whatIf", "results", \
          "instanceTypes", "karpenter", "kueue")
#define CONFIG_PATH "scheduler.config"

static const char *copy_string(struct scenario *scenario, const char *string)
{
    return string ? arena_copy_string(&scenario->arena, string, strlen(string)) : NULL;
}

static struct scenario *scenario_new(const char *path)
{
    struct scenario *scenario = NEW(struct scenario);

    scenario->files = NEW(struct scenario_files);
    scenario->path = copy_string(scenario, path);
    scenario->seed = 1;
    scenario->until_ns = NEVER;
    return scenario;
}

/* Puts the file or ConfigMap of scheduler.config in its place, where overrides can reach into it.
 */
static bool inline_config(struct scenario *scenario, struct error *error)
{
    const struct value *path = value_at(scenario->root, CONFIG_PATH);
    const struct value *section = value_get(scenario->root, "scheduler");

    if (!value_is_scalar(path) && !value_get(path, "data"))
        return true;

    const struct value *written =
        value_is_scalar(path) ? scenario_read_file(scenario, path, error) : path;
    const struct value *config =
        written ? find_scheduler_config(&scenario->arena, written, error) : NULL;

    if (!config)
        return false;
    section = value_with(&scenario->arena, section, "config", config);
    scenario->root = value_with(&scenario->arena, scenario->root, "scheduler", section);
    return true;
}

static bool apply_overrides(struct scenario *scenario, const char *const *overrides, size_t count,
                            struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        bool is_within_config = strncmp(overrides[i], CONFIG_PATH, strlen(CONFIG_PATH)) == 0 &&
                                overrides[i][strlen(CONFIG_PATH)] != '=';

        if (is_within_config && !inline_config(scenario, error))
            return false;
        scenario->root = override_apply(&scenario->arena, scenario->root, overrides[i], error);
        if (!scenario->root)
            return false;
        vector_push(&scenario->overrides, copy_string(scenario, overrides[i]));
    }
    return inline_config(scenario, error);
}

static bool read_header(struct scenario *scenario, struct error *error)
{
    const struct value *root = scenario->root;
    int64_t seed = (int64_t)scenario->seed;
    const char *description = NULL;
    int choice = 0;

    scenario->name = path_stem(&scenario->arena, scenario->path ? scenario->path : "scenario");
    if (!value_read_choice(value_get(root, "kind"), NAMES("Scenario"), &choice, error) ||
        !value_read_choice(value_get(root, "apiVersion"), NAMES("schedsim/v1"), &choice, error) ||
        !value_check_keys(root, SCENARIO_KEYS, error) ||
        !value_read_string(value_get(root, "name"), &scenario->name, error) ||
        !value_read_string(value_get(root, "description"), &description, error) ||
        !value_read_integer(value_get(root, "seed"), 0, INT64_MAX, &seed, error) ||
        !value_read_duration(value_get(root, "until"), &scenario->until_ns, error) ||
        !value_expect(value_get(root, "model"), VALUE_MAP, error))
        return false;
    scenario->seed = (uint64_t)seed;
    scenario->own_root = root;
    return true;
}

static bool read_trace(struct scenario *scenario, const struct trace *base, struct error *error)
{
    const struct value *section = value_get(scenario->root, "trace");
    const struct input_file *input;

    if (!section)
        return true;
    scenario->trace = trace_prepare(section, scenario->path, scenario->until_ns, base, error);
    if (!scenario->trace)
        return false;
    for (size_t i = 0; (input = trace_input_at(scenario->trace, i)); i++)
        scenario_add_input(scenario, input->path, input->digest);
    scenario->root = trace_add_settings(scenario->trace, &scenario->arena, scenario->root);
    return true;
}

static struct scenario *finish(struct scenario *scenario, const struct scenario *base,
                               const char *const *overrides, size_t override_count,
                               struct error *error)
{
    if (scenario->root && apply_overrides(scenario, overrides, override_count, error) &&
        read_header(scenario, error) && scenario_read_steps(scenario, error) &&
        read_trace(scenario, base ? base->trace : NULL, error) &&
        scenario_inline_instance_types(scenario, error) && scenario_read_release(scenario, error))
        return scenario;
    scenario_free(scenario);
    return NULL;
}

static const struct value *read_root(struct scenario *scenario, struct error *error)
{
    const struct value *documents = scenario_parse_root(scenario, error);
    const struct value *first = value_items(documents).items;
    const char *kind = value_text(value_get(first, "kind"), "Scenario");

    /* Such as the pipe of `<(kubectl get ...)`. */
    if (manifest_is_list(first) ||
        (value_get(first, "metadata") && strcmp(kind, "Scenario") != 0)) {
        const char *slash = strrchr(scenario->path, '/');

        return value_with(
            &scenario->arena, NULL, "objects",
            value_of_text(&scenario->arena, slash ? slash + 1 : scenario->path, first));
    }
    if (first && first->type != VALUE_MAP) {
        error_at(error, value_origin(first),
                 "this is not a scenario, which is a YAML or JSON map with `kind: Scenario`");
        return NULL;
    }
    return document_only(documents, error);
}

struct scenario *scenario_load(const char *path, const char *const *overrides,
                               size_t override_count, struct error *error)
{
    static const struct value empty = {.type = VALUE_MAP};
    struct scenario *scenario = scenario_new(path);

    scenario->root = path ? read_root(scenario, error) : &empty;
    for (size_t i = 0; library_at(i); i++)
        scenario_add_input(scenario, library_at(i)->path, library_at(i)->digest.text);
    return finish(scenario, NULL, overrides, override_count, error);
}

/* By way of their text, so that what is played is what a user would be given to paste. */
struct scenario *scenario_of_events(const struct value *events, const char *place,
                                    struct error *error)
{
    struct scenario *scenario = scenario_new(NULL);
    struct text text = {0};

    text_append(&text, "events: ");
    value_write_json(events, &text);
    scenario->root = document_parse_value(&scenario->arena, place, text_string(&text), error);
    text_free(&text);
    return finish(scenario, NULL, NULL, 0, error);
}

struct scenario *scenario_derive(const struct scenario *base, const char *const *overrides,
                                 size_t override_count, struct error *error)
{
    struct scenario *scenario = scenario_new(base->path);

    scenario->root = base->own_root;
    scenario->files->base = base->files;
    FOR_EACH (override, base->overrides)
        vector_push(&scenario->overrides, *override);
    FOR_EACH (input, base->inputs)
        scenario_add_input(scenario, input->path, input->digest);
    return finish(scenario, base, overrides, override_count, error);
}

void scenario_free(struct scenario *scenario)
{
    if (!scenario)
        return;
    trace_free(scenario->trace);
    map_free(&scenario->files->parsed);
    map_free(&scenario->files->listed);
    vector_free(&scenario->files->steps);
    free(scenario->files);
    vector_free(&scenario->overrides);
    vector_free(&scenario->inputs);
    arena_free(&scenario->arena);
    free(scenario);
}

bool scenario_open_sources(const struct scenario *scenario, uint64_t seed, struct decoder *decoder,
                           struct source_list *sources, struct error *error)
{
    const struct scenario_files *files = scenario->files;
    size_t event_count = files->steps.count - files->load_count;

    if (decoder->epoch_ns == NEVER)
        decoder->epoch_ns = files->epoch_ns;
    if (files->load_count)
        vector_push(sources, step_source_open(decoder, files->steps.items, files->load_count));
    if (!trace_open_sources(scenario->trace, decoder, sources, error) ||
        !generators_open(value_get(scenario->root, "generate"), seed, decoder, sources, error))
        return false;
    if (event_count)
        vector_push(sources,
                    step_source_open(decoder, files->steps.items + files->load_count, event_count));
    return true;
}
