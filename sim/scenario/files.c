/* Finding and reading the files that a scenario names. */
#include "sim/scenario/files.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/hash.h"
#include "sim/formats/document.h"
#include "sim/formats/path.h"
#include "sim/manifests/dumps/dump.h"
#include "sim/manifests/dumps/embedded_config.h"
#include "sim/manifests/dumps/overlay.h"
#include "sim/manifests/manifest.h"

enum { MOST_MANIFESTS = 20 * 1000 * 1000 };

struct parsed_file {
    const struct value *documents; /* they name their file */
    struct digest digest;
};

static bool is_same_text(const void *value, const void *key)
{
    return strcmp(value, key) == 0;
}

void scenario_add_input(struct scenario *scenario, const char *path, const char *digest)
{
    char *resolved = realpath(path, NULL);
    const char *absolute = resolved ? resolved : path;
    uint64_t hash = hash_string(absolute);

    if (!map_find(&scenario->files->listed, hash, is_same_text, absolute)) {
        char *copy = arena_copy_string(&scenario->arena, absolute, strlen(absolute));

        map_insert(&scenario->files->listed, hash, copy);
        vector_push(
            &scenario->inputs,
            (struct input_file){copy, arena_copy_string(&scenario->arena, digest, strlen(digest))});
    }
    free(resolved);
}

static bool has_path(const void *value, const void *key)
{
    return strcmp(((const struct parsed_file *)value)->documents->file, key) == 0;
}

enum reading_mode { AS_DOCUMENTS, AS_NAMED_MANIFESTS, AS_FOUND_MANIFESTS };

static const struct value *parse_once(struct scenario *scenario, const char *path,
                                      struct origin named_at, enum reading_mode mode,
                                      struct error *error)
{
    uint64_t hash = hash_string(path);
    struct parsed_file *file = NULL;

    for (const struct scenario_files *files = scenario->files; files && !file; files = files->base)
        file = map_find(&files->parsed, hash, has_path, path);
    if (!file) {
        file = arena_alloc(&scenario->arena, sizeof *file);
        file->documents =
            mode == AS_DOCUMENTS
                ? document_load(&scenario->arena, path, named_at, &file->digest, error)
                : dump_load(&scenario->arena, path, named_at, mode == AS_NAMED_MANIFESTS,
                            &file->digest, error);
        if (!file->documents)
            return NULL;
        map_insert(&scenario->files->parsed, hash, file);
    }
    scenario_add_input(scenario, path, file->digest.text);
    return file->documents;
}

const struct value *scenario_parse_file(struct scenario *scenario, const char *path,
                                        struct origin named_at, struct error *error)
{
    return parse_once(scenario, path, named_at, AS_DOCUMENTS, error);
}

const struct value *scenario_parse_root(struct scenario *scenario, struct error *error)
{
    struct stat status;
    bool is_pipe = stat(scenario->path, &status) == 0 && S_ISFIFO(status.st_mode);

    return parse_once(scenario, scenario->path, (struct origin){0},
                      is_pipe ? AS_NAMED_MANIFESTS : AS_DOCUMENTS, error);
}

const struct value *scenario_read_file(struct scenario *scenario, const struct value *path,
                                       struct error *error)
{
    struct text resolved = {0};

    if (!*value_text(path, "")) {
        value_refuse(path, error, "a path");
        return NULL;
    }
    path_beside(scenario->path, path->text, &resolved);

    const struct value *documents =
        scenario_parse_file(scenario, resolved.items, value_origin(path), error);

    text_free(&resolved);
    return documents;
}

static bool add_document(struct scenario *scenario, const struct value *document, struct step step,
                         struct error *error)
{
    struct step_list *steps = &scenario->files->steps;
    bool is_bare_list = document->type == VALUE_LIST;

    if (is_bare_list || manifest_is_list(document)) {
        const struct value *list = is_bare_list ? document : value_get(document, "items");

        if (!value_expect(list, VALUE_LIST, error))
            return false;
        FOR_EACH (item, value_items(list)) {
            if (!add_document(scenario, manifest_in_list(&scenario->arena, item, document), step,
                              error))
                return false;
        }
        return true;
    }
    if (document->type != VALUE_MAP)
        return value_refuse(document, error, "a Kubernetes manifest, in YAML or JSON");
    if (steps->count == MOST_MANIFESTS)
        return error_at(error, value_origin(document), "more than %d objects", MOST_MANIFESTS);
    document = kueue_config_as_manifest(&scenario->arena, document, error);
    if (!manifest_kind(document, &step.kind))
        step.kind = KIND_LIMIT;
    step.value = document;
    step.order = steps->count;
    vector_push(steps, step);
    return !error_is_set(error);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_file(struct scenario *scenario, const char *path, struct origin named_at,
                     enum reading_mode mode, struct step model, struct error *error)
{
    const struct value *documents = parse_once(scenario, path, named_at, mode, error);

    return documents && add_document(scenario, documents, model, error);
}

static bool is_named_as_manifest(const char *name)
{
    return path_has_extension(name, YAML_EXTENSIONS) || path_has_extension(name, JSON_EXTENSIONS);
}

/* Links to folders are not followed, so the walk ends. */
static bool add_folder(struct scenario *scenario, const char *folder, struct origin named_at,
                       struct step model, struct error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, compare_names);
    struct text path = {0};
    bool ok =
        count >= 0 || error_at(error, named_at, "cannot read %s: %s", folder, strerror(errno));

    for (int i = 0; i < count; i++) {
        struct stat status;

        text_clear(&path);
        text_printf(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                    entries[i]->d_name);
        if (lstat(path.items, &status) == 0 && S_ISDIR(status.st_mode))
            ok = ok && add_folder(scenario, path.items, named_at, model, error);
        else if (is_named_as_manifest(entries[i]->d_name))
            ok = ok && add_file(scenario, path.items, named_at, AS_FOUND_MANIFESTS, model, error);
        free(entries[i]);
    }
    free((void *)entries);
    text_free(&path);
    return ok;
}

static bool add_path(struct scenario *scenario, const struct value *written, struct step model,
                     struct error *error)
{
    struct origin origin = value_origin(written);
    size_t count_before = scenario->files->steps.count;
    struct text path = {0};
    struct stat status;

    if (!*written->text)
        return value_refuse(written, error, "a manifest or a path");
    path_beside(scenario->path, written->text, &path);
    model.operand = ++scenario->files->operand_count;

    bool is_folder = stat(path.items, &status) == 0 && S_ISDIR(status.st_mode);
    bool ok = is_folder ? add_folder(scenario, path.items, origin, model, error)
                        : add_file(scenario, path.items, origin, AS_NAMED_MANIFESTS, model, error);

    if (ok && is_folder && count_before == scenario->files->steps.count)
        ok = error_at(error, origin, "%s holds no manifests", path.items);
    text_free(&path);
    return ok;
}

static bool add_manifests(struct scenario *scenario, const struct value *value, struct step model,
                          struct error *error)
{
    if (!value || value->type == VALUE_NULL)
        return true;
    if (value->type == VALUE_MAP)
        return add_document(scenario, value, model, error);
    if (value->type != VALUE_LIST)
        return add_path(scenario, value, model, error);
    FOR_EACH (item, *value) {
        if (!add_manifests(scenario, item, model, error))
            return false;
    }
    return true;
}

/* An object that a later file of `objects` names again is applied, once the cluster is loaded. */
static void turn_edits_into_events(struct step_list *loads)
{
    VECTOR(struct overlay_entry) entries = {0};
    size_t kept = 0;

    FOR_EACH (step, *loads) {
        if (step->kind != KIND_LIMIT)
            vector_push(&entries, (struct overlay_entry){step->value, step->kind, step->operand});
    }
    overlay_assign_roles(entries.items, entries.count);

    size_t next = 0;

    FOR_EACH (step, *loads) {
        bool has_entry = step->kind != KIND_LIMIT && next < entries.count;
        enum overlay_role role = has_entry ? entries.items[next++].role : OVERLAY_STATE;

        step->type = role == OVERLAY_EDIT ? OPERATION_APPLY : OPERATION_LOAD;
        step->order = kept;
        if (role != OVERLAY_COPY)
            loads->items[kept++] = *step;
    }
    loads->count = kept;
    vector_free(&entries);
}

bool scenario_add_manifests(struct scenario *scenario, const struct value *value, struct step model,
                            struct error *error)
{
    if (!add_manifests(scenario, value, model, error))
        return false;
    if (model.type == OPERATION_LOAD)
        turn_edits_into_events(&scenario->files->steps);
    return true;
}
