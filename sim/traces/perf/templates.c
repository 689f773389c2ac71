/* Loads the files that a configuration names. */
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "sim/formats/path.h"
#include "sim/traces/perf/benchmark.h"
#include "sim/traces/perf/go_template.h"
#include "sim/traces/reading/contents.h"

/* Maps whose keys are the user's own. */
#define FREE_FORM_FIELDS                                                                  \
    NAMES("labels", "annotations", "matchLabels", "nodeSelector", "selector", "capacity", \
          "allocatable", "requests", "limits", "overhead", "parameters", "params",        \
          "templateParams", "featureGates", "nodeAllocatable", "csiNodeAllocatable", "threshold")

static bool is_free_form(const struct value *value, const struct value *parent)
{
    /* In a manifest, a labelSelector has fields; in an opcode it has labels. */
    return value->key &&
           (names_include(FREE_FORM_FIELDS, value->key) ||
            (strcmp(value->key, "labelSelector") == 0 && value_get(parent, "opcode")));
}

const struct value *perf_fold_fields(struct arena *arena, const struct value *value)
{
    if (!value_items(value).count)
        return value;

    struct value *folded = arena_copy(arena, value, sizeof *value);
    struct value *items = arena_copy(arena, value->items, value->count * sizeof *items);

    folded->items = items;
    for (struct value *item = items; item < items + value->count; item++) {
        if (item->key && isupper((unsigned char)*item->key)) {
            char *key = arena_copy_string(arena, item->key, strlen(item->key));

            *key = (char)tolower((unsigned char)*key);
            item->key = key;
        }
        if (!is_free_form(item, folded))
            *item = *perf_fold_fields(arena, item);
    }
    return folded;
}

static const struct value *parse_one(struct reading *reading, const char *file, const char *text)
{
    return document_only(document_parse(reading->arena, file, text, strlen(text), reading->error),
                         reading->error);
}

struct perf_template perf_builtin_template(struct reading *reading, const char *yaml)
{
    const struct benchmark *benchmark = reading->state;

    return (struct perf_template){
        benchmark->file, yaml,
        document_parse_value(reading->arena, benchmark->file, yaml, reading->error)};
}

/* Paths start at the configuration's folder, or before Kubernetes 1.32 at the one above it. */
static const char *find_file(struct reading *reading, const char *written)
{
    const struct benchmark *benchmark = reading->state;
    struct text beside = {0};
    struct text relative = {0};
    struct text above = {0};

    path_beside(benchmark->file, written, &beside);
    text_printf(&relative, "../%s", written);
    path_beside(benchmark->file, relative.items, &above);

    const struct text *found =
        access(beside.items, F_OK) != 0 && access(above.items, F_OK) == 0 ? &above : &beside;
    const char *path = arena_copy_string(reading->arena, found->items, found->count);

    text_free(&beside);
    text_free(&relative);
    text_free(&above);
    return path;
}

static const char *load_text(struct reading *reading, const char *path)
{
    struct stream *stream = stream_open(path, reading->arena, reading->error);
    struct text text = {0};

    if (stream && stream_next_member(stream, reading->error))
        stream_read_rest(stream, LARGEST_TEMPLATE_BYTES, &text, reading->error);
    if (!error_is_set(reading->error))
        vector_push(&reading->contents->inputs,
                    (struct input_file){path, stream_finish(stream, reading->error)});
    stream_close(stream);

    const char *source = arena_copy_string(reading->arena, text_string(&text), text.count);

    text_free(&text);
    return error_is_set(reading->error) ? NULL : source;
}

bool perf_load_template(struct reading *reading, const struct value *path, const char *kind,
                        struct perf_template *template)
{
    if (!*value_text(path, ""))
        return path && value_refuse(path, reading->error, "a path");
    *template = (struct perf_template){.file = find_file(reading, path->text), .kind = kind};
    if (access(template->file, F_OK) != 0)
        return error_at(reading->error, value_origin(path), "there is no file %s", template->file);
    template->source = load_text(reading, template->file);
    if (!template->source)
        return false;
    if (strstr(template->source, "resource.k8s.io/") || strstr(template->source, "resourceClaims:"))
        return perf_refuse_dra(reading, value_origin(path), path->text);
    if (!strstr(template->source, "{{"))
        template->manifest = parse_one(reading, template->file, template->source);
    if (kind)
        template->manifest = perf_fold_fields(reading->arena, template->manifest);
    return !error_is_set(reading->error);
}
