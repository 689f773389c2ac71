/*
 * Grows a theme for the loaded plugins out of what they ask for. Each label, field or resource that
 * they read becomes a facet, and each object that they look up a role.
 *
 * The values are guesses: numbers, truths, names, or the plugins' own constants. A theme makes one
 * guess for each facet. It is soon given up for another, unless pods are seen to be both rejected
 * and placed under it.
 */
#ifndef SCHEDSIM_SIM_HUNT_LEARNING_H
#define SCHEDSIM_SIM_HUNT_LEARNING_H

#include "core/base/random.h"
#include "sim/extensions/reads.h"
#include "sim/hunt/constants.h"
#include "sim/hunt/theme.h"

/* Set the first three and zero the rest. */
struct learner {
    const struct constants *constants;
    struct random random;
    struct arena *arena; /* for the values of every theme so far */

    struct theme theme;
    struct map seen;                   /* the hashes of the reads that the theme has answered */
    const struct value *shared_values; /* that several facets take, so that they can be equal */
    int cases_left;
};

/* For a `struct read_observer` whose context is the learner. */
void learner_note_read(void *context, const struct plugin_read *read);
/* Comes before each case. `fruitful`: whether a plugin changed its mind in the one before. */
void learner_advance(struct learner *learner, bool fruitful);
void learner_free(struct learner *learner);

#endif
