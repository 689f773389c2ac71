#include "sim/values/value_pool.h"

#include <string.h>

#include "core/base/hash.h"

/*
 * Alike objects stand together in a dump, so small tables that forget find nearly all that repeats,
 * and stay in the processor's cache.
 */
enum { RECENT_COUNT = 1 << 13 };

struct value_pool {
    struct arena *arena;
    bool shares_parts;
    VECTOR(struct value) stack; /* the copied items of each container on the way */
    struct recent_text {
        uint64_t hash;
        const char *text;
    } texts[RECENT_COUNT];
    struct recent_items {
        uint64_t hash;
        const struct value *items;
        size_t count;
    } lists[RECENT_COUNT];
};

struct value_pool *value_pool_create(struct arena *arena)
{
    struct value_pool *pool = NEW(struct value_pool);

    pool->arena = arena;
    return pool;
}

static const char *keep_text(struct value_pool *pool, const char *text)
{
    size_t length = strlen(text);
    uint64_t hash = hash_bytes(text, length);
    struct recent_text *recent = &pool->texts[hash % RECENT_COUNT];

    if (recent->hash != hash || !recent->text || strcmp(recent->text, text) != 0)
        *recent = (struct recent_text){hash, arena_copy_string(pool->arena, text, length)};
    return recent->text;
}

/* Their parts are kept already, so addresses tell. */
static bool are_the_same(const struct value *a, const struct value *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (a[i].key != b[i].key || a[i].text != b[i].text || a[i].type != b[i].type ||
            a[i].file != b[i].file)
            return false;
    }
    return true;
}

static const struct value *keep_items(struct value_pool *pool, const struct value *items,
                                      size_t count)
{
    uint64_t hash = count;

    for (size_t i = 0; i < count; i++)
        hash = hash_word(hash + (uintptr_t)items[i].key) + (uintptr_t)items[i].text;
    hash = hash_word(hash);

    struct recent_items *recent = &pool->lists[hash % RECENT_COUNT];

    if (!pool->shares_parts || recent->hash != hash || recent->count != count ||
        !are_the_same(recent->items, items, count))
        *recent = (struct recent_items){hash, arena_copy(pool->arena, items, count * sizeof *items),
                                        count};
    return recent->items;
}

static void push_copy(struct value_pool *pool, const struct value *value)
{
    struct value copy = *value;
    size_t first = pool->stack.count;

    copy.key = value->key ? keep_text(pool, value->key) : NULL;
    if (value->type != VALUE_LIST && value->type != VALUE_MAP) {
        copy.text = keep_text(pool, value->text);
    } else {
        FOR_EACH (item, *value)
            push_copy(pool, item);
        copy.items =
            value->count ? keep_items(pool, pool->stack.items + first, value->count) : NULL;
        pool->stack.count = first;
    }
    vector_push(&pool->stack, copy);
}

const struct value *value_pool_keep(struct value_pool *pool, const struct value *value,
                                    bool shares_parts)
{
    pool->shares_parts = shares_parts;
    pool->stack.count = 0;
    push_copy(pool, value);
    return arena_copy(pool->arena, pool->stack.items, sizeof *value);
}

void value_pool_destroy(struct value_pool *pool)
{
    if (!pool)
        return;
    vector_free(&pool->stack);
    free(pool);
}
