/* An axis of a chart: its range, round values to mark, and where a value falls on it. */
#ifndef SCHEDSIM_RESULTS_HTML_AXIS_H
#define SCHEDSIM_RESULTS_HTML_AXIS_H

#include "results/text/figures.h"

enum { MOST_TICKS = 8 };

/* The caller sets the fields up to `high`, and then calls `axis_choose_ticks`. */
struct axis {
    enum unit unit;
    bool logarithmic;
    double start_px; /* where `low` is drawn */
    double end_px;
    double low; /* above 0 if logarithmic */
    double high;
    double ticks[MOST_TICKS];
    size_t tick_count;
};

/* With `widens`, a linear range grows to start and end on a tick. An empty range always grows. */
void axis_choose_ticks(struct axis *axis, bool widens);
/* A value out of range falls on the nearer end. */
double axis_position(const struct axis *axis, double value);
/* Appends a tick's label, such as `5 min`, `20k` or `0.1%`. */
void axis_write_tick(const struct axis *axis, double tick, struct text *out);

#endif
