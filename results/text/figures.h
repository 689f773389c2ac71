/* The totals of a run as people read them: label, unit and which way is better. */
#ifndef SCHEDSIM_RESULTS_TEXT_FIGURES_H
#define SCHEDSIM_RESULTS_TEXT_FIGURES_H

#include <stdbool.h>

#include "core/base/text.h"

enum unit { UNIT_NUMBER, UNIT_NANOSECONDS, UNIT_FRACTION };

enum preference { PREFER_NEITHER, PREFER_LOWER, PREFER_HIGHER };

/* When a table has a line for the figure. */
enum prominence {
    SHOW_ALWAYS,
    SHOW_UNLESS_ZERO,
    SHOW_IN_COMPARISONS, /* unless zero */
    SHOW_ON_REQUEST,
};

struct figure {
    const char *name; /* in the table `totals` */
    const char *label;
    enum preference preference;
    enum prominence prominence;
    enum unit unit;
    size_t rank; /* its place in tables */
};

/* Any name has a figure: one that is not listed is labelled by `name` itself, and comes last. */
struct figure figure_named(const char *name);

/* Appends a value rounded for reading, such as `12,500`, `1.25 s` or `87.5%`; `-` for NAN. */
void format_value(struct text *text, enum unit unit, double value);
/* The same, but a duration is in the unit that suits `like_ns`, if that is above 0. */
void format_value_like(struct text *text, enum unit unit, double value, double like_ns);
/* As `format_value`, with a sign also if it is positive. */
void format_change(struct text *text, enum unit unit, double value);

#endif
