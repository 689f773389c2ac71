#include "core/cache/tally.h"

#include <assert.h>
#include <string.h>

enum {
    MOST_ALWAYS_SPARSE = 256,
    /* An array is made when one place in this many is occupied, and given up at a quarter of it. */
    DENSE_AT_ONE_IN = 32,
    SPARSE_AT_ONE_IN = 4 * DENSE_AT_ONE_IN,
};

static size_t lower_bound(const struct tally *tally, uint32_t index)
{
    size_t low = 0;
    size_t high = tally->sparse.count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (tally->sparse.items[middle].index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int32_t add_sparse(struct tally *tally, uint32_t index, int32_t delta)
{
    size_t at = lower_bound(tally, index);

    if (at == tally->sparse.count || tally->sparse.items[at].index != index) {
        vector_reserve(&tally->sparse, tally->sparse.count + 1);
        memmove(&tally->sparse.items[at + 1], &tally->sparse.items[at],
                (tally->sparse.count++ - at) * sizeof(struct tally_entry));
        tally->sparse.items[at] = (struct tally_entry){index, 0};
    }

    int32_t count = tally->sparse.items[at].count += delta;

    if (!count)
        vector_remove(&tally->sparse, at);
    return count;
}

static int32_t add_dense(struct tally *tally, uint32_t index, int32_t delta)
{
    if (index >= tally->dense.count)
        vector_extend(&tally->dense, (size_t)index + 1);
    return tally->dense.items[index] += delta;
}

static void make_dense_if_filled(struct tally *tally)
{
    if (tally->occupied <= MOST_ALWAYS_SPARSE ||
        tally->occupied * DENSE_AT_ONE_IN <= tally->sparse.items[tally->sparse.count - 1].index)
        return;
    FOR_EACH (entry, tally->sparse)
        add_dense(tally, entry->index, entry->count);
    vector_free(&tally->sparse);
}

static void make_sparse_if_drained(struct tally *tally)
{
    struct tally_entry entry;

    if (tally->occupied * SPARSE_AT_ONE_IN >= tally->dense.count)
        return;
    for (size_t position = 0; tally_next(tally, &position, &entry);)
        vector_push(&tally->sparse, entry);
    vector_free(&tally->dense);
}

int32_t tally_add(struct tally *tally, uint32_t index, int32_t delta)
{
    bool dense = tally_is_dense(tally);
    int32_t count = dense ? add_dense(tally, index, delta) : add_sparse(tally, index, delta);

    assert(count >= 0);
    tally->total += delta;
    tally->occupied += (size_t)((count != 0) - (count != delta));
    if (dense)
        make_sparse_if_drained(tally);
    else
        make_dense_if_filled(tally);
    return count;
}

bool tally_next(const struct tally *tally, size_t *position, struct tally_entry *entry)
{
    if (!tally_is_dense(tally)) {
        if (*position == tally->sparse.count)
            return false;
        *entry = tally->sparse.items[(*position)++];
        return true;
    }
    while (*position < tally->dense.count) {
        size_t index = (*position)++;

        if (tally->dense.items[index]) {
            *entry = (struct tally_entry){(uint32_t)index, tally->dense.items[index]};
            return true;
        }
    }
    return false;
}

void tally_free(struct tally *tally)
{
    vector_free(&tally->sparse);
    vector_free(&tally->dense);
}

void tally_view_show(struct tally_view *view, struct tally *tally, size_t size)
{
    if (tally_is_dense(tally)) {
        vector_extend(&tally->dense, size);
        view->counts = tally->dense.items;
        return;
    }
    FOR_EACH (index, view->written)
        view->scratch.items[*index] = 0;
    view->written.count = 0;
    vector_extend(&view->scratch, size);
    view->counts = view->scratch.items;
    tally_view_add(view, tally);
}

void tally_view_add(struct tally_view *view, const struct tally *tally)
{
    vector_reserve(&view->written, view->written.count + tally->sparse.count);
    FOR_EACH (entry, tally->sparse) {
        view->scratch.items[entry->index] += entry->count;
        view->written.items[view->written.count++] = entry->index;
    }
}

void tally_view_free(struct tally_view *view)
{
    vector_free(&view->scratch);
    vector_free(&view->written);
}
