#include "sim/scenario/override.h"

#include <string.h>

#include "sim/formats/document.h"

enum { DECIMAL = 10 };

struct override {
    struct arena *arena;
    struct error *error;
    struct origin origin;
    const struct value *value;
    struct step {
        const char *key;
        bool is_index; /* a number in brackets, which makes a list where there is nothing yet */
    } path[DEEPEST_NESTING];
    size_t length;
};

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

/* Each scanner returns what follows the step, or NULL if it is malformed. */
static const char *scan_bracketed(const char *text, struct text *key, bool *is_index)
{
    bool quoted = text[1] == '"' || text[1] == '\'';
    const char *start = text + 1 + quoted;
    const char *end = strchr(start, quoted ? text[1] : ']');

    if (!end || end[quoted] != ']')
        return NULL;
    text_append_bytes(key, start, (size_t)(end - start));
    *is_index = !quoted && is_number(text_string(key));
    return end + quoted + 1;
}

static const char *scan_plain(const char *text, struct text *key)
{
    for (; *text && !strchr(".[=", *text); text++) {
        text += *text == '\\' && text[1];
        text_append_bytes(key, text, 1);
    }
    return text;
}

/* Returns the equals sign, or NULL. */
static const char *scan_path(struct override *override, const char *text)
{
    struct text key = {0};

    while (text && (!override->length || *text != '=')) {
        struct step step = {0};

        text_clear(&key);
        text += override->length && *text == '.';
        text = *text == '[' ? scan_bracketed(text, &key, &step.is_index) : scan_plain(text, &key);
        if (!key.count || override->length == COUNT_OF(override->path)) {
            text = NULL;
        } else {
            step.key = arena_copy_string(override->arena, key.items, key.count);
            override->path[override->length++] = step;
        }
    }
    text_free(&key);
    return text;
}

static const struct value *set_below(struct override *override, const struct value *parent,
                                     size_t depth);

static const struct value *set_in_list(struct override *override, struct value list, size_t depth)
{
    const char *key = override->path[depth].key;
    size_t index = is_number(key) ? strtoull(key, NULL, DECIMAL) : SIZE_MAX;

    if (index > list.count) {
        error_at(override->error, override->origin,
                 "%s is a list: give an index from 0 to %u in place of \"%s\"",
                 depth ? override->path[depth - 1].key : "this", list.count, key);
        return NULL;
    }

    const struct value *item =
        set_below(override, index < list.count ? &list.items[index] : NULL, depth + 1);
    struct value *items = arena_alloc(override->arena, (list.count + 1) * sizeof *items);
    uint32_t count = 0;

    for (size_t i = 0; i <= list.count; i++) {
        if (i == index && item)
            items[count++] = *item;
        else if (i != index && i < list.count)
            items[count++] = list.items[i];
    }
    list.items = items;
    list.count = count;
    return arena_copy(override->arena, &list, sizeof list);
}

/* What takes the place of `parent`: NULL for nothing, or after an error. */
static const struct value *set_below(struct override *override, const struct value *parent,
                                     size_t depth)
{
    if (depth == override->length)
        return override->value->type == VALUE_NULL ? NULL : override->value;

    const struct step *step = &override->path[depth];

    if (value_text(parent, NULL)) {
        error_at(override->error, override->origin, "%s is a single value, so it has no \"%s\"",
                 depth ? step[-1].key : "this", step->key);
        return NULL;
    }
    if (parent && parent->type == VALUE_LIST)
        return set_in_list(override, *parent, depth);
    if (!value_items(parent).count && (step->is_index || strcmp(step->key, "0") == 0))
        return set_in_list(
            override, (struct value){.file = override->origin.file, .type = VALUE_LIST}, depth);
    return value_with(override->arena, parent, step->key,
                      set_below(override, value_get(parent, step->key), depth + 1));
}

const struct value *override_apply(struct arena *arena, const struct value *root,
                                   const char *setting, struct error *error)
{
    struct override override = {arena, error};
    const char *equals = scan_path(&override, setting);
    struct text place = {0};

    text_append(&place, "--set ");
    text_append_bytes(&place, setting, equals ? (size_t)(equals - setting) : strlen(setting));
    if (equals)
        override.value = document_parse_value(arena, place.items, equals + 1, error);
    else
        error_at(error, (struct origin){place.items},
                 "expected PATH=VALUE, such as scheduler.requeue=events");
    text_free(&place);
    if (!override.value)
        return NULL;
    override.origin = value_origin(override.value);
    root = set_below(&override, root, 0);
    return error_is_set(error) ? NULL : root;
}
