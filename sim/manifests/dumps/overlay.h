/* Several files that describe one cluster: which manifests are its state, and which are edits. */
#ifndef SCHEDSIM_SIM_MANIFESTS_DUMPS_OVERLAY_H
#define SCHEDSIM_SIM_MANIFESTS_DUMPS_OVERLAY_H

#include "core/api/kind.h"
#include "sim/values/value.h"

enum overlay_role {
    OVERLAY_STATE,    /* an object of the cluster; also one that its own file lists again */
    OVERLAY_COPY,     /* what another file has told already */
    OVERLAY_EDIT,     /* to be applied to an object of another file */
    OVERLAY_ADDITION, /* written by hand, without a status, beside a dump that lacks it */
};

struct overlay_entry {
    const struct value *manifest;
    enum kind kind;
    uint32_t operand; /* the files of one folder or archive share it */
    enum overlay_role role;
};

/* Sets each role. What was written by hand edits what was dumped, and else the later the earlier.
 */
void overlay_assign_roles(struct overlay_entry *entries, size_t count);

#endif
