/* Amounts of resources, as a pod requests them and a node offers them. */
#ifndef SCHEDSIM_CORE_API_RESOURCES_H
#define SCHEDSIM_CORE_API_RESOURCES_H

#include "core/api/catalog.h"

/* Readers refuse a larger amount: up to here a double holds it exactly. */
#define LARGEST_AMOUNT (INT64_C(1) << 53)
/* Readers refuse a pod that requests more kinds of scalar: a verdict has a bit for each. */
enum { MOST_SCALARS_PER_POD = 20 };

/* Any resource but cpu, memory and pods; ephemeral storage is one. In whole units. */
struct scalar {
    symbol name;
    uint32_t unused;
    int64_t amount;
};

/* Sorted by name symbol, without zero amounts. */
struct scalars {
    SLICE_OF(struct scalar);
};

struct resources {
    int64_t cpu_milli;
    int64_t memory_bytes;
    struct scalars scalars;
};

/* The amount of any resource but pods; millicores for cpu. */
int64_t resources_get(const struct resources *resources, symbol name);
void resources_set(struct catalog *catalog, struct resources *resources, symbol name,
                   int64_t amount);
void resources_add(struct catalog *catalog, struct resources *sum, const struct resources *more);
/* Whether any amount in `a` is above the same one in `b`. */
bool resources_exceed(const struct resources *a, const struct resources *b);

#endif
