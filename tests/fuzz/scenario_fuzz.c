/* Any scenario, with its generators, drains and node pools, is refused or starts to play. */
#include "tests/fuzz/fuzz.h"

enum { MOST_STEPS = 300 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};
    struct text settings = {0};

    fuzz_set_files(data, size);

    struct scenario *scenario = scenario_load(fuzz_file_path(0), NULL, 0, &error);

    assert(!scenario == error_is_set(&error));
    if (scenario) {
        scenario_write_settings(scenario, &settings);
        fuzz_play(scenario, MOST_STEPS);
    }
    text_free(&settings);
    scenario_free(scenario);
    return 0;
}
