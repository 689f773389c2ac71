/*
 * Lasting copies of many manifests, in which what they repeat is held once. A repeated part keeps
 * the lines of its first occurrence in the file.
 */
#ifndef SCHEDSIM_SIM_VALUES_VALUE_POOL_H
#define SCHEDSIM_SIM_VALUES_VALUE_POOL_H

#include "sim/values/value.h"

/* The copies are made in `arena`, and outlast the pool. */
struct value_pool *value_pool_create(struct arena *arena);
/* Only texts are shared unless `shares_parts`. The name of the value's file is not copied. */
const struct value *value_pool_keep(struct value_pool *pool, const struct value *value,
                                    bool shares_parts);
/* Makes a value lasting, in place. Its items cost nothing to keep again as a part of others. */
void value_pool_share(struct value_pool *pool, struct value *value);
/* Accepts NULL. */
void value_pool_destroy(struct value_pool *pool);

#endif
