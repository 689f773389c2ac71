/* Any metrics are refused, or give costs that a scenario accepts. */
#include "sim/calibration/fit.h"
#include "tests/fuzz/fuzz.h"

static void check_accepted(const struct text *yaml)
{
    struct error error = {0};

    fuzz_set_files(yaml->items, yaml->count);

    struct scenario *scenario = scenario_load(fuzz_file_path(0), NULL, 0, &error);

    assert(scenario && fuzz_play(scenario, 1));
    scenario_free(scenario);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};
    struct scrape scrape = {0};
    struct text yaml = {0};

    fuzz_set_files(data, size);

    bool fitted = scrape_read(&scrape, fuzz_file_path(0), &error) &&
                  fit_costs(&scrape, 0, (struct origin){"scrape"}, &yaml, &error);

    assert(fitted != error_is_set(&error));
    if (fitted)
        check_accepted(&yaml);
    text_free(&yaml);
    scrape_free(&scrape);
    return 0;
}
