#include "sim/values/value_pool.h"

#include "sim/values/recent_text.h"

/*
 * Alike objects stand together in a dump, so small tables that forget find nearly all that repeats,
 * and stay in the processor's cache.
 */
enum { RECENT_COUNT = 1 << 13, SHARED_COUNT = 1 << 10 };

struct value_pool {
    struct arena *arena;
    bool shares_parts;
    VECTOR(struct value) stack; /* the copied items of each container on the way */
    struct recent_text texts[RECENT_COUNT];
    struct recent_items {
        uint64_t hash;
        const struct value *items;
        size_t count;
    } lists[RECENT_COUNT];
    const struct value *shared[SHARED_COUNT]; /* items that `value_pool_share` gave out */
};

struct value_pool *value_pool_create(struct arena *arena)
{
    struct value_pool *pool = NEW(struct value_pool);

    pool->arena = arena;
    return pool;
}

static const char *keep_text(struct value_pool *pool, const char *text)
{
    struct recent_text wanted = recent_text_of(text, strlen(text));
    struct recent_text *recent = &pool->texts[recent_text_hash(wanted) % RECENT_COUNT];

    if (!recent_text_is(recent, wanted)) {
        *recent = wanted;
        recent->text = arena_copy_string(pool->arena, text, wanted.length);
    }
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

static const struct value **place_among_shared(struct value_pool *pool, const struct value *items)
{
    return &pool->shared[hash_word((uintptr_t)items) % SHARED_COUNT];
}

static void push_copy(struct value_pool *pool, const struct value *value)
{
    size_t at = pool->stack.count;

    vector_push(&pool->stack, *value);
    if (value->key)
        pool->stack.items[at].key = keep_text(pool, value->key);
    if (value->type != VALUE_LIST && value->type != VALUE_MAP) {
        pool->stack.items[at].text = keep_text(pool, value->text);
    } else if (*place_among_shared(pool, value->items) != value->items) {
        FOR_EACH (item, *value)
            push_copy(pool, item);
        pool->stack.items[at].items =
            value->count ? keep_items(pool, &pool->stack.items[at + 1], value->count) : NULL;
        pool->stack.count = at + 1;
    }
}

const struct value *value_pool_keep(struct value_pool *pool, const struct value *value,
                                    bool shares_parts)
{
    pool->shares_parts = shares_parts;
    push_copy(pool, value);
    pool->stack.count = 0;
    return arena_copy(pool->arena, pool->stack.items, sizeof *value);
}

void value_pool_share(struct value_pool *pool, struct value *value)
{
    pool->shares_parts = true;
    push_copy(pool, value);
    *value = vector_pop(&pool->stack);
    if (value->count)
        *place_among_shared(pool, value->items) = value->items;
}

void value_pool_destroy(struct value_pool *pool)
{
    if (!pool)
        return;
    vector_free(&pool->stack);
    free(pool);
}
