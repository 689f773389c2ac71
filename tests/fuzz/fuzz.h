/* What libFuzzer calls with each input. A target asserts what must hold, and returns 0. */
#ifndef SCHEDSIM_TESTS_FUZZ_FUZZ_H
#define SCHEDSIM_TESTS_FUZZ_FUZZ_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
