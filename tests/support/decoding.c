#include "tests/support/decoding.h"

#include <string.h>

#include "core/base/clock.h"
#include "sim/formats/document.h"

struct decoder test_decoder;
static struct catalog catalog;
static struct notes notes;
static VECTOR(void *) objects;

static void set_up(void)
{
    catalog_init(&catalog);
    notes = (struct notes){0};
    test_decoder = (struct decoder){.catalog = &catalog, .notes = &notes, .epoch_ns = NEVER};
}

static void tear_down(void)
{
    FOR_EACH (object, objects)
        object_release(*object);
    vector_free(&objects);
    ck_assert_msg(!catalog.shapes.count, "a shape was not released");
    notes_free(&notes);
    arena_free(&test_decoder.arena);
    catalog_free(&catalog);
}

void use_test_decoder(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
}

const struct value *parse_yaml(const char *text)
{
    struct error error = {0};
    const struct value *value =
        document_only(document_parse(&catalog.arena, "f", text, strlen(text), &error), &error);

    ck_assert_msg(value, "%s", error.message);
    return value;
}

void *release_later(void *object)
{
    vector_push(&objects, object);
    return object;
}

symbol named(const char *text)
{
    return symbol_intern(&catalog, text);
}

int64_t count_notes(const char *words)
{
    int64_t count = 0;

    FOR_EACH (note, notes)
        count += strstr((*note)->text, words) ? (*note)->count : 0;
    return count;
}
