#include "tests/support/conformance.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "sim/formats/document.h"
#include "tests/support/test.h"

/* Check aborts on a message of more than 4 KiB. */
enum { DIFFERENCE_BYTES_SHOWN = 3000 };

static void load_case(const char *scenario, struct conformance_cases *cases)
{
    struct error error = {0};
    struct text path = {0};

    text_append_bytes(&path, scenario, strlen(scenario) - strlen(".yaml"));
    text_append(&path, ".expected.json");

    struct conformance_case loaded = {
        arena_copy_string(&cases->arena, scenario, strlen(scenario)),
        document_only(
            document_load(&cases->arena, text_string(&path), (struct origin){0}, NULL, &error),
            &error),
    };

    text_free(&path);
    if (!loaded.expected) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    vector_push(cases, loaded);
}

void conformance_load(const char *const *suites, struct conformance_cases *cases)
{
    for (; *suites; suites++) {
        struct text pattern = {0};
        glob_t found;

        text_printf(&pattern, "%s/tests/conformance/%s/*.yaml", SOURCE_DIR, *suites);
        if (glob(text_string(&pattern), 0, NULL, &found) != 0) {
            fprintf(stderr, "no cases match %s\n", text_string(&pattern));
            exit(EXIT_FAILURE);
        }
        for (size_t i = 0; i < found.gl_pathc; i++)
            load_case(found.gl_pathv[i], cases);
        globfree(&found);
        text_free(&pattern);
    }
}

void conformance_compare(struct text *differences, const char *subject, const char *expected,
                         const char *actual)
{
    if (strcmp(expected, actual) != 0)
        text_printf(differences, "\n  %s: expected [%s], got [%s]", subject, expected, actual);
}

void conformance_assert_none(const char *scenario, struct text *differences)
{
    ck_assert_msg(differences->count == 0, "%s%.*s", scenario, DIFFERENCE_BYTES_SHOWN,
                  text_string(differences));
    text_free(differences);
}
