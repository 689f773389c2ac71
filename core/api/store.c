#include "core/api/store.h"

#include <string.h>

#include "core/base/hash.h"

static uint64_t hash_name(const struct object *key)
{
    return hash_string(key->name) ^ hash_word((uint64_t)key->kind << 32 | key->namespace);
}

static bool has_name(const void *value, const void *key)
{
    const struct object *a = ((const struct store_entry *)value)->object;
    const struct object *b = key;

    return a->kind == b->kind && a->namespace == b->namespace && strcmp(a->name, b->name) == 0;
}

const void *store_get(const struct store *store, enum kind kind, symbol namespace, const char *name)
{
    struct object key = {.kind = kind, .namespace = namespace, .name = name};
    const struct store_entry *entry = map_find(&store->by_name, hash_name(&key), has_name, &key);

    return entry ? entry->object : NULL;
}

const void *store_put(struct store *store, const void *object)
{
    const struct object *meta = object;
    uint64_t hash = hash_name(meta);
    struct store_entry *entry = map_find(&store->by_name, hash, has_name, meta);

    if (!entry) {
        entry = NEW(struct store_entry);
        entry->hash = hash;
        map_insert(&store->by_name, hash, entry);
        list_append(&store->of_kind[meta->kind], &entry->link);
    }

    const struct object *replaced = entry->object;

    entry->object = object_retain(meta);
    store->revisions[meta->kind]++;
    return replaced;
}

const void *store_remove(struct store *store, const void *object)
{
    struct store_entry *entry = map_find(&store->by_name, hash_name(object), has_name, object);

    if (!entry)
        return NULL;

    const struct object *removed = entry->object;

    map_erase(&store->by_name, entry->hash, entry);
    list_remove(&store->of_kind[removed->kind], &entry->link);
    store->revisions[removed->kind]++;
    free(entry);
    return removed;
}

void store_free(struct store *store)
{
    for (size_t kind = 0; kind < KIND_LIMIT; kind++) {
        LIST_FOR_EACH (link, store->of_kind[kind]) {
            object_release(store_object_at(link));
            free(CONTAINER_OF(link, struct store_entry, link));
        }
    }
    map_free(&store->by_name);
}
