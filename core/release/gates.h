/* The feature gates that bear on scheduling: which releases know each, and its default in them. */
#ifndef SCHEDSIM_CORE_RELEASE_GATES_H
#define SCHEDSIM_CORE_RELEASE_GATES_H

#include <stddef.h>

#include "core/release/features.h"

/* A release of 0 means that this has not happened yet. */
struct feature_gate {
    const char *name;
    enum release added_in; /* RELEASE_OLDEST for any that is older */
    enum release on_since;
    enum release locked_since;
    enum release removed_in;
    size_t feature;    /* the offset of its bool in struct features; 0 if it is not modelled */
    const char *needs; /* a gate that must be on with it, or NULL */
};

/* Ends with a gate that has no name. */
extern const struct feature_gate feature_gates[];

/* NULL if no release has it. */
const struct feature_gate *gate_named(const char *name);

bool gate_is_known(const struct feature_gate *gate, enum release release);
bool gate_is_on_by_default(const struct feature_gate *gate, enum release release);
bool gate_is_locked(const struct feature_gate *gate, enum release release);
/* What the gate switches, or NULL. */
bool *gate_feature(const struct feature_gate *gate, struct features *features);

#endif
