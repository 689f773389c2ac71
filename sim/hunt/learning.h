/*
 * Grows a theme for the loaded plugins out of what they ask for. Each label, field or resource that
 * they read becomes a facet, and each object that they look up a role.
 *
 * The values are guesses: numbers, truths, names, or the plugins' own constants. A theme makes one
 * guess for each facet, and is soon given up for another. But where a hint is seen to help in a way
 * that is still rare, its theme is kept for longer, and its cluster is played with other events.
 */
#ifndef SCHEDSIM_SIM_HUNT_LEARNING_H
#define SCHEDSIM_SIM_HUNT_LEARNING_H

#include "sim/extensions/reads.h"
#include "sim/hunt/case.h"
#include "sim/hunt/constants.h"

/* A rule mostly needs several guesses to be right, and they tend to be of one sort. */
enum guessing_style { STYLE_SHARED, STYLE_CONSTANTS, STYLE_MIXED, STYLE_COUNT };

/* Set the first three and zero the rest. */
struct learner {
    const struct constants *constants;
    struct random random;
    struct arena *arena; /* for the values of every theme so far */

    struct theme theme;
    struct map seen;                   /* the hashes of the reads that the theme has answered */
    const struct value *shared_values; /* that several facets take, so that they can be equal */
    enum guessing_style style;
    bool is_plain; /* the theme is to stay empty */
    int64_t cases_left;

    struct hunt_case promising;
    int64_t variations_left;
};

/* The next case. Without loaded plugins nothing is learned, and each is drawn afresh from `themes`.
 */
void learner_draw(struct learner *learner, const struct themes *themes, struct hunt_case *drawn);
/* For a `struct read_observer` whose context is the learner. */
void learner_note_read(void *context, const struct plugin_read *read);
/* A loaded hint has woken a pod to some purpose in this case, as it has `times_seen` times by now.
 */
void learner_note_help(struct learner *learner, const struct hunt_case *drawn, int64_t times_seen);
void learner_free(struct learner *learner);

#endif
