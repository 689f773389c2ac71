/* For tests that make a plugin's handle themselves. */
#ifndef SCHEDSIM_TESTS_SUPPORT_DEFAULT_CONFIG_H
#define SCHEDSIM_TESTS_SUPPORT_DEFAULT_CONFIG_H

#include "core/framework/config.h"

/* It has the default release's features, and nothing else. */
static inline const struct scheduler_config *default_config(void)
{
    static struct scheduler_config config;

    config.features = features_of(RELEASE_UNNAMED, REQUEUE_HINTS);
    return &config;
}

#endif
