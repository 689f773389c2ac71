#include "sim/values/building.h"

#include <inttypes.h>

const struct value value_null = {.text = "null", .type = VALUE_NULL};
const struct value value_true = {.text = "true", .type = VALUE_BOOLEAN};
const struct value value_false = {.text = "false", .type = VALUE_BOOLEAN};

const struct value *value_string(struct arena *arena, const char *text)
{
    return value_of_text(arena, text, &value_null);
}

const struct value *value_integer(struct arena *arena, int64_t integer)
{
    struct text digits = {0};

    text_printf(&digits, "%" PRId64, integer);

    struct value number = *value_string(arena, text_string(&digits));

    number.type = VALUE_NUMBER;
    text_free(&digits);
    return arena_copy(arena, &number, sizeof number);
}

const struct value *value_with_text(struct arena *arena, const struct value *map, const char *key,
                                    const char *text)
{
    return value_with(arena, map, key, value_string(arena, text));
}

const struct value *value_list(struct arena *arena, struct item_list *items)
{
    const struct value *list = value_of_items(arena, items->items, items->count, &value_null);

    vector_free(items);
    return list;
}

const struct value *value_appended(struct arena *arena, const struct value *list,
                                   const struct value *item)
{
    struct item_list items = {0};

    FOR_EACH (old, value_items(list))
        vector_push(&items, *old);
    vector_push(&items, *item);
    return value_list(arena, &items);
}
