/* What keeps pods from being created or scheduled, in quantities and names. */
#ifndef SCHEDSIM_SIM_CLUSTER_ADMISSION_BARRIER_H
#define SCHEDSIM_SIM_CLUSTER_ADMISSION_BARRIER_H

#include "core/api/object.h"
#include "core/base/text.h"

/* How many objects admission takes where nothing limits them. */
#define UNLIMITED INT64_MAX

/* A quota of a ClusterQueue that is too small. Amounts are as `unit` counts them. */
struct quota_gap {
    symbol flavor;
    symbol resource;
    symbol unit;
    int64_t asked;
    int64_t enough; /* the nominalQuota that would do */
};

/* A zeroed barrier is none. */
struct barrier {
    /* The kind of the object in the way, such as ResourceQuota; Job for one that is suspended. */
    const char *kind;
    symbol namespace;
    symbol name;

    /* What ran out, as that object spells it (`requests.cpu`); SYMBOL_EMPTY if no amount did. */
    symbol resource;
    symbol unit; /* a resource that is measured alike, for `describe_quantity` */
    int64_t asked;
    int64_t used;
    int64_t limit;
    VECTOR(struct quota_gap) gaps;

    struct text cause; /* a clause that says all of this, and who holds what is used */
};

/* Starts the barrier afresh. The caller goes on to write the cause, and any amounts. */
void barrier_set(struct barrier *barrier, const char *kind, symbol namespace, symbol name);
/* The same for an object, whose kind and name begin the cause. */
void barrier_name(struct barrier *barrier, struct catalog *catalog, const struct object *object);
void barrier_free(struct barrier *barrier);

/* One holder's part of what is used. */
struct share {
    const char *kind;
    symbol namespace; /* SYMBOL_EMPTY where it goes without saying */
    const char *name;
    int64_t amount;
};

enum { SHARES_NAMED = 3 };

/* The largest shares. Zeroed, it is empty. */
struct shares {
    struct share largest[SHARES_NAMED];
    size_t count; /* of those above 0 */
    size_t seen;
};

/* Returns false once it has seen enough, so that a cause costs little among many holders. */
bool shares_add(struct shares *shares, struct share share);
/* Appends ` (Job a holds 2, Pod b 1, others the rest)`, or nothing if there are none. */
void shares_write(const struct shares *shares, const struct catalog *catalog, symbol unit,
                  struct text *text);

#endif
