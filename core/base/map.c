/* Linear probing, at most half full, with backward-shift deletion so that churn leaves no trace. */
#include "core/base/map.h"

#include <assert.h>
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/base/memory.h"

enum { SMALLEST_CAPACITY = 8 };

static struct map_entry *locate(const struct map *map, uint64_t hash, map_matches_fn *matches,
                                const void *key)
{
    size_t mask = map->capacity - 1;

    if (!map->count)
        return NULL;
    for (size_t i = hash & mask; map->entries[i].value; i = (i + 1) & mask) {
        struct map_entry *entry = &map->entries[i];

        if (entry->hash == hash && (!matches || matches(entry->value, key)))
            return entry;
    }
    return NULL;
}

static void place(struct map *map, struct map_entry entry)
{
    size_t mask = map->capacity - 1;
    size_t i = entry.hash & mask;

    while (map->entries[i].value)
        i = (i + 1) & mask;
    map->entries[i] = entry;
}

static void grow(struct map *map)
{
    struct map old = *map;

    map->capacity = MAX(old.capacity * 2, SMALLEST_CAPACITY);
    map->entries = memory_zeroed(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].value)
            place(map, old.entries[i]);
    }
    free(old.entries);
}

static void vacate(struct map *map, const struct map_entry *entry)
{
    size_t mask = map->capacity - 1;
    size_t gap = (size_t)(entry - map->entries);

    for (size_t i = (gap + 1) & mask; map->entries[i].value; i = (i + 1) & mask) {
        size_t displacement = (i - map->entries[i].hash) & mask;

        if (displacement >= ((i - gap) & mask)) {
            map->entries[gap] = map->entries[i];
            gap = i;
        }
    }
    map->entries[gap].value = NULL;
    map->count--;
}

void *map_find(const struct map *map, uint64_t hash, map_matches_fn *matches, const void *key)
{
    const struct map_entry *entry = locate(map, hash, matches, key);

    return entry ? entry->value : NULL;
}

void map_insert(struct map *map, uint64_t hash, void *value)
{
    assert(value);
    if (++map->count * 2 > map->capacity)
        grow(map);
    place(map, (struct map_entry){hash, value});
}

static bool is_same_value(const void *value, const void *key)
{
    return value == key;
}

void map_erase(struct map *map, uint64_t hash, const void *value)
{
    const struct map_entry *entry = locate(map, hash, is_same_value, value);

    assert(entry);
    vacate(map, entry);
}

void *map_get(const struct map *map, uint64_t key)
{
    return map_find(map, hash_word(key), NULL, NULL);
}

void *map_put(struct map *map, uint64_t key, void *value)
{
    uint64_t hash = hash_word(key);
    struct map_entry *entry = locate(map, hash, NULL, NULL);

    if (!entry) {
        map_insert(map, hash, value);
        return NULL;
    }

    void *replaced = entry->value;

    entry->value = value;
    return replaced;
}

void *map_remove(struct map *map, uint64_t key)
{
    const struct map_entry *entry = locate(map, hash_word(key), NULL, NULL);

    if (!entry)
        return NULL;

    void *removed = entry->value;

    vacate(map, entry);
    return removed;
}

void *map_next(const struct map *map, size_t *position)
{
    while (*position < map->capacity) {
        void *value = map->entries[(*position)++].value;

        if (value)
            return value;
    }
    return NULL;
}

void map_free(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}

void map_free_with(struct map *map, void (*release)(void *value))
{
    void *value;

    MAP_FOR_EACH (value, map)
        release(value);
    map_free(map);
}
