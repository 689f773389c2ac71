/* Any text as a Go template. */
#include <string.h>

#include "sim/formats/document.h"
#include "sim/traces/perf/go_template.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct text output = {0};
    struct error error = {0};
    const struct value *values = document_parse_value(
        &arena, "data", "{Index: 7, s: a, list: [1, {x: y}], none: null}", &error);
    const char *source = arena_copy_string(&arena, (const char *)data, size);
    bool rendered = go_template_render("template", source, values, &arena, &output, &error);

    assert(rendered != error_is_set(&error));
    assert(strstr(source, "{{") || strcmp(source, text_string(&output)) == 0);
    text_free(&output);
    arena_free(&arena);
    return 0;
}
