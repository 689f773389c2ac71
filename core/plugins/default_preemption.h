/* What the rest of the scheduler asks about DefaultPreemption. */
#ifndef SCHEDSIM_CORE_PLUGINS_DEFAULT_PREEMPTION_H
#define SCHEDSIM_CORE_PLUGINS_DEFAULT_PREEMPTION_H

#include "core/framework/profile.h"

/* Whether the profile has it at PostFilter, and no what-if has switched it off. */
bool default_preemption_runs_for(const struct profile *profile);

#endif
