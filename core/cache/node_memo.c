#include "core/cache/node_memo.h"

#include <string.h>

#include "core/base/hash.h"

/* No row is added beyond either; the cells of one memo so take about 16 MiB at most. */
enum { MOST_ROWS = 1024, MOST_CELLS = 4 << 20 };

struct keyed_row {
    struct memo_key key;
    VECTOR(uint32_t) cells;
};

struct node_memo {
    struct cache *cache;
    VECTOR(struct keyed_row *) rows;
    struct map rows_by_key;
    struct keyed_row *latest;
    size_t next_reused;
};

void node_memo_forget(struct node_memo *memo, node_slot slot)
{
    FOR_EACH (row, memo->rows) {
        if (slot < (*row)->cells.count)
            (*row)->cells.items[slot] = 0;
    }
}

void node_memo_forget_value(struct node_memo *memo, uint32_t value)
{
    FOR_EACH (row, memo->rows) {
        FOR_EACH (cell, (*row)->cells) {
            if (*cell == value + 1)
                *cell = 0;
        }
    }
}

void node_memo_forget_all(struct node_memo *memo)
{
    FOR_EACH (row, memo->rows)
        (*row)->cells.count = 0;
}

static void on_node_changed(void *context, node_slot slot, const struct node *old,
                            const struct node *new)
{
    if (!old || !new || !SLICES_EQUAL(old->labels, new->labels) ||
        !SLICES_EQUAL(old->taints, new->taints))
        node_memo_forget(context, slot);
}

struct node_memo *node_memo_create(struct cache *cache)
{
    struct node_memo *memo = NEW(struct node_memo);

    memo->cache = cache;
    cache_subscribe(cache, (struct cache_listener){memo, on_node_changed});
    return memo;
}

static void row_destroy(void *value)
{
    struct keyed_row *row = value;

    vector_free(&row->cells);
    free(row);
}

void node_memo_destroy(struct node_memo *memo)
{
    map_free_with(&memo->rows_by_key, row_destroy);
    vector_free(&memo->rows);
    free(memo);
}

static bool row_has_key(const void *row, const void *key)
{
    return !memcmp(&((const struct keyed_row *)row)->key, key, sizeof(struct memo_key));
}

static uint64_t hash_key(const struct memo_key *key)
{
    return hash_bytes(key, sizeof *key);
}

/* A row without key or cells. */
static struct keyed_row *take_row(struct node_memo *memo)
{
    size_t count = memo->rows.count;

    if (count < MOST_ROWS && count * memo->cache->nodes.count < MOST_CELLS) {
        vector_push(&memo->rows, NEW(struct keyed_row));
        return memo->rows.items[count];
    }

    struct keyed_row *row = memo->rows.items[memo->next_reused++ % count];

    map_erase(&memo->rows_by_key, hash_key(&row->key), row);
    row->cells.count = 0;
    return row;
}

static struct keyed_row *row_for(struct node_memo *memo, const struct memo_key *key)
{
    uint64_t hash = hash_key(key);
    struct keyed_row *row = map_find(&memo->rows_by_key, hash, row_has_key, key);

    if (!row) {
        row = take_row(memo);
        row->key = *key;
        map_insert(&memo->rows_by_key, hash, row);
    }
    return row;
}

struct memo_row node_memo_row(struct node_memo *memo, struct memo_key key)
{
    if (!memo->latest || !row_has_key(memo->latest, &key))
        memo->latest = row_for(memo, &key);
    if (!memo->cache->catalog->takes_shortcuts)
        memo->latest->cells.count = 0;
    vector_extend(&memo->latest->cells, memo->cache->nodes.count);
    return (struct memo_row){memo->latest->cells.items};
}
