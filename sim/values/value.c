/* Looking into values, and making new ones from them. */
#include "sim/values/value.h"

#include <string.h>

#include "sim/values/scalar.h"
#include "sim/values/value_index.h"

struct origin value_origin(const struct value *value)
{
    return value ? (struct origin){value->file, value->line} : (struct origin){0};
}

bool value_is_scalar(const struct value *value)
{
    return value && value->type != VALUE_LIST && value->type != VALUE_MAP;
}

struct value value_items(const struct value *value)
{
    return value && !value_is_scalar(value) ? *value : (struct value){0};
}

static const struct value *find_member(const struct value *map, const char *key, size_t length)
{
    if (!map || map->type != VALUE_MAP)
        return NULL;
    FOR_EACH (member, *map) {
        if ((!length || member->key[0] == key[0]) && strncmp(member->key, key, length) == 0 &&
            !member->key[length])
            return member;
    }
    return NULL;
}

const struct value *value_member(const struct value *map, const char *key)
{
    if (!map || map->type != VALUE_MAP)
        return NULL;
    FOR_EACH (member, *map) {
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0)
            return member;
    }
    return NULL;
}

static const struct value *unless_null(const struct value *value)
{
    return value && value->type != VALUE_NULL ? value : NULL;
}

const struct value *value_get(const struct value *map, const char *key)
{
    return unless_null(value_member(map, key));
}

const struct value *value_at(const struct value *map, const char *path)
{
    for (const char *dot; map && (dot = strchr(path, '.')); path = dot + 1)
        map = find_member(map, path, (size_t)(dot - path));
    return value_get(map, path);
}

const char *value_text(const struct value *value, const char *fallback)
{
    return value_is_scalar(unless_null(value)) ? value->text : fallback;
}

static struct value merged(struct arena *arena, const struct value *target,
                           const struct value *patch)
{
    if (patch->type != VALUE_MAP)
        return *patch;

    struct value kept = target && target->type == VALUE_MAP ? *target : (struct value){0};
    struct value *members = arena_alloc(arena, (kept.count + patch->count) * sizeof *members);
    struct value result = kept.count ? kept : *patch;
    struct value_index in_patch = {0};
    struct value_index in_target = {0};

    result.items = members;
    result.count = 0;
    FOR_EACH (member, kept) {
        const struct value *change =
            value_index_find(&in_patch, patch->items, patch->count, member->key);

        if (!change)
            members[result.count++] = *member;
        else if (change->type != VALUE_NULL)
            members[result.count++] = merged(arena, member, change);
    }
    FOR_EACH (change, *patch) {
        if (change->type != VALUE_NULL &&
            !value_index_find(&in_target, kept.items, kept.count, change->key))
            members[result.count++] = merged(arena, NULL, change);
    }
    value_index_free(&in_patch);
    value_index_free(&in_target);
    return result;
}

const struct value *value_merge(struct arena *arena, const struct value *target,
                                const struct value *patch)
{
    if (!patch)
        return target;

    struct value result = merged(arena, target, patch);

    return arena_copy(arena, &result, sizeof result);
}

static const char *copy_text(struct arena *arena, const char *text)
{
    return text ? arena_copy_string(arena, text, strlen(text)) : NULL;
}

const struct value *value_with(struct arena *arena, const struct value *map, const char *key,
                               const struct value *value)
{
    const struct value *old = value_member(map, key);

    if (!old && !value)
        return map;

    struct value result =
        map && map->type == VALUE_MAP
            ? *map
            : (struct value){.file = value->file, .line = value->line, .type = VALUE_MAP};
    struct value *members = arena_alloc(arena, (result.count + 1) * sizeof *members);
    struct value member = value ? *value : *old;
    uint32_t count = 0;

    member.key = old ? old->key : copy_text(arena, key);
    FOR_EACH (other, result) {
        if (other != old || value)
            members[count++] = other == old ? member : *other;
    }
    if (!old)
        members[count++] = member;
    result.items = members;
    result.count = count;
    return arena_copy(arena, &result, sizeof result);
}

const struct value *value_with_path(struct arena *arena, const struct value *map,
                                    const char *const *keys, const struct value *value)
{
    if (keys[1])
        value = value_with_path(arena, value_get(map, *keys), keys + 1, value);
    return value_with(arena, map, *keys, value);
}

const struct value *value_of_items(struct arena *arena, const struct value *items, size_t count,
                                   const struct value *place)
{
    struct value *copies = arena_copy(arena, items, count * sizeof *items);
    struct value list = {.file = place->file,
                         .items = copies,
                         .count = (uint32_t)count,
                         .line = place->line,
                         .type = VALUE_LIST};

    for (size_t i = 0; i < count; i++)
        copies[i].key = NULL;
    return arena_copy(arena, &list, sizeof list);
}

const struct value *value_of_text(struct arena *arena, const char *text, const struct value *place)
{
    struct value string = {.file = place->file,
                           .text = copy_text(arena, text),
                           .line = place->line,
                           .type = VALUE_STRING};

    return arena_copy(arena, &string, sizeof string);
}

static const struct value *copy_values(struct arena *arena, const struct value *values,
                                       size_t count)
{
    struct value *copies = arena_copy(arena, values, count * sizeof *values);

    for (size_t i = 0; i < count; i++) {
        copies[i].key = copy_text(arena, values[i].key);
        if (value_is_scalar(&values[i]))
            copies[i].text = copy_text(arena, values[i].text);
        else
            copies[i].items = copy_values(arena, values[i].items, values[i].count);
    }
    return copies;
}

const struct value *value_copy(struct arena *arena, const struct value *value)
{
    return value ? copy_values(arena, value, 1) : NULL;
}

static bool texts_equal(const char *a, const char *b)
{
    return a == b || strcmp(a, b) == 0;
}

bool value_equal(const struct value *a, const struct value *b)
{
    if (!a || !b || a->type != b->type || a->count != b->count)
        return a == b;
    if (value_is_scalar(a))
        return a->type == VALUE_NULL || texts_equal(a->text, b->text);
    for (size_t i = 0; i < a->count && a->items != b->items; i++) {
        if (a->type == VALUE_MAP && !texts_equal(a->items[i].key, b->items[i].key))
            return false;
        if (!value_equal(&a->items[i], &b->items[i]))
            return false;
    }
    return true;
}

/* YAML has forms of numbers that JSON lacks. */
static void write_number(const struct value *value, const char *key, struct json_writer *json)
{
    int64_t integer = 0;
    double real = 0;

    if (scalar_to_integer(value, &integer))
        json_integer(json, key, integer);
    else if (scalar_to_real(value, &real))
        json_real(json, key, real);
    else
        json_string(json, key, value->text);
}

void json_value(struct json_writer *json, const char *key, const struct value *value)
{
    if (!unless_null(value)) {
        json_null(json, key);
    } else if (value->type == VALUE_BOOLEAN) {
        json_bool(json, key, scalar_is_true(value->text));
    } else if (value->type == VALUE_NUMBER) {
        write_number(value, key, json);
    } else if (value->type == VALUE_STRING) {
        json_string(json, key, value->text);
    } else {
        bool is_map = value->type == VALUE_MAP;

        (is_map ? json_open_object : json_open_array)(json, key);
        FOR_EACH (item, *value)
            json_value(json, is_map ? item->key : NULL, item);
        (is_map ? json_close_object : json_close_array)(json);
    }
}

void value_write_json(const struct value *value, struct text *text)
{
    struct json_writer json = json_begin(text, JSON_COMPACT);

    json_value(&json, NULL, value);
    json_end(&json);
}
