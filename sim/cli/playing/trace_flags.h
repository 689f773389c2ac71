/* What `replay` and `inspect` share: a scenario made of a trace's files and a few flags. */
#ifndef SCHEDSIM_SIM_CLI_PLAYING_TRACE_FLAGS_H
#define SCHEDSIM_SIM_CLI_PLAYING_TRACE_FLAGS_H

#include "sim/cli/playing/policies.h"

extern const struct flag trace_flags[];

/* The operands are the files. Each flag stands for a setting, which --set may override. */
struct scenario *load_trace_with_flags(const struct arguments *arguments, struct error *error);

#endif
