/* The functions of include/schedsim/plugin.h that read an object's fields. */
#include <string.h>

#include "core/api/classes.h"
#include "sim/extensions/live_manifest.h"
#include "sim/extensions/loaded_plugin.h"

/* A part of a manifest, or a plugin's arguments, passing for an object of the kind KIND_LIMIT. */
struct part {
    struct object meta;
    enum kind whole;  /* KIND_LIMIT if reading it is not to be reported */
    const char *path; /* from that object, with a dot at its end */
};

/* Tells the observer what a path stands for. */
static void report_path(const schedsim *run, enum read_type plain_type, enum kind kind,
                        const char *path)
{
    static const struct {
        const char *start;
        enum read_type type;
    } meanings[] = {
        {"metadata.labels", READS_LABEL},       {"metadata.annotations", READS_ANNOTATION},
        {"spec.taints", READS_TAINTS},          {"spec.tolerations", READS_TOLERATIONS},
        {"status.conditions", READS_CONDITION},
    };
    struct plugin_read read = {plain_type, kind, path};

    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        const char *rest = path_after(path, meanings[i].start);
        enum read_type type = meanings[i].type;
        bool has_keys = type == READS_LABEL || type == READS_ANNOTATION;

        if (rest && (has_keys || kind == KIND_POD || kind == KIND_NODE))
            read = (struct plugin_read){type, kind, has_keys && *rest ? rest : NULL};
    }
    report_read(run, read);
}

/* Appends the path from the whole object, and returns its kind; KIND_LIMIT if none is observed. */
static enum kind trace_path(const schedsim *run, const schedsim_object *object, const char *path,
                            struct text *whole_path)
{
    const struct part *part = if_kind(object, KIND_LIMIT);

    if (!run->reads)
        return KIND_LIMIT;
    text_printf(whole_path, "%s%s", part ? part->path : "", path);
    if (part && !*path && whole_path->count)
        whole_path->items[--whole_path->count] = '\0';
    return part ? part->whole : meta_of(object)->kind;
}

static const struct value *value_in(schedsim *run, const schedsim_object *object, const char *path)
{
    if (meta_of(object)->kind == KIND_LIMIT)
        return value_along(meta_of(object)->manifest, path);
    return live_manifest_at(&run->scratch, run->handle.catalog, meta_of(object), path);
}

static struct part *part_new(schedsim *run, const struct value *value)
{
    struct part part = {
        {.kind = KIND_LIMIT, .name = value->key ? value->key : "", .manifest = value},
        KIND_LIMIT,
        "",
    };

    return arena_copy(&run->scratch, &part, sizeof part);
}

const char *schedsim_field(schedsim *run, const schedsim_object *object, const char *path)
{
    if (!object)
        return NULL;

    struct text whole_path = {0};
    enum kind kind = trace_path(run, object, path, &whole_path);

    if (kind != KIND_LIMIT)
        report_path(run, READS_FIELD, kind, text_string(&whole_path));
    text_free(&whole_path);
    return value_text(value_in(run, object, path), NULL);
}

const schedsim_object *schedsim_item(schedsim *run, const schedsim_object *object, const char *path,
                                     size_t index)
{
    if (!object)
        return NULL;

    const struct value *parent = value_in(run, object, path);
    struct part *item =
        index < value_items(parent).count ? part_new(run, &parent->items[index]) : NULL;
    struct text whole_path = {0};
    enum kind kind = trace_path(run, object, path, &whole_path);

    if (kind != KIND_LIMIT)
        report_path(run, READS_ITEMS, kind, text_string(&whole_path));
    if (kind != KIND_LIMIT && item) {
        if (parent->type == VALUE_MAP)
            text_printf(&whole_path, ".%s.", item->meta.name);
        else
            text_printf(&whole_path, ".%zu.", index);
        item->whole = kind;
        item->path = arena_copy_string(&run->scratch, whole_path.items, whole_path.count);
    }
    text_free(&whole_path);
    return as_public(item);
}

static void report_key(const schedsim *run, enum read_type type, const schedsim_object *object,
                       const char *key)
{
    if (meta_of(object)->kind != KIND_LIMIT)
        report_read(run, (struct plugin_read){type, meta_of(object)->kind, key});
}

const char *schedsim_label(schedsim *run, const schedsim_object *object, const char *key)
{
    if (!object)
        return NULL;

    enum kind kind = meta_of(object)->kind;

    report_key(run, READS_LABEL, object, key);
    if (kind != KIND_POD && kind != KIND_NODE && kind != KIND_NAMESPACE)
        return value_text(value_get(value_in(run, object, "metadata.labels"), key), NULL);

    symbol value = labels_get(kind == KIND_POD    ? as_pod(object)->shape->labels
                              : kind == KIND_NODE ? as_node(object)->labels
                                                  : as_labelled_object(object)->labels,
                              lookup(run, key));

    return value == SYMBOL_ABSENT ? NULL : symbol_text(run->handle.catalog, value);
}

const char *schedsim_annotation(schedsim *run, const schedsim_object *object, const char *key)
{
    if (!object)
        return NULL;
    report_key(run, READS_ANNOTATION, object, key);
    return value_text(value_get(value_in(run, object, "metadata.annotations"), key), NULL);
}

const char *schedsim_condition(schedsim *run, const schedsim_object *object, const char *type)
{
    if (!object)
        return NULL;
    report_key(run, READS_CONDITION, object, type);
    return value_text(
        value_get(item_where(value_in(run, object, "status.conditions"), "type", type), "status"),
        NULL);
}

const struct value *args_in(const schedsim *run, const struct profile_config *profile)
{
    return value_get(item_where(profile->args.written, "name", run->loaded->name), "args");
}

const schedsim_object *schedsim_args(schedsim *run)
{
    const struct pod *pod = run->call.pod;

    FOR_EACH (profile, run->handle.config->profiles) {
        bool is_in_hand = pod ? profile->scheduler_name == pod->shape->scheduler_name
                              : profile == run->call.profile;

        if (is_in_hand && args_in(run, profile))
            return as_public(part_new(run, args_in(run, profile)));
    }
    return NULL;
}
