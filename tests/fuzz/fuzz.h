/* What the libFuzzer targets share. A target asserts what must hold, and returns 0. */
#ifndef SCHEDSIM_TESTS_FUZZ_FUZZ_H
#define SCHEDSIM_TESTS_FUZZ_FUZZ_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#include "sim/scenario/scenario.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/*
 * An input is cut into files in memory at each line of `=====`. Whatever it names as a, b, c or d
 * is one of these, and any other path is missing: no input can reach a real file.
 */
enum { MOST_FUZZ_FILES = 4 };

/* Replaces the files of the last input, and returns how many there are. */
size_t fuzz_set_files(const void *data, size_t size);
const char *fuzz_file_path(size_t index);

/* Whether it asks for so many nodes or pods that making them would take the fuzzer's time. */
bool fuzz_is_large(const struct scenario *scenario);
/* Plays its start, with the invariants checked. False if it is refused, or large. */
bool fuzz_play(const struct scenario *scenario, uint64_t most_steps);

#endif
