/* The cost model fitted to a real scheduler's metrics. docs/calibration.md gives the method. */
#ifndef SCHEDSIM_SIM_CALIBRATION_FIT_H
#define SCHEDSIM_SIM_CALIBRATION_FIT_H

#include "core/base/text.h"
#include "sim/calibration/scrape.h"

/*
 * Appends a scenario fragment with `model.costs`. `nodes` is the cluster's size, or 0 to take it
 * from the scrape. It fails, blaming `origin`, if the scrape shows no scheduling.
 */
bool fit_costs(const struct scrape *scrape, int64_t nodes, struct origin origin, struct text *yaml,
               struct error *error);

#endif
