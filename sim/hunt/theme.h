/* What cases are drawn from: objects, and the fields in which they vary. See themes.yaml. */
#ifndef SCHEDSIM_SIM_HUNT_THEME_H
#define SCHEDSIM_SIM_HUNT_THEME_H

#include "sim/values/value.h"

enum facet_changes {
    CHANGES_NEVER,
    CHANGES_FREELY,
    CHANGES_RESIZING,
    CHANGES_ONWARD,
    CHANGES_BACKWARD
};

/* In place of the index of one of a facet's values: the object lacks the field. */
enum { NO_VALUE = -1 };

struct facet {
    const char *kind;
    const char *path;           /* keys, or the numbers of a list's items, with blanks between */
    const struct value *values; /* a list */
    double share;               /* the chance that an object has the field at all */
    enum facet_changes changes;
    bool only_waiting; /* no placed pod has it */
};

struct role {
    const char *kind;
    const struct value *manifest;
    double share; /* the chance that it is there at the start */
    bool stays;   /* it is never deleted */
};

struct theme {
    VECTOR(struct role) roles;
    VECTOR(struct facet) facets;
    int64_t weight;
    bool alone; /* it is not mixed with others */
    bool hasty; /* its events may follow each other within an attempt */
};

struct themes {
    VECTOR_OF(struct theme); /* every case takes the first */
    struct arena arena;
};

/* The built-in themes. The caller frees them, also after an error. */
bool themes_load(struct themes *themes, struct error *error);
void themes_free(struct themes *themes);
void theme_free(struct theme *theme);

/* Whether the API server would accept this update. */
bool facet_may_change(const struct facet *facet, int from, int to);

#endif
