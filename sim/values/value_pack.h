/* A value as flat bytes and back, with its lines, for one process's temporary files. */
#ifndef SCHEDSIM_SIM_VALUES_VALUE_PACK_H
#define SCHEDSIM_SIM_VALUES_VALUE_PACK_H

#include "sim/values/value.h"

void value_pack(const struct value *value, struct text *bytes);
/* The result shares nothing with `bytes`, and counts as written in `file`. */
const struct value *value_unpack(struct arena *arena, const char *file, const char *bytes,
                                 size_t size);

#endif
