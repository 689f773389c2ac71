#include "sim/scenario/operands.h"

#include <string.h>
#include <sys/stat.h>

#include "sim/formats/document.h"
#include "sim/formats/stream.h"
#include "sim/manifests/dumps/dump.h"
#include "sim/manifests/dumps/embedded_config.h"

static enum operand_type type_of_document(const struct value *document)
{
    const char *kind = value_text(value_get(document, "kind"), "");
    const char *version = value_text(value_get(document, "apiVersion"), "");

    if (strcmp(kind, "Experiment") == 0 || (!*kind && value_get(document, "variants")))
        return OPERAND_EXPERIMENT;
    if (strcmp(kind, "Scenario") == 0 || strstr(version, "schedsim") == version)
        return OPERAND_SCENARIO;
    if (holds_scheduler_config(document))
        return OPERAND_SCHEDULER_CONFIG;
    if (value_get(document, "object") || value_get(document, "resource") ||
        value_get(document, "auditID") || strstr(version, "audit.k8s.io/"))
        return OPERAND_TRACE;
    if (document && document->type == VALUE_LIST && document->count)
        return value_get(document->items, "workloadTemplate") ? OPERAND_TRACE
                                                              : type_of_document(document->items);
    if (value_member(document, "items") || value_get(document, "metadata") ||
        dump_is_preamble(document) || (*version && !value_get(document, "objects")))
        return OPERAND_MANIFESTS;
    return OPERAND_SCENARIO;
}

enum operand_type operand_type_of(const char *path)
{
    struct stat status;

    if (strcmp(path, "-") == 0)
        return OPERAND_TRACE;
    if (stat(path, &status) != 0 || (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
        return OPERAND_SCENARIO;
    if (S_ISDIR(status.st_mode) ||
        path_has_extension(path, NAMES(".csv", ".tsv", ".swf", ".jsonl", ".log")))
        return OPERAND_TRACE;

    struct arena arena = {0};
    struct error ignored = {0}; /* the file's own reader finds it again */
    struct stream *stream = stream_open(path, &arena, &ignored);
    enum operand_type type = OPERAND_SCENARIO;

    if (stream && stream_next_member(stream, &ignored)) {
        const struct value *first = document_parse_head(&arena, stream_head(stream));
        bool is_packed_table = (!first || value_is_scalar(first)) &&
                               path_has_extension(path, NAMES(".gz", ".bz2", ".xz", ".zst"));

        type =
            stream_is_archive(stream) || is_packed_table ? OPERAND_TRACE : type_of_document(first);
    }
    stream_close(stream);
    arena_free(&arena);
    return type;
}

/* After the file or folder, without its extensions. */
static void append_name(struct text *setting, const char *path)
{
    char *copy = memory_copy_string(path);

    for (size_t length = strlen(copy); length && copy[length - 1] == '/';)
        copy[--length] = '\0';

    char *name = strrchr(copy, '/') ? strrchr(copy, '/') + 1 : copy;

    name[strcspn(name, ".")] = '\0';
    text_append_json(setting, *name && *name != '-' ? name : "trace");
    free(copy);
}

struct scenario *scenario_of_trace(const char *const *paths, size_t path_count,
                                   const char *const *overrides, size_t override_count,
                                   struct error *error)
{
    VECTOR(const char *) settings = {0};
    struct text name = {0};
    struct text files = {0};
    struct json_writer json = json_begin(&files, JSON_COMPACT);

    text_append(&name, "name=");
    append_name(&name, paths[path_count - 1]);
    text_append(&files, "trace.files=");
    json_strings(&json, NULL, paths, path_count);
    json_end(&json);
    vector_push(&settings, name.items);
    vector_push(&settings, files.items);
    for (size_t i = 0; i < override_count; i++)
        vector_push(&settings, overrides[i]);

    struct scenario *scenario = scenario_load(NULL, settings.items, settings.count, error);

    vector_free(&settings);
    text_free(&name);
    text_free(&files);
    return scenario;
}

static bool names_a_scenario(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size &&
           operand_type_of(path) == OPERAND_SCENARIO && path_has_extension(path, YAML_EXTENSIONS);
}

/* A manifest whose first lines are bad YAML looks like a scenario too, and gets its own fault. */
static void refuse_among_others(const char *path, struct error *error)
{
    struct arena arena = {0};

    if (document_load(&arena, path, (struct origin){0}, NULL, error))
        error_at(error, (struct origin){path},
                 "a scenario is given alone; name the other files under its `objects`");
    arena_free(&arena);
}

struct scenario *scenario_of_cluster(const char *const *paths, size_t path_count,
                                     const char *const *overrides, size_t override_count,
                                     struct error *error)
{
    if (!path_count || (path_count == 1 && operand_type_of(*paths) <= OPERAND_EXPERIMENT))
        return scenario_load(path_count ? *paths : NULL, overrides, override_count, error);
    for (size_t i = 0; i < path_count && path_count > 1; i++) {
        if (names_a_scenario(paths[i])) {
            refuse_among_others(paths[i], error);
            return NULL;
        }
    }
    return scenario_of_trace(paths, path_count, overrides, override_count, error);
}
