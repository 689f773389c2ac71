#include "results/text/template.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

#define MARKER "@part "

static const char *find_part(const char *file, const char *part, const char **end)
{
    const char *name = file;

    do {
        name = strstr(name, MARKER);
        assert(name && "no such part");
        name += strlen(MARKER);
    } while (strcspn(name, " \n") != strlen(part) || strncmp(name, part, strlen(part)) != 0);

    const char *start = name + strcspn(name, "\n") + 1;
    const char *next = strstr(start, MARKER);

    *end = next ? next : start + strlen(start);
    while (*end > start && **end != '\n')
        --*end;
    return start;
}

void template_append(struct text *out, const char *file, const char *part)
{
    const char *end;
    const char *start = find_part(file, part, &end);

    text_append_bytes(out, start, (size_t)(end - start));
}

static void append_escaped(struct text *out, const char *string)
{
    for (; *string; string++) {
        if (strchr("&<>\"'", *string))
            text_printf(out, "&#%d;", *string);
        else
            text_append_bytes(out, string, 1);
    }
}

static const char *slot_value(const struct slot *slot, const char *name, size_t length)
{
    while (slot->name && (strlen(slot->name) != length || strncmp(slot->name, name, length) != 0))
        slot++;
    assert(slot->name && "a slot is not filled");
    return slot->value ? slot->value : "";
}

void template_fill(struct text *out, const char *file, const char *part, const struct slot *slots)
{
    const char *end;
    const char *rest = find_part(file, part, &end);

    for (const char *open; (open = strstr(rest, "{{")) && open < end;) {
        size_t braces = strspn(open, "{");
        size_t length = strcspn(open + braces, "}");
        const char *value = slot_value(slots, open + braces, length);
        bool is_markup = braces > 2;

        text_append_bytes(out, rest, (size_t)(open - rest));
        if (is_markup)
            text_append(out, value);
        else
            append_escaped(out, value);
        rest = open + braces + length + braces;
    }
    text_append_bytes(out, rest, (size_t)(end - rest));
}
