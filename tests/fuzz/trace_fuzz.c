/*
 * Any files as a trace: unpacked, detected, read, measured and played for a while. A first line
 * that starts with `#! ` holds the keys of the `trace` section.
 */
#include <string.h>

#include "sim/traces/replay/profile.h"
#include "tests/fuzz/fuzz.h"

#define OPTIONS_MARK "#! "

enum { MOST_STEPS = 60 };

static void write_setting(const char *input, size_t size, struct text *setting)
{
    size_t mark_size = strlen(OPTIONS_MARK);
    const char *line_end = memchr(input, '\n', size);
    const char *files = input;

    text_append(setting, "trace={");
    if (line_end && size > mark_size && memcmp(input, OPTIONS_MARK, mark_size) == 0) {
        text_printf(setting, "%.*s, ", (int)(line_end - input - mark_size), input + mark_size);
        files = line_end + 1;
    }

    size_t count = fuzz_set_files(files, size - (size_t)(files - input));

    if (!strstr(setting->items, "files:"))
        text_printf(setting, "files: [%.*s]", (int)count * 2, "a,b,c,d,");
    text_append(setting, "}");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};
    struct text setting = {0};

    write_setting((const char *)data, size, &setting);

    struct scenario *scenario = scenario_load(NULL, NAMES(setting.items), 1, &error);

    assert(!scenario == error_is_set(&error));
    if (scenario && !fuzz_is_large(scenario)) {
        struct trace_profile profile;

        trace_profile_measure(scenario->trace, &profile, &error);
        trace_profile_free(&profile);
        fuzz_play(scenario, MOST_STEPS);
    }
    scenario_free(scenario);
    text_free(&setting);
    return 0;
}
