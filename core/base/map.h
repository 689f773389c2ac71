/*
 * A hash table of non-null pointers. A zeroed map is empty.
 *
 * Use a map in one of two ways. With `map_get`, `map_put` and `map_remove` the key is a word, such
 * as a UID, a symbol or an interned address. With `map_find`, `map_insert` and `map_erase` the key
 * lives in the value, and the caller supplies its hash.
 *
 * No result may depend on the order of MAP_FOR_EACH.
 */
#ifndef SCHEDSIM_CORE_BASE_MAP_H
#define SCHEDSIM_CORE_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
    uint64_t hash;
    void *value; /* NULL in a free entry */
};

struct map {
    struct map_entry *entries;
    size_t capacity; /* 0 or a power of two */
    size_t count;
};

void *map_get(const struct map *map, uint64_t key);
/* Returns the value that was replaced, or NULL. */
void *map_put(struct map *map, uint64_t key, void *value);
/* Returns the value that was removed, or NULL. */
void *map_remove(struct map *map, uint64_t key);

typedef bool map_matches_fn(const void *value, const void *key);

void *map_find(const struct map *map, uint64_t hash, map_matches_fn *matches, const void *key);
/* No equal value may be present. */
void map_insert(struct map *map, uint64_t hash, void *value);
/* This very value must be present. */
void map_erase(struct map *map, uint64_t hash, const void *value);

/* Before a lookup whose entry is unlikely to be in the processor's cache. */
static inline void map_prefetch(const struct map *map, uint64_t hash)
{
    if (map->count)
        __builtin_prefetch(&map->entries[hash & (map->capacity - 1)]);
}

void map_free(struct map *map);
/* Passes each value to `release` first. */
void map_free_with(struct map *map, void (*release)(void *value));

/* The next value at or after `*position`, or NULL at the end. */
void *map_next(const struct map *map, size_t *position);

/* Assigns each value to the variable `value`. The map must not change meanwhile. */
#define MAP_FOR_EACH(value, map) \
    for (size_t value##_position = 0; ((value) = map_next(map, &value##_position));)

#endif
