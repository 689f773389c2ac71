#include "core/api/catalog.h"

#include <string.h>

#include "core/base/hash.h"
#include "core/release/features.h"

/* The start of every entry. */
struct lifetime {
    uint32_t references : 30;
    uint32_t lasts : 1;
    uint32_t on_heap : 1; /* it was transient at first */
};

struct interned_string {
    struct lifetime lifetime;
    symbol name;
    char text[];
};

struct blob {
    struct lifetime lifetime;
    uint32_t size;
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
    struct manifest_features defaults = features_of(RELEASE_UNNAMED, REQUEUE_HINTS).manifests;

    *catalog = (struct catalog){.takes_shortcuts = true};
    catalog->manifest_features = arena_copy(&catalog->arena, &defaults, sizeof defaults);
    for (size_t i = 0; i < COUNT_OF(well_known); i++)
        symbol_intern(catalog, well_known[i]);
}

static void *entry_new(struct catalog *catalog, size_t size, bool lasts)
{
    struct lifetime *entry = lasts ? arena_alloc(&catalog->arena, size) : memory_alloc(size);

    *entry = (struct lifetime){.on_heap = !lasts};
    return entry;
}

static void entry_free(void *entry)
{
    if (((const struct lifetime *)entry)->on_heap)
        free(entry);
}

/* Returns whether the entry is to go. */
static bool entry_count_reference(struct lifetime *entry, int change)
{
    if (entry->lasts)
        return false;
    entry->references += change;
    return !entry->references;
}

void catalog_free(struct catalog *catalog)
{
    map_free_with(&catalog->strings, entry_free);
    map_free_with(&catalog->blobs, entry_free);
    vector_free(&catalog->free_symbols);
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

static symbol unused_symbol(struct catalog *catalog)
{
    if (catalog->free_symbols.count)
        return vector_pop(&catalog->free_symbols);
    vector_push(&catalog->texts, NULL);
    return (symbol)catalog->texts.count - 1;
}

static symbol intern_string(struct catalog *catalog, const char *text, bool lasts)
{
    size_t length = strlen(text);
    uint64_t hash = hash_bytes(text, length);
    struct interned_string *string = map_find(&catalog->strings, hash, has_text, text);

    if (!string) {
        string = entry_new(catalog, sizeof *string + length + 1, lasts);
        string->name = unused_symbol(catalog);
        catalog->texts.items[string->name] = memcpy(string->text, text, length + 1);
        map_insert(&catalog->strings, hash, string);
    }
    string->lifetime.lasts |= lasts;
    return string->name;
}

symbol symbol_intern(struct catalog *catalog, const char *text)
{
    return intern_string(catalog, text, true);
}

symbol symbol_intern_transient(struct catalog *catalog, const char *text)
{
    return intern_string(catalog, text, false);
}

void symbol_count_reference(struct catalog *catalog, symbol name, int change)
{
    struct interned_string *string =
        CONTAINER_OF(symbol_text(catalog, name), struct interned_string, text);

    if (!entry_count_reference(&string->lifetime, change))
        return;
    map_erase(&catalog->strings, hash_string(string->text), string);
    catalog->texts.items[name] = NULL;
    vector_push(&catalog->free_symbols, name);
    free(string);
}

int compare_symbols(const void *left, const void *right)
{
    return COMPARE(*(const symbol *)left, *(const symbol *)right);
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

static const void *intern_blob(struct catalog *catalog, const void *bytes, size_t size, bool lasts)
{
    if (!size)
        return NULL;

    uint64_t hash = hash_bytes(bytes, size);
    struct blob *blob = map_find(&catalog->blobs, hash, has_bytes, &(struct blob_key){bytes, size});

    if (!blob) {
        blob = entry_new(catalog, sizeof *blob + size, lasts);
        blob->size = (uint32_t)size;
        memcpy(blob->bytes, bytes, size);
        map_insert(&catalog->blobs, hash, blob);
    }
    blob->lifetime.lasts |= lasts;
    return blob->bytes;
}

const void *catalog_intern(struct catalog *catalog, const void *bytes, size_t size)
{
    return intern_blob(catalog, bytes, size, true);
}

const void *catalog_intern_transient(struct catalog *catalog, const void *bytes, size_t size)
{
    return intern_blob(catalog, bytes, size, false);
}

void catalog_count_reference(struct catalog *catalog, const void *interned, int change)
{
    struct blob *blob = CONTAINER_OF(interned, struct blob, bytes);

    if (!entry_count_reference(&blob->lifetime, change))
        return;
    map_erase(&catalog->blobs, hash_bytes(blob->bytes, blob->size), blob);
    free(blob);
}
