/*
 * Settings of the form PATH=VALUE, as --set takes them. VALUE is YAML, and null removes.
 *
 *     scheduler.requeue=events
 *     events[0].at=5s                  or  events.0.at=5s; the index after the last appends
 *     labels["example.com/tier"]=a     or  labels.example\.com/tier=a
 */
#ifndef SCHEDSIM_SIM_SCENARIO_OVERRIDE_H
#define SCHEDSIM_SIM_SCENARIO_OVERRIDE_H

#include "sim/values/value.h"

/* `root` with the setting applied, or NULL. What is set counts as written at `--set PATH`. */
const struct value *override_apply(struct arena *arena, const struct value *root,
                                   const char *setting, struct error *error);

#endif
