#include "sim/formats/json_repeats.h"

#include <string.h>

#include "core/base/hash.h"

enum { PLACE_COUNT = 2048, LONGEST_REPEAT_BYTES = 32 * 1024 };

struct open_container {
    uint64_t place;
    const char *start; /* NULL if there is nothing to learn from it */
    int64_t line;
};

struct json_repeats {
    struct value_pool *pool;
    struct open_container open[DEEPEST_NESTING + 1]; /* by the builder's depth */
    struct json_repeat by_place[PLACE_COUNT];
};

struct json_repeats *json_repeats_create(void)
{
    return NEW(struct json_repeats);
}

void json_repeats_use_pool(struct json_repeats *repeats, struct value_pool *pool)
{
    repeats->pool = pool;
}

void json_repeats_destroy(struct json_repeats *repeats)
{
    for (size_t i = 0; repeats && i < PLACE_COUNT; i++)
        text_free(&repeats->by_place[i].text);
    free(repeats);
}

/* A hash of the item's kind, since kinds may take turns, and of the path from there. */
static uint64_t place_of(const struct json_repeats *repeats, const struct value_builder *builder)
{
    const struct value *container = builder_container(builder);
    const struct value *parent = &builder->stack.items[builder->open_at[builder->depth - 2]];
    struct value before = {
        .items = parent + 1, .count = (uint32_t)(container - parent - 1), .type = parent->type};
    uint64_t parent_place = builder->depth == builder->items_depth + 2
                                ? hash_string(value_text(value_get(&before, "kind"), ""))
                                : repeats->open[builder->depth - 1].place;

    return hash_word(parent_place + (container->key ? hash_string(container->key) : before.count));
}

static bool begins_with(const char *text, size_t size, size_t depth,
                        const struct json_repeat *repeat)
{
    return repeat->depth == depth && repeat->text.count <= size &&
           memcmp(text, repeat->text.items, repeat->text.count) == 0;
}

const struct json_repeat *json_repeats_open(struct json_repeats *repeats,
                                            const struct value_builder *builder,
                                            const char *bracket, size_t size, int64_t line)
{
    struct open_container *open = &repeats->open[builder->depth];

    open->start = NULL;
    if (!repeats->pool || !builder->items_depth || builder->depth < builder->items_depth + 2)
        return NULL;
    open->place = place_of(repeats, builder);

    const struct json_repeat *repeat = &repeats->by_place[open->place % PLACE_COUNT];

    if (repeat->value.type != VALUE_NULL && begins_with(bracket, size, builder->depth, repeat))
        return repeat;
    open->start = bracket;
    open->line = line;
    return NULL;
}

void json_repeats_close(struct json_repeats *repeats, struct value_builder *builder,
                        const char *end, int64_t line)
{
    size_t depth = builder->depth + 1;
    const struct open_container *closed = &repeats->open[depth];
    struct json_repeat *repeat = &repeats->by_place[closed->place % PLACE_COUNT];

    if (!closed->start || end - closed->start > LONGEST_REPEAT_BYTES)
        return;

    size_t size = (size_t)(end - closed->start);
    struct value *value = &builder->stack.items[builder->stack.count - 1];

    if (begins_with(closed->start, size, depth, repeat)) {
        value_pool_share(repeats->pool, value);
        repeat->value = *value;
        return;
    }
    text_clear(&repeat->text);
    text_append_bytes(&repeat->text, closed->start, size);
    *repeat = (struct json_repeat){repeat->text, depth, line - closed->line};
}

void json_repeats_lose_text(struct json_repeats *repeats)
{
    for (size_t i = 0; i < COUNT_OF(repeats->open); i++)
        repeats->open[i].start = NULL;
}
