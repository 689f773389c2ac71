/*
 * One small cluster and what happens to it, in a form that is easy to draw and to cut down. However
 * it is cut, it makes a scenario that a real API server would accept: a step that has lost its
 * meaning, such as a change to an object that is not there, is left out of it.
 */
#ifndef SCHEDSIM_SIM_HUNT_CASE_H
#define SCHEDSIM_SIM_HUNT_CASE_H

#include "core/base/random.h"
#include "sim/hunt/theme.h"

enum { MOST_ACTORS = 24, MOST_FACETS = 48, MOST_STEPS = 6, CHANGES_PER_STEP = 2 };
/* The first actor holds the scenario's settings. */
enum { SETTINGS = 0, NO_NODE = 0 };

struct actor {
    struct role role;
    bool present;
    uint8_t node;                /* the actor that a pod is placed on, or NO_NODE */
    int8_t choices[MOST_FACETS]; /* by facet: the index of its value, or NO_VALUE */
};

enum verb { VERB_NONE, VERB_CREATE, VERB_CHANGE, VERB_TERMINATE, VERB_DELETE };

struct case_step {
    enum verb verb;
    uint8_t actor;
    int64_t gap_ms; /* since the step before */
    struct case_change {
        uint8_t facet;
        int8_t choice;
    } changes[CHANGES_PER_STEP];
    size_t change_count;
};

/* Long enough for a backoff or two to pass. */
enum { USUAL_GAP_MS = 3000 };

/* It may be copied. The values of the themes that it was drawn from must outlive it. */
struct hunt_case {
    struct facet facets[MOST_FACETS];
    size_t facet_count;
    struct actor actors[MOST_ACTORS];
    size_t actor_count;
    struct case_step steps[MOST_STEPS];
    size_t step_count;
    bool hasty; /* see `struct theme` */
};

/* Draws from `learned`, which may be empty, and from a few of `themes`. */
void case_draw(struct hunt_case *drawn, const struct themes *themes, const struct theme *learned,
               struct random *random);
/* Keeps the cluster, and perhaps its first steps, and draws what happens next anew. */
void case_vary(struct hunt_case *varied, struct random *random);
/* Makes the actor what its step leaves it as. */
void actor_take_step(struct actor *actor, const struct case_step *step);
/* The scenario's document. `settings` are merged over the case's own. */
const struct value *case_scenario(const struct hunt_case *written, const struct value *settings,
                                  struct arena *arena);

static inline bool actor_is(const struct actor *actor, const char *kind)
{
    return strcmp(actor->role.kind, kind) == 0;
}

#endif
