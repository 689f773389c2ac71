/* The cases under tests/conformance: NAME.yaml, and what Kubernetes did in NAME.expected.json. */
#ifndef SCHEDSIM_TESTS_SUPPORT_CONFORMANCE_H
#define SCHEDSIM_TESTS_SUPPORT_CONFORMANCE_H

#include "sim/values/value.h"

struct conformance_case {
    const char *scenario; /* its path */
    const struct value *expected;
};

struct conformance_cases {
    VECTOR_OF(struct conformance_case);
    struct arena arena;
};

/*
 * Loads every case of the suites, whose names end with NULL. For `add_tests`: it ends the program
 * if a suite is empty or a recording cannot be read.
 */
void conformance_load(const char *const *suites, struct conformance_cases *cases);

/* Adds a line to `differences` unless the two are equal. */
void conformance_compare(struct text *differences, const char *subject, const char *expected,
                         const char *actual);
/* Fails the test unless `differences` is empty. */
void conformance_assert_none(const char *scenario, struct text *differences);

#endif
