/*
 * Counts by small number, such as pods by topology domain. A zeroed tally is empty.
 *
 * There may be a tally for each of tens of thousands of selectors, so one is a short sorted list
 * until it is well filled, and only then an array. A view shows either form as an array.
 */
#ifndef SCHEDSIM_CORE_CACHE_TALLY_H
#define SCHEDSIM_CORE_CACHE_TALLY_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/vector.h"

struct tally_entry {
    uint32_t index;
    int32_t count;
};

struct tally {
    VECTOR(struct tally_entry) sparse; /* sorted by index */
    VECTOR(int32_t) dense;
    size_t occupied; /* indexes whose count is not 0 */
    int64_t total;
};

/* Returns the new count, which must not be negative. */
int32_t tally_add(struct tally *tally, uint32_t index, int32_t delta);
/* Steps through the counts that are not 0. `*position` starts at 0. */
bool tally_next(const struct tally *tally, size_t *position, struct tally_entry *entry);
void tally_free(struct tally *tally);

static inline bool tally_is_dense(const struct tally *tally)
{
    return tally->dense.count > 0;
}

/* A zeroed view is ready for use. What it shows lasts until the tally changes. */
struct tally_view {
    const int32_t *counts;
    VECTOR(int32_t) scratch;
    VECTOR(uint32_t) written; /* the places in `scratch` to clear */
};

/* Makes `counts` an array of at least `size`, which must be above every index in the tally. */
void tally_view_show(struct tally_view *view, struct tally *tally, size_t size);
/* Adds another tally to a view. Neither it nor the one shown may be dense. */
void tally_view_add(struct tally_view *view, const struct tally *tally);
void tally_view_free(struct tally_view *view);

#endif
