#include "sim/formats/value_builder.h"

#include <string.h>

#include "sim/values/value_index.h"

enum { LAST_LINE = (1 << 28) - 1, ITEM_ARENA_BYTES = 128 * 1024 };

struct origin builder_origin(const struct value_builder *builder)
{
    return (struct origin){builder->file, builder->line};
}

static const char *copy_without_nuls(struct arena *arena, const char *text, size_t length)
{
    struct text replaced = {0};

    for (size_t i = 0; i < length; i++)
        text_append(&replaced, text[i] ? (char[]){text[i], '\0'} : "\uFFFD");
    text = arena_copy_string(arena, replaced.items, replaced.count);
    text_free(&replaced);
    return text;
}

const char *builder_string(struct value_builder *builder, const char *text, size_t length)
{
    struct recent_text wanted = recent_text_of(text, length);
    struct recent_text *recent = &builder->recent[recent_text_hash(wanted) % RECENT_STRING_COUNT];

    if (recent_text_is(recent, wanted))
        return recent->text;
    builder->copied_bytes += length;
    if (memchr(text, '\0', length))
        return copy_without_nuls(builder->arena, text, length);
    *recent = wanted;
    recent->text = arena_copy_string(builder->arena, text, length);
    return recent->text;
}

void builder_add(struct value_builder *builder, enum value_type type, const char *text)
{
    vector_push(&builder->stack, (struct value){
                                     .key = builder->key,
                                     .file = builder->file,
                                     .text = text,
                                     .line = (uint32_t)MIN(builder->line, LAST_LINE),
                                     .type = type,
                                 });
    builder->key = NULL;
}

static bool opens_items(const struct value_builder *builder)
{
    return builder->taker.take && (builder->depth == builder->top_depth ||
                                   (builder->depth == builder->top_depth + 1 && builder->key &&
                                    strcmp(builder->key, "items") == 0));
}

bool builder_open(struct value_builder *builder, enum value_type type)
{
    if (builder->depth == DEEPEST_NESTING)
        return error_at(builder->error, builder_origin(builder), "nested more than %d levels deep",
                        DEEPEST_NESTING - 1);
    if (type == VALUE_LIST && opens_items(builder)) {
        builder->items_depth = builder->depth + 1;
        builder->arena = &builder->item_arena;
    }
    builder->open_at[builder->depth++] = builder->stack.count;
    builder_add(builder, type, NULL);
    return true;
}

struct value *builder_container(const struct value_builder *builder)
{
    return builder->depth ? &builder->stack.items[builder->open_at[builder->depth - 1]] : NULL;
}

/* Templates often write a label twice, to no harm. The repetition is dropped. */
static bool check_keys_differ(struct value *map, struct value *members, struct error *error)
{
    struct value_index index = {0};
    uint32_t kept = 1;

    if (map->count > MOST_KEYS_PER_MAP)
        return error_at(error, value_origin(map), "a map has more than %d keys", MOST_KEYS_PER_MAP);
    for (const struct value *member = members + 1; member < members + map->count; member++) {
        const struct value *first = value_index_find(&index, members, kept, member->key);

        if (!first) {
            members[kept++] = *member;
            continue;
        }

        bool opens_manifest = names_include(NAMES("apiVersion", "kind"), member->key);

        if (opens_manifest || !value_equal(first, member))
            error_at(error, value_origin(member),
                     "the key \"%s\" is written twice (first on line %d)%s", member->key,
                     (int)first->line, opens_manifest ? "; is a --- missing?" : "");
    }
    value_index_free(&index);
    map->count = kept;
    return !error_is_set(error);
}

bool builder_close(struct value_builder *builder)
{
    struct value *container = builder_container(builder);
    size_t first = builder->open_at[--builder->depth] + 1;
    size_t count = builder->stack.count - first;

    if (builder->depth < builder->items_depth)
        builder->items_depth = 0;
    if (!count)
        return true;
    container->count = (uint32_t)count;

    bool ok = container->type != VALUE_MAP || count < 2 ||
              check_keys_differ(container, container + 1, builder->error);

    builder->copied_bytes += count * sizeof *container;
    container->items =
        arena_copy(builder->arena, container + 1, container->count * sizeof *container);
    builder->stack.count = first;
    return ok;
}

static void forget(struct value_builder *builder, struct arena *arena)
{
    if (builder->keeps_memory)
        return;
    arena_reset(arena);
    builder->copied_bytes = 0;
    memset(builder->recent, 0, sizeof builder->recent);
}

bool builder_offer_item(struct value_builder *builder)
{
    if (!builder->items_depth || builder->depth != builder->items_depth)
        return false;

    const struct value *list = builder_container(builder);
    const struct value *item = &builder->stack.items[builder->stack.count - 1];
    const struct value *top = &builder->stack.items[builder->open_at[builder->top_depth]];
    struct value holder = *top;

    holder.items = top + 1;
    holder.count = (uint32_t)(list - top);
    /* What follows an item that was left stays too, in its order. */
    if (item != list + 1 || item->type != VALUE_MAP ||
        !builder->taker.take(builder->taker.context, item, top == list ? NULL : &holder))
        return false;
    builder->stack.count--;
    /* Until then, the next items find their keys among the recent strings. */
    if (builder->copied_bytes > ITEM_ARENA_BYTES)
        forget(builder, &builder->item_arena);
    return true;
}

void builder_reset(struct value_builder *builder)
{
    builder->key = NULL;
    builder->stack.count = builder->depth = builder->top_depth;
    builder->items_depth = 0;
    builder->arena = &builder->own_arena;
    forget(builder, &builder->own_arena);
    if (!builder->keeps_memory)
        arena_reset(&builder->item_arena);
}

void builder_free(struct value_builder *builder)
{
    vector_free(&builder->stack);
    arena_free(&builder->own_arena);
    arena_free(&builder->item_arena);
}
