#include "sim/values/value_index.h"

#include <string.h>

#include "core/base/hash.h"

enum { MOST_MEMBERS_TO_SCAN = 16 };

static bool has_key(const void *value, const void *key)
{
    const char *own = ((const struct value *)value)->key;

    return own[0] == *(const char *)key && strcmp(own, key) == 0;
}

const struct value *value_index_find(struct value_index *index, const struct value *members,
                                     size_t count, const char *key)
{
    if (count <= MOST_MEMBERS_TO_SCAN) {
        for (size_t i = 0; i < count; i++) {
            if (has_key(&members[i], key))
                return &members[i];
        }
        return NULL;
    }
    for (size_t i = index->by_key.count; i < count; i++)
        map_insert(&index->by_key, hash_string(members[i].key), (void *)&members[i]);
    return map_find(&index->by_key, hash_string(key), has_key, key);
}
