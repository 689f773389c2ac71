/* Draws a FORM_NODE_MAP sheet: a strip for each zone, with a column for each row. */
#ifndef SCHEDSIM_RESULTS_HTML_STRIPS_H
#define SCHEDSIM_RESULTS_HTML_STRIPS_H

#include "results/document/document.h"

/* Returns the height that it took. */
double draw_strips(struct text *svg, const struct sheet *sheet);

#endif
