/*
 * The maps and lists that an item of a dump has in common with the items before it, as the pods of
 * one workload do. Comparing their text is a hundred times faster than parsing it.
 *
 * Each place in an item remembers the text that last stood there. Once that has come twice, its
 * value is put in a pool, and serves from then on.
 */
#ifndef SCHEDSIM_SIM_FORMATS_JSON_REPEATS_H
#define SCHEDSIM_SIM_FORMATS_JSON_REPEATS_H

#include "sim/formats/value_builder.h"

struct json_repeat {
    struct text text; /* with its brackets */
    size_t depth;
    int64_t newlines;
    struct value value; /* of the type VALUE_NULL until it is in the pool */
};

struct json_repeats *json_repeats_create(void);
/* For the coming items, between two of them. Without a pool, nothing is learnt or found. */
void json_repeats_use_pool(struct json_repeats *repeats, struct value_pool *pool);
/* Accepts NULL. */
void json_repeats_destroy(struct json_repeats *repeats);

/* The builder has opened a container, whose text starts at `bracket`. Returns its value if known.
 */
const struct json_repeat *json_repeats_open(struct json_repeats *repeats,
                                            const struct value_builder *builder,
                                            const char *bracket, size_t size, int64_t line);
/* The builder has closed one, whose text stops before `end`. */
void json_repeats_close(struct json_repeats *repeats, struct value_builder *builder,
                        const char *end, int64_t line);
/* The text of the containers that are open is no longer there. */
void json_repeats_lose_text(struct json_repeats *repeats);

#endif
