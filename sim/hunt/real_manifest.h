/* Fills in what a real API server insists on, and a scenario may leave out. */
#ifndef SCHEDSIM_SIM_HUNT_REAL_MANIFEST_H
#define SCHEDSIM_SIM_HUNT_REAL_MANIFEST_H

#include "sim/values/value.h"

/*
 * Gives containers an image, and drops what only a server may set. A priority that is written as a
 * number becomes a class, whose manifest is put in `*priority_class`; otherwise that is NULL.
 */
const struct value *real_manifest(struct arena *arena, const struct value *manifest,
                                  const struct value **priority_class);

#endif
