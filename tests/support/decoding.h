/* For tests of the readers: a decoder that is fresh in each test, and frees what it has made. */
#ifndef SCHEDSIM_TESTS_SUPPORT_DECODING_H
#define SCHEDSIM_TESTS_SUPPORT_DECODING_H

#include "sim/manifests/source.h"
#include "tests/support/test.h"

extern struct decoder test_decoder;

void use_test_decoder(TCase *tests);
/* The one document of `text`, in a file called `f`. */
const struct value *parse_yaml(const char *text);
/* Releases the object when the test ends. Returns it. */
void *release_later(void *object);
symbol named(const char *text);
/* The sum of the counts of the notes that contain `words`. */
int64_t count_notes(const char *words);

#endif
