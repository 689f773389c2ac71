#include "sim/manifests/dumps/embedded_config.h"

#include <string.h>

#include "sim/formats/document.h"
#include "sim/manifests/manifest.h"

static bool is_of_kind(const struct value *manifest, const char *kind)
{
    return strcmp(value_text(value_get(manifest, "kind"), ""), kind) == 0;
}

/* A dashboard or a script may mention the kind too, but hardly with its API group. */
static bool is_config_text(const struct value *member)
{
    const char *text = value_text(member, "");

    return strstr(text, SCHEDULER_CONFIG_KIND) && strstr(text, "kubescheduler.config.k8s.io/");
}

static struct value data_of(const struct value *manifest)
{
    return value_items(is_of_kind(manifest, "ConfigMap") ? value_get(manifest, "data") : NULL);
}

bool holds_scheduler_config(const struct value *manifest)
{
    FOR_EACH (member, data_of(manifest)) {
        if (is_config_text(member))
            return true;
    }
    return is_of_kind(manifest, SCHEDULER_CONFIG_KIND);
}

/* Its lines count as those of a block of YAML, which starts below its key. */
static const struct value *parse_member(struct arena *arena, const struct value *member,
                                        struct error *error)
{
    struct text text = {0};

    for (uint32_t line = 0; line < member->line; line++)
        text_append(&text, "\n");
    text_append(&text, member->text);

    const struct value *config =
        document_only(document_parse_within(arena, member, text.items, text.count, error), error);

    text_free(&text);
    return config;
}

static void take(const struct value *config, const struct value **found, struct error *error)
{
    if (config && *found)
        error_at(
            error, value_origin(config),
            "a second scheduler configuration begins here; keep one, with the profiles of both");
    *found = config;
}

static void search(struct arena *arena, const struct value *value, const struct value **found,
                   struct error *error)
{
    if (is_of_kind(value, SCHEDULER_CONFIG_KIND))
        take(value, found, error);
    FOR_EACH (member, data_of(value)) {
        if (is_config_text(member))
            take(parse_member(arena, member, error), found, error);
    }
    if (value->type == VALUE_LIST || manifest_is_list(value)) {
        FOR_EACH (item, value_items(value->type == VALUE_LIST ? value : value_get(value, "items")))
            search(arena, item, found, error);
    }
}

const struct value *find_scheduler_config(struct arena *arena, const struct value *manifests,
                                          struct error *error)
{
    const struct value *found = NULL;

    search(arena, manifests, &found, error);
    if (!found && !error_is_set(error)) {
        found = manifests->type == VALUE_LIST && manifests->count <= 1
                    ? document_only(manifests, error)
                    : manifests;
        if (found && (found->type != VALUE_MAP || value_get(found, "metadata")))
            error_at(error, value_origin(found), "this holds no " SCHEDULER_CONFIG_KIND);
    }
    return error_is_set(error) ? NULL : found;
}

static bool is_kueue_config(const struct value *value)
{
    return is_of_kind(value, "Configuration") &&
           strstr(value_text(value_get(value, "apiVersion"), ""), KUEUE_CONFIG_GROUP);
}

const struct value *kueue_config_as_manifest(struct arena *arena, const struct value *manifest,
                                             struct error *error)
{
    const struct value *config = manifest;

    FOR_EACH (member, data_of(manifest)) {
        /* Under another key it may be a template or a page that only quotes one. */
        if (strstr(value_text(member, ""), "apiVersion: " KUEUE_CONFIG_GROUP))
            config = parse_member(arena, member,
                                  strcmp(member->key, "controller_manager_config.yaml") == 0
                                      ? error
                                      : &(struct error){0});
    }
    if (!is_kueue_config(config))
        return manifest;

    /* One name for all, so that a later file's is an edit of a dump's. */
    const struct value *metadata = value_with(arena, value_get(manifest, "metadata"), "name",
                                              value_of_text(arena, "kueue", config));

    return value_with(arena, value_with(arena, config, "metadata", metadata), "kind",
                      value_of_text(arena, kind_name(KIND_KUEUE_CONFIGURATION), config));
}
