/* The patterns of CEL's `matches` are RE2's. Those in common use have an equal in POSIX. */
#ifndef SCHEDSIM_SIM_MANIFESTS_DEVICES_CEL_PATTERN_H
#define SCHEDSIM_SIM_MANIFESTS_DEVICES_CEL_PATTERN_H

#include "sim/manifests/devices/cel_lexer.h"

/* Appends the POSIX pattern, and returns the flags for regcomp. A fault fails `lexer`. */
int cel_pattern_to_posix(struct cel_lexer *lexer, const char *pattern, struct text *posix);

#endif
