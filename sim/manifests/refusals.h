/*
 * Why the API server would refuse an object that schedsim can read. Each answer ends the sentence
 * "the API server refuses ...", and is NULL if there is none.
 */
#ifndef SCHEDSIM_SIM_MANIFESTS_REFUSALS_H
#define SCHEDSIM_SIM_MANIFESTS_REFUSALS_H

#include "core/api/object.h"

const char *object_fault(const struct object *object);
/* The same, or a change to a field that is immutable. */
const char *update_fault(const struct object *current, const struct object *next);

#endif
