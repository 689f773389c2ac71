/* Repeated lookups among the members of one map, in constant time however many there are. */
#ifndef SCHEDSIM_SIM_VALUES_VALUE_INDEX_H
#define SCHEDSIM_SIM_VALUES_VALUE_INDEX_H

#include "core/base/map.h"
#include "sim/values/value.h"

/* A zeroed index is empty. */
struct value_index {
    struct map by_key;
};

/* The member with `key`, or NULL. Between calls `members` may grow, but must not move. */
const struct value *value_index_find(struct value_index *index, const struct value *members,
                                     size_t count, const char *key);

static inline void value_index_free(struct value_index *index)
{
    if (index->by_key.count)
        map_free(&index->by_key);
}

#endif
