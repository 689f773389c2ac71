#include "sim/controllers/jobs/job_indexes.h"

#include <ctype.h>

enum { DECIMAL = 10 };

static int32_t read_index(const char **text)
{
    char *end = NULL;
    long index = strtol(*text, &end, DECIMAL);

    *text = end;
    return (int32_t)MIN(index, INT32_MAX - 1);
}

void index_set_read(struct index_set *set, const char *text)
{
    while (isdigit((unsigned char)*text)) {
        struct index_range range;

        range.first = range.last = read_index(&text);
        if (*text == '-' && isdigit((unsigned char)*++text))
            range.last = read_index(&text);
        if (range.first <= range.last)
            vector_push(set, range);
        text += *text == ',';
    }
}

bool index_set_contains(const struct index_set *set, int32_t index)
{
    FOR_EACH (range, *set) {
        if (range->first <= index && index <= range->last)
            return true;
    }
    return false;
}

int64_t index_set_size(const struct index_set *set)
{
    int64_t size = 0;

    FOR_EACH (range, *set)
        size += range->last - range->first + 1;
    return size;
}

int64_t index_sets_overlap(const struct index_set *a, const struct index_set *b)
{
    int64_t size = 0;

    FOR_EACH (one, *a) {
        FOR_EACH (other, *b)
            size += MAX(0, MIN(one->last, other->last) - MAX(one->first, other->first) + 1);
    }
    return size;
}

int64_t job_indexes_add_failures(struct job_indexes *indexes, int32_t index, int64_t count)
{
    int64_t *failures = map_get(&indexes->failures, (uint64_t)index);

    if (!failures) {
        failures = NEW(int64_t);
        map_put(&indexes->failures, (uint64_t)index, failures);
    }
    return *failures += count;
}

void job_indexes_give_back(struct job_indexes *indexes, int32_t index, int64_t resume_ns)
{
    indexes->in_order &=
        !indexes->lost.count || index < indexes->lost.items[indexes->lost.count - 1].index;
    vector_push(&indexes->lost, (struct lost_index){index, resume_ns});
}

static int compare_lost_descending(const void *a, const void *b)
{
    return COMPARE(((const struct lost_index *)b)->index, ((const struct lost_index *)a)->index);
}

static int compare_ranges_descending(const void *a, const void *b)
{
    return COMPARE(((const struct index_range *)b)->first, ((const struct index_range *)a)->first);
}

static void skip_used(struct job_indexes *indexes)
{
    struct index_set *used = &indexes->used;

    while (used->count && used->items[used->count - 1].first <= indexes->next) {
        struct index_range range = vector_pop(used);

        indexes->next = MAX(indexes->next, range.last + 1);
    }
}

int32_t job_indexes_take(struct job_indexes *indexes, int32_t completions, int64_t now_ns,
                         int64_t *resume_ns)
{
    if (!indexes->in_order) {
        vector_sort(&indexes->lost, compare_lost_descending);
        vector_sort(&indexes->used, compare_ranges_descending);
        indexes->in_order = true;
    }
    skip_used(indexes);
    *resume_ns = NEVER;
    for (size_t i = indexes->lost.count; i-- > 0;) {
        struct lost_index lost = indexes->lost.items[i];

        if (lost.index >= completions)
            break;
        if (lost.resume_ns <= now_ns) {
            vector_remove(&indexes->lost, i);
            return lost.index;
        }
        *resume_ns = MIN(*resume_ns, lost.resume_ns);
    }
    return indexes->next < completions ? indexes->next++ : -1;
}

void job_indexes_free(struct job_indexes *indexes)
{
    vector_free(&indexes->used);
    vector_free(&indexes->lost);
    map_free_with(&indexes->failures, free);
}
