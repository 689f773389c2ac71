/*
 * A KubeSchedulerConfiguration v1, checked as kube-scheduler checks it: an unknown key is an error.
 */
#ifndef SCHEDSIM_SIM_SCENARIO_SCHEDULER_CONFIG_H
#define SCHEDSIM_SIM_SCENARIO_SCHEDULER_CONFIG_H

#include "core/framework/config.h"
#include "sim/manifests/source.h"

/* Both change only what is written. The framework checks the names of plugins. */
bool scheduler_config_read(struct decoder *decoder, const struct value *value,
                           struct scheduler_config *config, struct error *error);
bool plugin_args_read(struct decoder *decoder, const struct value *plugin_config,
                      struct plugin_args *args, struct error *error);

/* An item of the form {name, weight}, for MANIFEST_READ_SLICE. */
bool weighted_name_read(struct decoder *decoder, const struct value *item, const void *context,
                        void *out, struct error *error);

/* As `value_read_real`, for an API client's calls a second: a rate next to 0 is refused. */
bool client_read_qps(const struct value *value, double least, double most, double *qps,
                     struct error *error);

#endif
