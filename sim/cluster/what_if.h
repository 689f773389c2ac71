/* The scenario's `whatIf` section: priorities other than those that the input gives. */
#ifndef SCHEDSIM_SIM_CLUSTER_WHAT_IF_H
#define SCHEDSIM_SIM_CLUSTER_WHAT_IF_H

#include "core/api/labels.h"
#include "sim/manifests/source.h"

struct class_edit {
    symbol name;
    int32_t value;
    bool sets_value;
    bool sets_policy;
    bool never_preempts;
    bool used;
    struct origin origin;
};

struct reassignment {
    symbol namespace; /* SYMBOL_ABSENT for any */
    symbol from;      /* SYMBOL_ABSENT for any */
    symbol to;
    struct selector selector;
    bool used;
    struct origin origin;
};

struct what_if {
    VECTOR(struct class_edit) edits;
    VECTOR(struct reassignment) reassignments;
};

/* `section` may be NULL. Free the result, also after an error. */
bool what_if_read(const struct value *section, struct decoder *decoder, struct what_if *what_if,
                  struct error *error);
/* The first rule that covers a pod or a group, or NULL. Both functions mark what they return. */
const struct reassignment *what_if_reassignment(struct what_if *what_if, symbol namespace,
                                                struct labels labels, symbol class_name);
const struct class_edit *what_if_edit(struct what_if *what_if, symbol class_name);
void what_if_note_unused(const struct what_if *what_if, struct decoder *decoder);
void what_if_free(struct what_if *what_if);

#endif
