#include "core/cache/indexes/volume_index.h"

#include <string.h>

#include "core/base/hash.h"

enum shelf_type {
    SHELF_RESERVED,   /* by the claim's namespace and name */
    SHELF_OF_CLASS,   /* every unclaimed volume, by class */
    SHELF_ANCHORED,   /* those again, by class and a label that their nodes must have */
    SHELF_UNANCHORED, /* the rest of those, by class */
};

struct shelf_key {
    enum shelf_type type;
    symbol scope;
    symbol name;
    symbol value;
};

struct shelf {
    struct shelf_key key;
    struct volume_list volumes; /* largest first, so that the next to be taken is near the end */
};

static bool shelf_has_key(const void *shelf, const void *key)
{
    return !memcmp(&((const struct shelf *)shelf)->key, key, sizeof(struct shelf_key));
}

static struct shelf *find_shelf(const struct volume_index *index, struct shelf_key key)
{
    return map_find(&index->shelves, hash_bytes(&key, sizeof key), shelf_has_key, &key);
}

static void shelf_destroy(void *value)
{
    struct shelf *shelf = value;

    vector_free(&shelf->volumes);
    free(shelf);
}

static bool is_at_least(const struct volume *volume, int64_t size_bytes, uint64_t uid)
{
    return volume->capacity_bytes != size_bytes ? volume->capacity_bytes > size_bytes
                                                : volume->meta.uid >= uid;
}

/* How many volumes are of this size and UID, or beyond. They are the first on the shelf. */
static size_t count_at_least(const struct shelf *shelf, int64_t size_bytes, uint64_t uid)
{
    size_t low = 0;
    size_t high = shelf->volumes.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (is_at_least(shelf->volumes.items[middle], size_bytes, uid))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void shelve(struct volume_index *index, struct shelf_key key, const struct volume *volume)
{
    struct shelf *shelf = find_shelf(index, key);

    if (!shelf) {
        shelf = NEW(struct shelf);
        shelf->key = key;
        map_insert(&index->shelves, hash_bytes(&key, sizeof key), shelf);
    }

    struct volume_list *volumes = &shelf->volumes;
    size_t position = count_at_least(shelf, volume->capacity_bytes, volume->meta.uid);

    vector_push(volumes, volume);
    memmove(&volumes->items[position + 1], &volumes->items[position],
            (volumes->count - 1 - position) * VECTOR_ITEM_SIZE(volumes));
    volumes->items[position] = volume;
}

static void unshelve(struct volume_index *index, struct shelf_key key, const struct volume *volume)
{
    struct shelf *shelf = find_shelf(index, key);
    size_t position = count_at_least(shelf, volume->capacity_bytes, volume->meta.uid) - 1;

    vector_remove(&shelf->volumes, position);
    if (shelf->volumes.count)
        return;
    map_erase(&index->shelves, hash_bytes(&key, sizeof key), shelf);
    shelf_destroy(shelf);
}

/* A label of which every node within the volume's reach has one of some values, or NULL. */
static const struct requirement *anchor_of(const struct volume *volume)
{
    if (volume->node_affinity.count != 1)
        return NULL;
    FOR_EACH (requirement, volume->node_affinity.items[0].labels) {
        if (requirement->test == SELECT_IN)
            return requirement;
    }
    return NULL;
}

static void visit_shelves(struct volume_index *index, const struct volume *volume,
                          void (*visit)(struct volume_index *index, struct shelf_key key,
                                        const struct volume *volume))
{
    const struct requirement *anchor = anchor_of(volume);

    if (volume->claim_name != SYMBOL_EMPTY) {
        visit(index,
              (struct shelf_key){SHELF_RESERVED, volume->claim_namespace, volume->claim_name},
              volume);
        return;
    }
    visit(index, (struct shelf_key){SHELF_OF_CLASS, volume->class}, volume);
    if (!anchor) {
        visit(index, (struct shelf_key){SHELF_UNANCHORED, volume->class}, volume);
        return;
    }
    if (!symbols_contain((struct symbols){index->anchor_keys.items, index->anchor_keys.count},
                         anchor->key))
        vector_push(&index->anchor_keys, anchor->key);
    FOR_EACH (value, anchor->values)
        visit(index, (struct shelf_key){SHELF_ANCHORED, volume->class, anchor->key, *value},
              volume);
}

void volume_index_update(struct volume_index *index, const struct volume *old,
                         const struct volume *new)
{
    if (old && !volume_is_withdrawn(old))
        visit_shelves(index, old, unshelve);
    if (new && !volume_is_withdrawn(new))
        visit_shelves(index, new, shelve);
}

void volume_index_free(struct volume_index *index)
{
    map_free_with(&index->shelves, shelf_destroy);
    vector_free(&index->anchor_keys);
}

const struct volume *volume_index_reserved(const struct volume_index *index,
                                           const struct catalog *catalog, const struct claim *claim)
{
    struct shelf_key key = {SHELF_RESERVED, claim->meta.namespace,
                            symbol_find(catalog, claim->meta.name)};
    const struct shelf *shelf = find_shelf(index, key);

    for (size_t i = shelf ? count_at_least(shelf, claim->spec.size_bytes, 0) : 0; i--;) {
        if (volume_is_of_sort(shelf->volumes.items[i], &claim->spec))
            return shelf->volumes.items[i];
    }
    return NULL;
}

struct search {
    const struct catalog *catalog;
    const struct claim_spec *spec;
    const struct node *node;
    struct volume_list taken;
    const struct volume *best;
};

static bool suits(const struct search *search, const struct volume *volume)
{
    FOR_EACH (taken, search->taken) {
        if (*taken == volume)
            return false;
    }
    return volume_satisfies(volume, search->spec) &&
           selector_matches(search->spec->selector, volume->labels) &&
           (!search->node || volume_reaches(search->catalog, volume, search->node));
}

static void search_shelf(struct search *search, const struct shelf *shelf)
{
    for (size_t i = shelf ? count_at_least(shelf, search->spec->size_bytes, 0) : 0; i--;) {
        const struct volume *volume = shelf->volumes.items[i];
        const struct volume *best = search->best;

        if (best && is_at_least(volume, best->capacity_bytes, best->meta.uid))
            return;
        if (suits(search, volume))
            search->best = volume;
    }
}

const struct volume *volume_index_smallest(const struct volume_index *index,
                                           const struct catalog *catalog, const struct claim *claim,
                                           const struct node *node, struct volume_list taken)
{
    struct search search = {catalog, &claim->spec, node, taken};
    symbol class = claim->spec.class == SYMBOL_ABSENT ? SYMBOL_EMPTY : claim->spec.class;

    if (!node) {
        search_shelf(&search, find_shelf(index, (struct shelf_key){SHELF_OF_CLASS, class}));
        return search.best;
    }
    search_shelf(&search, find_shelf(index, (struct shelf_key){SHELF_UNANCHORED, class}));
    FOR_EACH (label, index->anchor_keys) {
        struct shelf_key key = {SHELF_ANCHORED, class, *label, labels_get(node->labels, *label)};

        search_shelf(&search, find_shelf(index, key));
    }
    return search.best;
}
