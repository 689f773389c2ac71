#include "core/api/catalog.h"

#include <string.h>

#include "core/base/hash.h"

struct interned_string {
    symbol name;
    char text[];
};

struct blob {
    size_t size;
    char bytes[];
};

struct blob_key {
    const void *bytes;
    size_t size;
};

#define SYMBOL_TEXT(name, text) text,

void catalog_init(struct catalog *catalog)
{
    static const char *const well_known[] = {WELL_KNOWN_SYMBOLS(SYMBOL_TEXT)};

    *catalog = (struct catalog){.takes_shortcuts = true};
    for (size_t i = 0; i < COUNT_OF(well_known); i++)
        symbol_intern(catalog, well_known[i]);
}

void catalog_free(struct catalog *catalog)
{
    map_free(&catalog->strings);
    map_free(&catalog->blobs);
    map_free(&catalog->shapes);
    vector_free(&catalog->texts);
    arena_free(&catalog->arena);
}

static bool has_text(const void *value, const void *key)
{
    return strcmp(((const struct interned_string *)value)->text, key) == 0;
}

symbol symbol_find(const struct catalog *catalog, const char *text)
{
    const struct interned_string *found =
        map_find(&catalog->strings, hash_string(text), has_text, text);

    return found ? found->name : SYMBOL_ABSENT;
}

symbol symbol_intern(struct catalog *catalog, const char *text)
{
    size_t length = strlen(text);
    uint64_t hash = hash_bytes(text, length);
    struct interned_string *string = map_find(&catalog->strings, hash, has_text, text);

    if (!string) {
        string = arena_alloc(&catalog->arena, sizeof *string + length + 1);
        string->name = (symbol)catalog->texts.count;
        memcpy(string->text, text, length + 1);
        vector_push(&catalog->texts, string->text);
        map_insert(&catalog->strings, hash, string);
    }
    return string->name;
}

bool symbols_contain(struct symbols symbols, symbol wanted)
{
    FOR_EACH (item, symbols) {
        if (*item == wanted)
            return true;
    }
    return false;
}

static bool has_bytes(const void *value, const void *key)
{
    const struct blob *blob = value;
    const struct blob_key *wanted = key;

    return blob->size == wanted->size && memcmp(blob->bytes, wanted->bytes, blob->size) == 0;
}

const void *catalog_intern(struct catalog *catalog, const void *bytes, size_t size)
{
    if (!size)
        return NULL;

    uint64_t hash = hash_bytes(bytes, size);
    struct blob *blob = map_find(&catalog->blobs, hash, has_bytes, &(struct blob_key){bytes, size});

    if (!blob) {
        blob = arena_alloc(&catalog->arena, sizeof *blob + size);
        blob->size = size;
        memcpy(blob->bytes, bytes, size);
        map_insert(&catalog->blobs, hash, blob);
    }
    return blob->bytes;
}
