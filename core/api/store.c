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

struct store_entry *store_find(const struct store *store, enum kind kind, symbol namespace,
                               const char *name)
{
    struct object key = {.kind = kind, .namespace = namespace, .name = name};

    return map_find(&store->by_name, hash_name(&key), has_name, &key);
}

const void *store_get(const struct store *store, enum kind kind, symbol namespace, const char *name)
{
    const struct store_entry *entry = store_find(store, kind, namespace, name);

    return entry ? entry->object : NULL;
}

struct store_entry *store_claim(struct store *store, const void *object)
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
    return entry;
}

const void *store_replace(struct store *store, struct store_entry *entry, const void *object)
{
    const struct object *replaced = entry->object;

    entry->object = object_retain(object);
    store->revisions[entry->object->kind]++;
    if (store->changed)
        store->changed(store, replaced, object);
    return replaced;
}

const void *store_put(struct store *store, const void *object)
{
    return store_replace(store, store_claim(store, object), object);
}

const void *store_erase(struct store *store, struct store_entry *entry)
{
    const struct object *removed = entry->object;

    map_erase(&store->by_name, entry->hash, entry);
    list_remove(&store->of_kind[removed->kind], &entry->link);
    store->revisions[removed->kind]++;
    free(entry);
    if (store->changed)
        store->changed(store, removed, NULL);
    return removed;
}

const void *store_remove(struct store *store, const void *object)
{
    struct store_entry *entry = map_find(&store->by_name, hash_name(object), has_name, object);

    return entry ? store_erase(store, entry) : NULL;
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
