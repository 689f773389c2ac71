/* What the API server adds to each object, differently each time, and no run reads. */
#ifndef SCHEDSIM_SIM_MANIFESTS_DUMPS_UNREAD_PARTS_H
#define SCHEDSIM_SIM_MANIFESTS_DUMPS_UNREAD_PARTS_H

#include "sim/values/value.h"

/*
 * Leaves out managedFields, and a dumped pod's volume for its service account's token, whose random
 * name is all that keeps siblings from sharing their containers. A loaded plugin is left the
 * volume.
 */
const struct value *manifest_without_unread_parts(struct arena *arena,
                                                  const struct value *manifest);

#endif
