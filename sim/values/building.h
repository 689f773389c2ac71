/* Values that the program makes up, such as events that it suggests. They have no file or line. */
#ifndef SCHEDSIM_SIM_VALUES_BUILDING_H
#define SCHEDSIM_SIM_VALUES_BUILDING_H

#include "sim/values/value.h"

/* The null that removes a member in a merge patch. */
extern const struct value value_null;
extern const struct value value_true;
extern const struct value value_false;

const struct value *value_string(struct arena *arena, const char *text);
const struct value *value_integer(struct arena *arena, int64_t integer);
const struct value *value_with_text(struct arena *arena, const struct value *map, const char *key,
                                    const char *text);

/* The items of a list that is being made. A zeroed one is empty. */
struct item_list {
    VECTOR_OF(struct value);
};

/* The list. It empties `items`, and frees their vector. */
const struct value *value_list(struct arena *arena, struct item_list *items);
/* A copy of `list`, which may be NULL, with one more item. */
const struct value *value_appended(struct arena *arena, const struct value *list,
                                   const struct value *item);

#endif
