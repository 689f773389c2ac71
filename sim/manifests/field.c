#include "sim/manifests/field.h"

#include <string.h>

#include "core/base/clock.h"
#include "core/base/hash.h"
#include "sim/manifests/readers.h"
#include "sim/values/scalar.h"

struct field field_get(struct field parent, const char *key)
{
    struct field field = {value_get(parent.value, key), NULL, NULL, parent.mention};

    if (parent.before)
        field.before = value_get(parent.before, key);
    if (parent.mention == MENTION_IN_PART) {
        field.change = value_member(parent.change, key);
        if (!field.change)
            field.mention = MENTION_NONE;
        else if (field.change->type != VALUE_MAP)
            field.mention = MENTION_WHOLE;
    }
    return field;
}

struct value field_members(struct field field)
{
    return value_items(field.mention == MENTION_WHOLE ? field.value : field.change);
}

bool field_read_bool(struct field field, bool *out, struct error *error)
{
    if (!field.mention)
        return true;
    *out = false;
    return value_read_bool(field.value, out, error);
}

bool field_read_int32(struct field field, int32_t least, int32_t fallback, int32_t *out,
                      struct error *error)
{
    int64_t number = fallback;

    if (!field.mention)
        return true;
    if (!value_read_integer(field.value, least, INT32_MAX, &number, error))
        return false;
    *out = (int32_t)number;
    return true;
}

bool field_read_seconds(struct field field, int64_t fallback_ns, int64_t *out_ns,
                        struct error *error)
{
    int64_t seconds = 0;

    if (!field.mention)
        return true;
    if (!value_read_integer(field.value, INT64_MIN, INT64_MAX, &seconds, error))
        return false;
    *out_ns = field.value ? MIN(MAX(seconds, 0), LONGEST_NS / SECOND_NS) * SECOND_NS : fallback_ns;
    return true;
}

static bool is_empty_string(const struct value *value)
{
    return value && value->type == VALUE_STRING && !*value->text;
}

bool field_read_choice(struct field field, const char *const *names, int *out, struct error *error)
{
    if (!field.mention)
        return true;
    *out = 0;
    return is_empty_string(field.value) || value_read_choice(field.value, names, out, error);
}

bool field_read_either(struct field field, const char *first, const char *second, bool *out,
                       struct error *error)
{
    int choice = *out;
    bool ok = field_read_choice(field, NAMES(first, second), &choice, error);

    *out = choice;
    return ok;
}

bool field_read_symbol(struct decoder *decoder, struct field field, symbol fallback, symbol *out,
                       struct error *error)
{
    const char *text = "";

    if (!field.mention)
        return true;
    if (!value_read_string(field.value, &text, error))
        return false;
    *out = *text ? symbol_intern(decoder->catalog, text) : fallback;
    return true;
}

bool field_read_time(struct decoder *decoder, struct field field, int64_t fallback_ns,
                     int64_t *out_ns, struct error *error)
{
    int64_t unix_ns = NEVER;

    if (!field.mention)
        return true;
    /* Such as Go's zero time, or the deadline of an endless grace period. */
    if (timestamp_parse(value_text(field.value, ""), &unix_ns) == PARSE_OUT_OF_RANGE) {
        *out_ns = strcmp(field.value->text, "2") < 0 ? -LONGEST_NS : LONGEST_NS;
        return true;
    }
    if (field.value && unix_ns == NEVER && !value_read_time(field.value, &unix_ns, error))
        return false;
    if (decoder->epoch_ns == NEVER)
        decoder->epoch_ns = unix_ns;
    *out_ns =
        field.value ? MAX(MIN(unix_ns - decoder->epoch_ns, LONGEST_NS), -LONGEST_NS) : fallback_ns;
    return true;
}

bool field_read_labels(struct decoder *decoder, struct field field, struct labels *out,
                       struct error *error)
{
    VECTOR(struct label) labels = {0};
    bool ok = true;

    if (!field.mention)
        return true;
    if (!value_expect(field.value, VALUE_MAP, error))
        return false;
    if (field.mention == MENTION_IN_PART) {
        FOR_EACH (label, *out) {
            if (!value_member(field.change, symbol_text(decoder->catalog, label->key)))
                vector_push(&labels, *label);
        }
    }
    FOR_EACH (member, field_members(field)) {
        struct label label = {symbol_intern(decoder->catalog, member->key), SYMBOL_EMPTY};

        /* Null removes a label in a patch, and is the empty value in a manifest. */
        if (member->type == VALUE_NULL && field.mention == MENTION_IN_PART)
            continue;
        ok = ok && field_read_symbol(decoder, field_of(member), SYMBOL_EMPTY, &label.value, error);
        vector_push(&labels, label);
    }
    *out = labels_intern(decoder->catalog, labels.items, labels.count);
    vector_free(&labels);
    return ok;
}

bool manifest_read_labels(struct decoder *decoder, const struct value *map, struct labels *labels,
                          struct error *error)
{
    return field_read_labels(decoder, field_of(map), labels, error);
}

#define STANDARD_RESOURCES NAMES("cpu", "memory", "ephemeral-storage", "pods")

static bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool manifest_check_resource_name(const struct value *member, struct error *error)
{
    const char *name = member->key;

    if (names_include(STANDARD_RESOURCES, name) || strchr(name, '/') ||
        has_prefix(name, "hugepages-") || has_prefix(name, "attachable-volumes-"))
        return true;

    const char *nearest = names_nearest(STANDARD_RESOURCES, name);

    return error_at(
        error, value_origin(member),
        "unknown resource \"%s\": use %s, or a name with a domain such as nvidia.com/gpu", name,
        nearest ? nearest : "cpu, memory, ephemeral-storage, hugepages-SIZE");
}

bool field_read_resources(struct decoder *decoder, struct field field, struct resources *out,
                          struct error *error)
{
    if (!value_expect(field.value, VALUE_MAP, error))
        return false;
    if (field.mention == MENTION_WHOLE)
        *out = (struct resources){0};
    FOR_EACH (member, field_members(field)) {
        symbol name = symbol_intern(decoder->catalog, member->key);
        int64_t amount = 0;

        /* A node may offer resources of any name, though no pod can ask for them. */
        if ((!names_include(STANDARD_RESOURCES, member->key) &&
             names_nearest(STANDARD_RESOURCES, member->key) &&
             !manifest_check_resource_name(member, error)) ||
            !value_read_quantity(member, name == SYMBOL_CPU, &amount, error))
            return false;
        if (name != SYMBOL_PODS)
            resources_set(decoder->catalog, out, name, amount);
        if (out->scalars.count > MOST_RESOURCE_KINDS)
            return error_at(error, value_origin(member), "more than %d kinds of resource",
                            MOST_RESOURCE_KINDS);
    }
    return true;
}

static uint64_t digest_of(const struct value *map)
{
    uint64_t sum = 0;

    FOR_EACH (member, value_items(map)) {
        if (member->key)
            sum += hash_word(hash_word(hash_string(member->key)) ^
                             hash_string(value_text(member, "")));
    }
    return sum;
}

bool field_read_digest(struct field field, uint64_t *out, struct error *error)
{
    if (field.mention == MENTION_WHOLE)
        *out = digest_of(field.value);
    else if (field.mention == MENTION_IN_PART)
        *out += digest_of(field.value) - digest_of(field.before);
    return value_expect(field.value, VALUE_MAP, error);
}

/*
 * Volcano's Job and OpenKruise's StatefulSet are not Kubernetes' own, and get their group appended.
 * A DaemonSet of any group keeps its pods to their nodes, and kubectl drain takes it for one.
 */
static symbol qualified_kind(struct catalog *catalog, const struct value *reference, symbol written)
{
    const char *version = value_text(value_get(reference, "apiVersion"), "");
    enum kind kind = KIND_POD;
    struct text name = {0};

    if (!strchr(version, '.') || !kind_from_name(symbol_text(catalog, written), &kind) ||
        !kind_is_workload(kind) || kind == KIND_DAEMON_SET ||
        manifest_api_group_among(reference, kind_descriptor(kind)->groups) >= 0)
        return written;
    text_printf(&name, "%s.%.*s", kind_name(kind), (int)strcspn(version, "/"), version);

    symbol qualified = symbol_intern(catalog, name.items);

    text_free(&name);
    return qualified;
}

bool field_read_owner(struct decoder *decoder, struct field references, struct owner *out,
                      struct error *error)
{
    if (!references.mention)
        return true;
    *out = (struct owner){0};
    if (!manifest_expect_maps(references.value, error))
        return false;
    FOR_EACH (reference, value_items(references.value)) {
        bool controls = false;

        if (!value_read_bool(value_get(reference, "controller"), &controls, error))
            return false;
        if (!controls)
            continue;
        if (!manifest_require_symbol(decoder, reference, "kind", &out->kind, error))
            return false;
        out->kind = qualified_kind(decoder->catalog, reference, out->kind);
        return manifest_require_symbol(decoder, reference, "name", &out->name, error);
    }
    return true;
}

bool manifest_expect_fields(struct decoder *decoder, const struct value *map,
                            const char *const *known, struct error *error)
{
    if (!value_expect(map, VALUE_MAP, error))
        return false;
    FOR_EACH (member, value_items(map)) {
        if (names_include(known, member->key))
            continue;

        const char *nearest = names_nearest(known, member->key);

        notes_add(decoder->notes, NOTE_WARNING, value_origin(member), 1,
                  "unknown field \"%s\"%s%s is ignored%s%s%s", member->key, map->key ? " in " : "",
                  map->key ? map->key : "", nearest ? "; did you mean \"" : "",
                  nearest ? nearest : "", nearest ? "\"?" : "");
    }
    return true;
}

void manifest_note_not_modelled(struct decoder *decoder, const struct value *value,
                                const char *what)
{
    if (value_is_scalar(value) || value_items(value).count)
        notes_add(decoder->notes, NOTE_NOT_MODELLED, value_origin(value), 1, "%s", what);
}

bool manifest_require_symbol(struct decoder *decoder, const struct value *map, const char *key,
                             symbol *out, struct error *error)
{
    const struct value *member = value_require(map, key, error);

    return member && field_read_symbol(decoder, field_of(member), SYMBOL_EMPTY, out, error) &&
           (*out != SYMBOL_EMPTY || value_refuse(member, error, "a name"));
}

bool manifest_expect_maps(const struct value *list, struct error *error)
{
    if (!value_expect(list, VALUE_LIST, error))
        return false;
    if (value_items(list).count > MOST_MAPS_PER_LIST)
        return error_at(error, value_origin(list), "this list has more than %d items",
                        MOST_MAPS_PER_LIST);
    FOR_EACH (item, value_items(list)) {
        if (item->type != VALUE_MAP)
            return error_at(error, value_origin(item), "each item of %s must be a map",
                            list->key ? list->key : "this list");
    }
    return true;
}

const struct value *manifest_find_item(const struct value *list, const char *key,
                                       const char *wanted)
{
    FOR_EACH (item, value_items(list)) {
        if (strcmp(value_text(value_get(item, key), ""), wanted) == 0)
            return item;
    }
    return NULL;
}

const void *manifest_read_items(struct decoder *decoder, const struct value *list, size_t item_size,
                                item_reader_fn *read, const void *context, struct error *error)
{
    if (!value_expect(list, VALUE_LIST, error) || !value_items(list).count)
        return NULL;

    char *items = memory_zeroed(list->count, item_size);
    bool ok = true;

    for (size_t i = 0; ok && i < list->count; i++)
        ok = read(decoder, &list->items[i], context, items + i * item_size, error);

    const void *interned =
        ok ? catalog_intern(decoder->catalog, items, list->count * item_size) : NULL;

    free(items);
    return interned;
}

static bool read_symbol_item(struct decoder *decoder, const struct value *item, const void *context,
                             void *out, struct error *error)
{
    (void)context;
    return field_read_symbol(decoder, field_of(item), SYMBOL_EMPTY, out, error);
}

bool manifest_read_symbols(struct decoder *decoder, const struct value *list, struct symbols *out,
                           struct error *error)
{
    return MANIFEST_READ_SLICE(decoder, list, out, read_symbol_item, NULL, error);
}
