#include "results/recording/sink.h"

#include <math.h>
#include <string.h>

#include "core/base/hash.h"

enum { MOST_REMEMBERED_KEYS = 1 << 16 };

struct staged_table *sink_table(const struct sink *sink, const char *name,
                                enum recording_level level)
{
    return sink->options.level >= level ? staging_table(sink->staging, name) : NULL;
}

void sink_total(struct sink *sink, const char *name, double value)
{
    FOR_EACH (total, sink->totals) {
        if (strcmp(total->name, name) == 0) {
            total->value = value;
            return;
        }
    }
    vector_push(&sink->totals, (struct total){memory_copy_string(name), value});
}

void sink_finish(struct sink *sink)
{
    struct staged_table *table = staging_table(sink->staging, "totals");

    FOR_EACH (total, sink->totals) {
        if (isfinite(total->value))
            staging_add(table, CELLS(COLUMN("name", TEXT_CELL(total->name)),
                                     COLUMN("value", REAL_CELL(total->value))));
        free(total->name);
    }
    vector_free(&sink->totals);
}

bool dictionary_number(struct dictionary *dictionary, const void *key, size_t size, int64_t *id)
{
    uint64_t hash = hash_bytes(key, size);

    *id = (intptr_t)map_get(&dictionary->ids, hash);
    if (*id)
        return false;
    if (dictionary->ids.count == MOST_REMEMBERED_KEYS) {
        map_free(&dictionary->ids);
        dictionary->ids = (struct map){0};
    }
    *id = ++dictionary->count;
    map_put(&dictionary->ids, hash, (void *)(intptr_t)*id); // NOLINT(performance-no-int-to-ptr)
    return true;
}
