/* Compiles a device selector, with the type checks that the API server makes. */
#ifndef SCHEDSIM_SIM_MANIFESTS_DEVICES_CEL_PARSER_H
#define SCHEDSIM_SIM_MANIFESTS_DEVICES_CEL_PARSER_H

#include "core/api/devices/cel.h"

/*
 * On failure, appends the first fault to `problem`: what does not parse, or the name of what lies
 * outside the subset. `*selector` is then one that errs with that text on every device.
 */
bool cel_compile(struct catalog *catalog, const char *source, struct cel_selector *selector,
                 struct text *problem);

#endif
