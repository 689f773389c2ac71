#include "sim/manifests/dumps/overlay.h"

#include <string.h>

#include "core/base/hash.h"
#include "sim/manifests/apply.h"

static const char *metadata_text(const struct overlay_entry *entry, const char *key)
{
    return value_text(value_get(value_get(entry->manifest, "metadata"), key), "");
}

static const char *namespace_of(const struct overlay_entry *entry)
{
    const char *written = metadata_text(entry, "namespace");

    return *written && kind_is_namespaced(entry->kind) ? written : "default";
}

static bool is_namesake(const void *first, const void *second)
{
    const struct overlay_entry *a = first;
    const struct overlay_entry *b = second;

    return a->kind == b->kind && strcmp(metadata_text(a, "name"), metadata_text(b, "name")) == 0 &&
           strcmp(namespace_of(a), namespace_of(b)) == 0;
}

/* The entry that first had this one's name; NULL if that is this one. */
static const struct overlay_entry *find_or_add(struct map *by_name, struct overlay_entry *entry)
{
    const char *name = metadata_text(entry, "name");
    uint64_t hash = hash_word(hash_string(namespace_of(entry)) + entry->kind) ^ hash_string(name);
    const struct overlay_entry *first = map_find(by_name, hash, is_namesake, entry);

    if (!first && *name)
        map_insert(by_name, hash, entry);
    return first;
}

static enum overlay_role role_after(const struct overlay_entry *first,
                                    const struct overlay_entry *entry)
{
    const char *uid = metadata_text(entry, "uid");
    bool is_successor =
        *uid && *metadata_text(first, "uid") && strcmp(uid, metadata_text(first, "uid")) != 0;

    if (is_successor ||
        (first->manifest->file == entry->manifest->file && first->operand == entry->operand))
        return OVERLAY_STATE;
    /* A bundle may hold an object twice, as it was a moment apart. */
    if (value_equal(first->manifest, entry->manifest) ||
        (first->operand == entry->operand && manifest_is_dumped(entry->manifest)))
        return OVERLAY_COPY;
    return OVERLAY_EDIT;
}

/* `kubectl create --dry-run` writes a status without anything in it. */
static bool tells_of_a_past(const struct value *manifest)
{
    return value_items(value_get(manifest, "status")).count ||
           value_at(manifest, "spec.nodeName") || value_at(manifest, "metadata.ownerReferences");
}

static bool come_from_one_file(const struct overlay_entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (entries[i].manifest->file != entries->manifest->file ||
            entries[i].operand != entries->operand)
            return false;
    }
    return true;
}

void overlay_assign_roles(struct overlay_entry *entries, size_t count)
{
    struct map by_name = {0};
    struct map dump_files = {0};

    if (come_from_one_file(entries, count))
        return;
    for (size_t i = 0; i < count; i++) {
        if (manifest_is_dumped(entries[i].manifest))
            map_put(&dump_files, (uintptr_t)entries[i].manifest->file, entries);
    }
    for (int takes_dumps = 1; takes_dumps >= 0; takes_dumps--) {
        for (struct overlay_entry *entry = entries; entry < entries + count; entry++) {
            if ((map_get(&dump_files, (uintptr_t)entry->manifest->file) != NULL) != takes_dumps)
                continue;

            const struct overlay_entry *first = find_or_add(&by_name, entry);

            if (first)
                entry->role = role_after(first, entry);
            else if (!takes_dumps && dump_files.count && !tells_of_a_past(entry->manifest))
                entry->role = OVERLAY_ADDITION;
        }
    }
    map_free(&by_name);
    map_free(&dump_files);
}
