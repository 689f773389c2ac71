#include "sim/scenario/experiment.h"

#include <string.h>

#include "core/base/map.h"
#include "sim/formats/document.h"
#include "sim/formats/path.h"

#define EXPERIMENT_KEYS                                                                       \
    NAMES("apiVersion", "kind", "name", "description", "scenario", "trace", "set", "results", \
          "audit", "seeds", "baseline", "variants", "grid")

/* Moves the text into the arena. */
static const char *keep(struct experiment *experiment, struct text *text)
{
    const char *kept = arena_copy_string(&experiment->arena, text_string(text), text->count);

    text_free(text);
    return kept;
}

static const char *setting_of(struct experiment *experiment, const char *prefix,
                              const struct value *named, const struct value *value)
{
    struct text setting = {0};

    text_printf(&setting, "%s%s=", prefix, named->key);
    value_write_json(value, &setting);
    return keep(experiment, &setting);
}

/* Either a map from paths to values, or a list of PATH=VALUE. */
static bool read_settings(struct experiment *experiment, const struct value *value,
                          struct setting_list *settings, struct error *error)
{
    if (value_text(value, NULL))
        return value_refuse(value, error, "a map from paths to values, or a list of PATH=VALUE");
    FOR_EACH (item, value_items(value)) {
        if (!item->key && !strchr(value_text(item, ""), '='))
            return value_refuse(item, error, "PATH=VALUE");
        vector_push(settings, item->key ? setting_of(experiment, "", item, item) : item->text);
    }
    return true;
}

static bool read_trace_files(struct experiment *experiment, const char *path,
                             const struct value *files, struct error *error)
{
    struct value list =
        files->type == VALUE_LIST ? *files : (struct value){.items = files, .count = 1};
    struct text setting = {0};

    text_append(&setting, "trace.files=");

    struct json_writer json = json_begin(&setting, JSON_COMPACT);

    json_open_array(&json, NULL);
    FOR_EACH (file, list) {
        struct text beside = {0};

        if (!*value_text(file, ""))
            value_refuse(file, error, "a path");
        path_beside(path, value_text(file, ""), &beside);

        char *absolute = absolute_path(text_string(&beside));

        json_string(&json, NULL, absolute);
        free(absolute);
        text_free(&beside);
    }
    json_close_array(&json);
    json_end(&json);
    experiment->trace_files = keep(experiment, &setting);
    return !error_is_set(error);
}

/* As in a scenario, or only its `files`. */
static bool read_trace(struct experiment *experiment, const char *path, const struct value *trace,
                       struct error *error)
{
    if (trace->type != VALUE_MAP)
        return read_trace_files(experiment, path, trace, error);

    const struct value *files = value_require(trace, "files", error);

    FOR_EACH (option, *trace) {
        if (option != files)
            vector_push(&experiment->common, setting_of(experiment, "trace.", option, option));
    }
    return files && read_trace_files(experiment, path, files, error);
}

static bool read_subject(struct experiment *experiment, const char *path, const struct value *root,
                         struct error *error)
{
    const struct value *trace = value_get(root, "trace");
    const struct value *results = value_get(root, "results");
    const char *scenario = NULL;
    struct text text = {0};

    if (!value_read_string(value_get(root, "scenario"), &scenario, error))
        return false;
    if (!scenario && !trace)
        return error_at(error, value_origin(root), "an experiment needs a `scenario` or a `trace`");
    if (scenario) {
        path_beside(path, scenario, &text);
        experiment->scenario_path = keep(experiment, &text);
    } else {
        text_append(&text, "name=");
        text_append_json(&text, experiment->name);
        vector_push(&experiment->common, keep(experiment, &text));
    }
    if (!value_expect(results, VALUE_MAP, error))
        return false;
    FOR_EACH (member, value_items(results))
        vector_push(&experiment->common, setting_of(experiment, "results.", member, member));
    return (!trace || read_trace(experiment, path, trace, error)) &&
           read_settings(experiment, value_get(root, "set"), &experiment->common, error);
}

static bool read_seeds(struct experiment *experiment, const struct value *seeds,
                       struct error *error)
{
    struct map seen = {0};

    if (!seeds || seeds->type != VALUE_LIST)
        return value_read_integer(seeds, 1, MOST_SEEDS, &experiment->seed_count, error);
    if (seeds->count < 1 || seeds->count > MOST_SEEDS)
        return error_at(error, value_origin(seeds), "list from 1 to %d seeds", MOST_SEEDS);
    FOR_EACH (item, *seeds) {
        int64_t seed = 0;

        if (value_read_integer(item, 0, INT64_MAX, &seed, error) &&
            map_put(&seen, (uint64_t)seed, experiment))
            error_at(error, value_origin(item), "seed %lld is listed twice", (long long)seed);
        vector_push(&experiment->seeds, seed);
    }
    experiment->seed_count = seeds->count;
    map_free(&seen);
    return !error_is_set(error);
}

static const char *last_step(const char *path)
{
    return strrchr(path, '.') ? strrchr(path, '.') + 1 : path;
}

/* The last step of the axis's path, unless another axis ends alike. */
static const char *axis_name(const struct value *grid, const struct value *axis)
{
    FOR_EACH (other, *grid) {
        if (other != axis && strcmp(last_step(other->key), last_step(axis->key)) == 0)
            return axis->key;
    }
    return last_step(axis->key);
}

/* Sets `*points`, and refuses a grid that would give too many for `variants` named ones. */
static bool measure_grid(const struct value *grid, size_t variants, size_t *points,
                         struct error *error)
{
    *points = 1;
    if (!value_expect(grid, VALUE_MAP, error))
        return false;
    FOR_EACH (axis, value_items(grid)) {
        if (axis->type != VALUE_LIST || axis->count == 0)
            return value_refuse(axis, error, "a list of one or more values");
        *points *= axis->count;
        if (*points * variants > MOST_VARIANTS)
            return error_at(error, value_origin(axis), "the grid makes more than %d variants",
                            MOST_VARIANTS);
    }
    return true;
}

/* `named` is a member of `variants`, or NULL. The grid's last axis changes fastest. */
static bool add_variant(struct experiment *experiment, const struct value *named,
                        const struct value *grid, size_t point, size_t points, struct error *error)
{
    struct experiment_variant variant = {.origin = value_origin(named ? named : grid)};
    struct text name = {0};

    read_settings(experiment, named, &variant.settings, error);
    text_append(&name, named ? named->key : "");
    FOR_EACH (axis, value_items(grid)) {
        points /= axis->count;

        const struct value *value = &axis->items[point / points % axis->count];

        vector_push(&variant.settings, setting_of(experiment, "", axis, value));
        text_printf(&name, "%s%s=", name.count ? "," : "", axis_name(grid, axis));
        if (value_text(value, NULL))
            text_append(&name, value->text);
        else
            value_write_json(value, &name);
    }
    text_append(&name, name.count ? "" : "base");
    variant.name = keep(experiment, &name);
    FOR_EACH (earlier, experiment->variants) {
        if (strcmp(earlier->name, variant.name) == 0)
            error_at(error, variant.origin, "two variants are called \"%s\"", variant.name);
    }
    vector_push(&experiment->variants, variant);
    return !error_is_set(error);
}

static bool read_variants(struct experiment *experiment, const struct value *root,
                          struct error *error)
{
    const struct value *variants = value_get(root, "variants");
    const struct value *grid = value_get(root, "grid");
    struct value named = value_items(variants);
    size_t count = MAX(named.count, 1);
    size_t points;

    if (!value_expect(variants, VALUE_MAP, error))
        return false;
    if (count > MOST_VARIANTS)
        return error_at(error, value_origin(variants), "there are more than %d variants",
                        MOST_VARIANTS);
    if (!measure_grid(grid, count, &points, error))
        return false;
    for (size_t i = 0; i < count * points; i++) {
        if (!add_variant(experiment, named.count ? &named.items[i / points] : NULL, grid,
                         i % points, points, error))
            return false;
    }
    return true;
}

/* A named variant that the grid multiplies stands for its first point. */
static bool read_baseline(struct experiment *experiment, const struct value *root,
                          struct error *error)
{
    const struct value *baseline = value_get(root, "baseline");
    const struct value *variants = value_get(root, "variants");
    const struct value *named = value_member(variants, value_text(baseline, ""));
    VECTOR(const char *) names = {0};
    int choice = 0;

    FOR_EACH (variant, experiment->variants)
        vector_push(&names, variant->name);
    vector_push(&names, NULL);
    if (named)
        choice =
            (int)((size_t)(named - variants->items) * experiment->variants.count / variants->count);
    else
        value_read_choice(baseline, names.items, &choice, error);
    experiment->baseline = names.items[choice];
    vector_free(&names);
    return !error_is_set(error);
}

bool experiment_load(struct experiment *experiment, const char *path, struct error *error)
{
    *experiment = (struct experiment){0};

    const struct value *root = document_only(
        document_load(&experiment->arena, path, (struct origin){0}, NULL, error), error);
    int choice = 0;

    experiment->name = path_stem(&experiment->arena, path);
    return root && value_expect(root, VALUE_MAP, error) &&
           value_read_choice(value_get(root, "kind"), NAMES("Experiment"), &choice, error) &&
           value_read_choice(value_get(root, "apiVersion"), NAMES("schedsim/v1"), &choice, error) &&
           value_check_keys(root, EXPERIMENT_KEYS, error) &&
           value_read_string(value_get(root, "name"), &experiment->name, error) &&
           value_read_bool(value_get(root, "audit"), &experiment->audit, error) &&
           read_subject(experiment, path, root, error) &&
           read_seeds(experiment, value_get(root, "seeds"), error) &&
           read_variants(experiment, root, error) && read_baseline(experiment, root, error);
}

void experiment_free(struct experiment *experiment)
{
    FOR_EACH (variant, experiment->variants)
        vector_free(&variant->settings);
    vector_free(&experiment->variants);
    vector_free(&experiment->common);
    vector_free(&experiment->seeds);
    arena_free(&experiment->arena);
}
