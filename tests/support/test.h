/* What every test program shares. A program defines `add_tests`; `main` comes from here. */
#ifndef SCHEDSIM_TESTS_SUPPORT_TEST_H
#define SCHEDSIM_TESTS_SUPPORT_TEST_H

#include <check.h>

void add_tests(TCase *tests);

#endif
