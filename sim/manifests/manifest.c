/* What all kinds share: telling the kind, the metadata, and patching. */
#include <stdio.h>
#include <string.h>

#include "core/api/pod.h"
#include "sim/extensions/libraries.h"
#include "sim/manifests/readers.h"

enum { LONGEST_NAME = 253, LONGEST_GENERATED_PREFIX = 58, SUFFIX_LENGTH = 5 };

#define KIND(enumerator, decoder, ...) extern const struct kind_decoder decoder##_decoder;
#include "core/api/kind_list.h"
#undef KIND
extern const struct kind_decoder labelled_decoder;

static const struct kind_decoder *decoder_of(enum kind kind)
{
    static const struct kind_decoder *const decoders[] = {
#define KIND(enumerator, decoder, ...) [enumerator] = &decoder##_decoder,
#include "core/api/kind_list.h"
#undef KIND
        [KIND_FIRST_CUSTOM] = &labelled_decoder,
    };

    return decoders[MIN(kind, KIND_FIRST_CUSTOM)];
}

#define METADATA_FIELDS                                                                           \
    NAMES("name", "labels", "namespace", "annotations", "generateName", "uid", "resourceVersion", \
          "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",   \
          "ownerReferences", "finalizers", "managedFields", "selfLink", "clusterName")

int manifest_api_group_among(const struct value *manifest, const char *const *groups)
{
    const char *version = value_text(value_get(manifest, "apiVersion"), "");
    const char *slash = strchr(version, '/');

    if (!slash)
        return 0;
    for (int i = 0; groups[i]; i++) {
        if (strlen(groups[i]) == (size_t)(slash - version) &&
            strncmp(groups[i], version, (size_t)(slash - version)) == 0)
            return i;
    }
    return -1;
}

bool manifest_kind(const struct value *manifest, enum kind *kind)
{
    const char *written = value_text(value_get(manifest, "kind"), "");
    const char *name;

    for (enum kind candidate = 0; (name = known_kind_name(candidate)); candidate++) {
        if (strcmp(name, written) == 0 &&
            (candidate >= KIND_FIRST_CUSTOM ||
             manifest_api_group_among(manifest, kind_descriptor(candidate)->groups) >= 0)) {
            *kind = candidate;
            return true;
        }
    }
    return false;
}

const struct value *manifest_in_list(struct arena *arena, const struct value *item,
                                     const struct value *list)
{
    const char *kind = value_text(value_get(list, "kind"), "List");
    size_t length = strlen(kind) - strlen("List");

    if (!length || item->type != VALUE_MAP || value_get(item, "kind"))
        return item;
    item = value_with(arena, item, "apiVersion", value_get(list, "apiVersion"));
    return value_with(arena, item, "kind",
                      value_of_text(arena, arena_copy_string(arena, kind, length), item));
}

bool manifest_is_list(const struct value *manifest)
{
    const char *kind = value_text(value_get(manifest, "kind"), "List");
    size_t length = strlen(kind);

    /* A custom resource may be called so too, and then has a name. */
    return length >= strlen("List") && strcmp(kind + length - strlen("List"), "List") == 0 &&
           value_member(manifest, "items") &&
           (length == strlen("List") || !value_at(manifest, "metadata.name"));
}

static void list_kinds(const char *names[KIND_LIMIT + 1])
{
    for (int kind = 0; kind <= KIND_LIMIT; kind++)
        names[kind] = known_kind_name((enum kind)kind);
}

bool manifest_read_kind(const struct value *value, enum kind *kind, struct error *error)
{
    const char *names[KIND_LIMIT + 1];
    int choice = (int)*kind;

    list_kinds(names);
    if (!value_read_choice(value, names, &choice, error))
        return false;
    *kind = (enum kind)choice;
    return true;
}

/* The stride is prime to the number of suffixes, so none comes twice before all are used. */
static void generate_name(struct decoder *decoder, const char *prefix, char name[LONGEST_NAME + 1])
{
    static const char letters[] = "bcdfghjklmnpqrstvwxz2456789";
    const uint64_t stride = 8868101;
    uint64_t number = ++decoder->generated_names * stride;
    size_t length = strnlen(prefix, LONGEST_GENERATED_PREFIX);

    memcpy(name, prefix, length);
    for (int i = 0; i < SUFFIX_LENGTH; i++, number /= strlen(letters))
        name[length++] = letters[number % strlen(letters)];
    name[length] = '\0';
}

bool manifest_name_is_valid(const char *name)
{
    return strlen(name) <= LONGEST_NAME && !strchr(name, '/');
}

static bool read_name(const struct value *value, const char **name, struct error *error)
{
    if (!value_read_string(value, name, error))
        return false;
    return manifest_name_is_valid(*name) ||
           value_refuse(value, error, "at most %d characters, without a slash", LONGEST_NAME);
}

static struct object *new_object(struct decoder *decoder, enum kind kind,
                                 const struct value *manifest, struct error *error)
{
    const struct value *metadata = value_require(manifest, "metadata", error);
    char generated[LONGEST_NAME + 1];
    const char *name = "";
    const char *prefix = "";
    const char *namespace = "";

    if (!metadata || !manifest_expect_fields(decoder, metadata, METADATA_FIELDS, error) ||
        !read_name(value_get(metadata, "name"), &name, error) ||
        !read_name(value_get(metadata, "generateName"), &prefix, error) ||
        !read_name(value_get(metadata, "namespace"), &namespace, error))
        return NULL;
    if (!*name && !*prefix) {
        error_at(error, value_origin(metadata), "a %s needs metadata.name", known_kind_name(kind));
        return NULL;
    }
    if (!*name)
        generate_name(decoder, prefix, generated);

    symbol home = *namespace ? symbol_intern(decoder->catalog, namespace) : SYMBOL_DEFAULT;

    return object_new(kind, decoder_of(kind)->size,
                      known_kind_is_namespaced(kind) ? home : SYMBOL_EMPTY,
                      *name ? name : generated);
}

static bool read_new_object(struct decoder *decoder, struct field manifest, struct object *object,
                            struct error *error)
{
    struct field metadata = field_get(manifest, "metadata");

    object->manifest = manifest.value;
    object->generation = 1;
    return value_read_integer(value_get(metadata.value, "generation"), 0, INT64_MAX / 2,
                              &object->generation, error) &&
           field_read_time(decoder, field_get(metadata, "creationTimestamp"), 0,
                           &object->created_ns, error) &&
           decoder_of(object->kind)->read(decoder, manifest, object, error);
}

static bool check_sections(const struct value *manifest, struct error *error)
{
    return value_expect(manifest, VALUE_MAP, error) &&
           value_expect(value_get(manifest, "metadata"), VALUE_MAP, error) &&
           value_expect(value_get(manifest, "spec"), VALUE_MAP, error) &&
           value_expect(value_get(manifest, "status"), VALUE_MAP, error);
}

bool manifest_decode(struct decoder *decoder, const struct value *manifest, struct object **object,
                     struct error *error)
{
    const struct value *written = value_require(manifest, "kind", error);
    enum kind kind = KIND_POD;

    *object = NULL;
    if (!written || !value_expect(written, VALUE_STRING, error))
        return false;
    if (!manifest_kind(manifest, &kind)) {
        manifest_note_unknown_kind(decoder->notes, manifest);
        return true;
    }

    struct object *decoded =
        check_sections(manifest, error) ? new_object(decoder, kind, manifest, error) : NULL;

    if (!decoded)
        return false;
    if (read_new_object(decoder, field_of(manifest), decoded, error))
        *object = decoded;
    else
        object_release(decoded);
    return *object != NULL;
}

struct pod *manifest_decode_sibling(struct decoder *decoder, const struct value *manifest,
                                    const struct pod *sibling, struct error *error)
{
    static const struct value sections[] = {{.key = "metadata"}, {.key = "status"}};
    static const struct value all_but_spec = {
        .items = sections, .count = COUNT_OF(sections), .type = VALUE_MAP};
    struct field field = {manifest, sibling->meta.manifest, &all_but_spec, MENTION_IN_PART};
    struct pod *pod = as_editable_pod(
        check_sections(manifest, error) ? new_object(decoder, KIND_POD, manifest, error) : NULL);

    if (!pod)
        return NULL;
    pod->shape = shape_retain(sibling->shape);
    pod->real_wait_ns = NEVER;
    if (field_read_symbol(decoder, field_of(value_at(manifest, "spec.nodeName")), SYMBOL_EMPTY,
                          &pod->node, error) &&
        read_new_object(decoder, field, &pod->meta, error))
        return pod;
    object_release(pod);
    return NULL;
}

void manifest_forget(struct object *object)
{
    object->manifest = NULL;
    if (kind_is_workload(object->kind))
        as_editable_workload(object)->pod_spec = as_editable_workload(object)->pod_template = NULL;
}

static bool check_unchanged(const struct value *value, const char *current, struct error *error)
{
    return strcmp(value_text(value, current), current) == 0 ||
           error_at(error, value_origin(value), "a patch cannot change %s", value->key);
}

/*
 * Labels, and all of a node but its annotations and finalizers, are patched in the object itself.
 * Only other patches need the manifest to follow them, at a cost in memory; but a loaded plugin may
 * read any field.
 */
static bool needs_merging(const struct object *current, const struct value *patch)
{
    const struct value *metadata = value_member(patch, "metadata");

    if (library_at(0))
        return true;
    if (current->kind == KIND_NODE)
        return value_member(metadata, "annotations") || value_member(metadata, "finalizers") ||
               value_member(metadata, "deletionTimestamp");
    return patch->count != 1 || value_items(metadata).count != 1 ||
           !value_member(metadata, "labels");
}

static bool check_patch(const struct decoder *decoder, const struct object *current,
                        const struct value *patch, struct error *error)
{
    if (patch->type != VALUE_MAP)
        return value_refuse(patch, error, "a map");

    return check_sections(patch, error) &&
           check_unchanged(value_get(patch, "kind"), known_kind_name(current->kind), error) &&
           check_unchanged(value_at(patch, "metadata.name"), current->name, error) &&
           check_unchanged(value_at(patch, "metadata.namespace"),
                           symbol_text(decoder->catalog, current->namespace), error);
}

struct object *manifest_patch(struct decoder *decoder, const struct object *current,
                              const struct value *patch, struct error *error)
{
    if (!check_patch(decoder, current, patch, error) ||
        !manifest_expect_fields(decoder, value_get(patch, "metadata"), METADATA_FIELDS, error))
        return NULL;

    struct object *next = object_clone(current);
    struct field manifest = {patch, current->manifest, patch, MENTION_IN_PART};

    if (needs_merging(current, patch))
        manifest.value = next->manifest = value_merge(&decoder->arena, current->manifest, patch);
    if (current->kind == KIND_POD && as_pod(current)->template && library_at(0))
        as_editable_pod(next)->template =
            value_merge(&decoder->arena, as_pod(current)->template, patch);

    struct field spec = field_get(manifest, "spec");

    next->generation += spec.mention && !value_equal(spec.value, spec.before);
    if (decoder_of(current->kind)->read(decoder, manifest, next, error))
        return next;
    object_release(next);
    return NULL;
}
