#include <stdlib.h>

#include "tests/support/test.h"

/* Only there to end a hang: sanitizers and busy machines are slow. */
enum { TIMEOUT_SECONDS = 300 };

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc > 0 ? argv[0] : "tests");
    TCase *tests = tcase_create("all");

    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);

    int failed = srunner_ntests_failed(runner);

    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
