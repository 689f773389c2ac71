/* A sheet drawn as SVG. It needs no script, and carries its data as CSV in its metadata. */
#ifndef SCHEDSIM_RESULTS_HTML_CHART_H
#define SCHEDSIM_RESULTS_HTML_CHART_H

#include "results/document/document.h"

void chart_write_svg(const struct sheet *sheet, struct text *out);

#endif
