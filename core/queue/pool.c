#include "core/queue/pool.h"

#include <string.h>

#include "core/base/hash.h"

static struct pool_class *class_of(struct pool *pool, const struct queue_entry *entry)
{
    FOR_EACH (known, pool->classes) {
        if ((*known)->rejectors == entry->rejectors && (*known)->gate == entry->gate &&
            (*known)->profile == entry->profile)
            return *known;
    }

    struct pool_class *class = NEW(struct pool_class);

    *class = (struct pool_class){entry->profile, entry->rejectors, entry->gate};
    vector_push(&pool->classes, class);
    return class;
}

static bool has_key(const void *value, const void *key)
{
    return memcmp(&((const struct pool_group *)value)->key, key, sizeof(struct pool_key)) == 0;
}

static struct pool_group *group_of(struct pool *pool, struct pool_key key)
{
    uint64_t hash = hash_bytes(&key, sizeof key);
    struct pool_group *group = map_find(&pool->groups, hash, has_key, &key);

    if (!group) {
        group = NEW(struct pool_group);
        group->key = key;
        shape_retain(key.shape);
        map_insert(&pool->groups, hash, group);
        list_append(&key.class->groups, &group->link);
    }
    return group;
}

static void join_group(const struct pool *pool, struct queue_entry *entry)
{
    struct pool_group *group = entry->group;
    struct list_link *older = group->entries.last;

    /* Only a pod that comes from another group is older than the last. */
    while (pool->keeps_queue_order && older && pool_entry_at(older)->sequence > entry->sequence)
        older = older->previous;
    list_insert_after(&group->entries, older, &entry->group_link);
    group->missed += entry->miss.dropped_by != NULL;
}

void pool_add(struct pool *pool, struct queue_entry *entry, bool nominated, bool alone)
{
    struct pool_class *class = class_of(pool, entry);

    entry->group = group_of(pool, (struct pool_key){class, entry->pod->shape,
                                                    alone ? entry->pod->meta.uid : 0, nominated});
    join_group(pool, entry);
    class->pod_count++;
    pool->pod_count++;
    pool->gang_pod_count += entry->group->key.shape->group != SYMBOL_EMPTY;
    if (entry->gate && !pool->flushes_gated)
        return;

    /* Only a pod that changed its shape in the pool is older than the last. */
    struct list_link *older = pool->by_age.last;

    while (older && entry_aged_from_ns(CONTAINER_OF(older, struct queue_entry, age_link)) >
                        entry_aged_from_ns(entry))
        older = older->previous;
    list_insert_after(&pool->by_age, older, &entry->age_link);
}

static void free_group(void *value)
{
    struct pool_group *group = value;

    shape_release(group->key.shape);
    free(group);
}

void pool_remove(struct pool *pool, struct queue_entry *entry)
{
    struct pool_group *group = entry->group;
    struct pool_class *class = group->key.class;

    if (!class->gate || pool->flushes_gated)
        list_remove(&pool->by_age, &entry->age_link);
    list_remove(&group->entries, &entry->group_link);
    group->missed -= entry->miss.dropped_by != NULL;
    entry->group = NULL;
    class->pod_count--;
    pool->pod_count--;
    pool->gang_pod_count -= group->key.shape->group != SYMBOL_EMPTY;
    if (group->entries.count)
        return;
    if (heap_is_linked(&group->hope_link))
        heap_remove(&pool->hopes, &group->hope_link);
    list_remove(&class->groups, &group->link);
    map_erase(&pool->groups, hash_bytes(&group->key, sizeof group->key), group);
    free_group(group);
}

void pool_free(struct pool *pool)
{
    map_free_with(&pool->groups, free_group);
    FOR_EACH (class, pool->classes)
        free(*class);
    vector_free(&pool->classes);
    vector_free(&pool->hopes);
}
