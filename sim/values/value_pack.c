#include "sim/values/value_pack.h"

#include <string.h>

/* Followed by the key if there is one, and then by the text or the items. */
struct packed_value {
    uint32_t count;
    uint32_t line : 28;
    uint32_t type : 3;
    uint32_t has_key : 1;
};

static bool has_items(const struct value *value)
{
    return value->type == VALUE_LIST || value->type == VALUE_MAP;
}

static void pack_string(const char *string, struct text *bytes)
{
    text_append_bytes(bytes, string, strlen(string) + 1);
}

void value_pack(const struct value *value, struct text *bytes)
{
    struct packed_value packed = {value->count, value->line, value->type, value->key != NULL};

    text_append_bytes(bytes, (const char *)&packed, sizeof packed);
    if (value->key)
        pack_string(value->key, bytes);
    if (!has_items(value))
        pack_string(value_text(value, ""), bytes);
    FOR_EACH (item, value_items(value))
        value_pack(item, bytes);
}

static const char *unpack_string(const char **next)
{
    const char *string = *next;

    *next += strlen(string) + 1;
    return string;
}

static void unpack(struct arena *arena, const char *file, const char **next, struct value *value)
{
    struct packed_value packed;

    memcpy(&packed, *next, sizeof packed);
    *next += sizeof packed;
    *value = (struct value){
        .file = file, .count = packed.count, .line = packed.line, .type = packed.type};
    if (packed.has_key)
        value->key = unpack_string(next);
    if (!has_items(value)) {
        value->text = unpack_string(next);
        return;
    }

    struct value *items = arena_alloc(arena, packed.count * sizeof *items);

    for (uint32_t i = 0; i < packed.count; i++)
        unpack(arena, file, next, &items[i]);
    value->items = items;
}

const struct value *value_unpack(struct arena *arena, const char *file, const char *bytes,
                                 size_t size)
{
    const char *next = arena_copy(arena, bytes, size);
    struct value *value = arena_alloc(arena, sizeof *value);

    unpack(arena, file, &next, value);
    return value;
}
