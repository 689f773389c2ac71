/* Versions as semver.org 2.0.0 defines them. */
#ifndef SCHEDSIM_CORE_API_DEVICES_SEMVER_H
#define SCHEDSIM_CORE_API_DEVICES_SEMVER_H

#include <stdbool.h>
#include <stdint.h>

bool semver_is_valid(const char *text);

/* The rest need valid versions. `part` 0 is the major number. */
int64_t semver_number(const char *version, int part);
/* -1, 0 or 1, by precedence: build metadata does not count. */
int semver_compare(const char *a, const char *b);

#endif
