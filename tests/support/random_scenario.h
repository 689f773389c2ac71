/* Small random scenarios that mix every feature, and overload their cluster. */
#ifndef SCHEDSIM_TESTS_SUPPORT_RANDOM_SCENARIO_H
#define SCHEDSIM_TESTS_SUPPORT_RANDOM_SCENARIO_H

#include <stdint.h>

#include "core/base/text.h"

/* Appends YAML. No pod in it is placed by hand, and no node shrinks. */
void random_scenario_write(uint64_t seed, struct text *yaml);
/* How many a test is to play: SCHEDSIM_TEST_SEEDS, or else `usual`. */
int random_scenario_count(int usual);

#endif
