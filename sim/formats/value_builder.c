#include "sim/formats/value_builder.h"

#include <limits.h>
#include <string.h>

#include "core/base/hash.h"
#include "sim/values/value_index.h"

enum { LAST_LINE = (1 << 28) - 1 };

struct origin builder_origin(const struct value_builder *builder)
{
    return (struct origin){builder->file, builder->line};
}

static struct fingerprint fingerprint_of(const char *text, size_t length)
{
    struct fingerprint print = {.length = length};

    if (length >= sizeof(uint64_t)) {
        memcpy(&print.head, text, sizeof(uint64_t));
        memcpy(&print.tail, text + length - sizeof(uint64_t), sizeof(uint64_t));
    } else {
        for (size_t i = 0; i < length; i++)
            print.head = print.head << CHAR_BIT | (unsigned char)text[i];
    }
    return print;
}

static bool is_recent(const struct recent_string *recent, struct fingerprint print,
                      const char *text)
{
    return recent->text && recent->print.length == print.length &&
           recent->print.head == print.head && recent->print.tail == print.tail &&
           (print.length <= sizeof print.head + sizeof print.tail ||
            memcmp(recent->text, text, print.length) == 0);
}

const char *builder_string(struct value_builder *builder, const char *text, size_t length)
{
    struct fingerprint print = fingerprint_of(text, length);
    uint64_t hash = hash_word(print.head + (print.tail << 1) + length);
    struct recent_string *recent = &builder->recent[hash % RECENT_STRING_COUNT];

    if (is_recent(recent, print, text))
        return recent->text;
    if (memchr(text, '\0', length)) {
        error_at(builder->error, builder_origin(builder), "a string holds a NUL character");
        return NULL;
    }
    *recent = (struct recent_string){arena_copy_string(builder->arena, text, length), print};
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

bool builder_open(struct value_builder *builder, enum value_type type)
{
    if (builder->depth == DEEPEST_NESTING)
        return error_at(builder->error, builder_origin(builder), "nested more than %d levels deep",
                        DEEPEST_NESTING - 1);
    builder->open_at[builder->depth++] = builder->stack.count;
    builder_add(builder, type, NULL);
    return true;
}

struct value *builder_container(const struct value_builder *builder)
{
    return builder->depth ? &builder->stack.items[builder->open_at[builder->depth - 1]] : NULL;
}

static bool check_keys_differ(const struct value *map, struct error *error)
{
    struct value_index index = {0};
    const struct value *first = NULL;

    if (map->count > MOST_KEYS_PER_MAP)
        return error_at(error, value_origin(map), "a map has more than %d keys", MOST_KEYS_PER_MAP);
    for (size_t i = 1; i < map->count && !first; i++) {
        const struct value *member = &map->items[i];

        first = value_index_find(&index, map->items, i, member->key);
        if (first)
            error_at(error, value_origin(member),
                     "the key \"%s\" is written twice (first on line %d)%s", member->key,
                     (int)first->line,
                     names_include(NAMES("apiVersion", "kind"), member->key) ? "; is a --- missing?"
                                                                             : "");
    }
    value_index_free(&index);
    return !first;
}

bool builder_close(struct value_builder *builder)
{
    struct value *container = builder_container(builder);
    size_t first = builder->open_at[--builder->depth] + 1;
    size_t count = builder->stack.count - first;

    container->count = (uint32_t)count;
    container->items = arena_copy(builder->arena, container + 1, count * sizeof *container);
    builder->stack.count = first;
    return container->type != VALUE_MAP || count < 2 ||
           check_keys_differ(container, builder->error);
}

void builder_reset(struct value_builder *builder)
{
    builder->key = NULL;
    builder->stack.count = builder->depth = 0;
    memset(builder->recent, 0, sizeof builder->recent);
}

void builder_free(struct value_builder *builder)
{
    vector_free(&builder->stack);
}
