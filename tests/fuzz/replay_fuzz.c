/*
 * Any bytes as a cluster's recording, and as a scheduler_perf configuration: read, and played for
 * a while. Seed it with tests/fixtures/recording and with configurations. Those must name their
 * templates by absolute paths.
 */
#include <sys/mman.h>
#include <unistd.h>

#include "sim/simulation.h"
#include "sim/traces/replay.h"
#include "tests/fuzz/fuzz.h"

static const char *const option_sets[] = {
    "format: kubernetes",
    "format: kubernetes, skipBadRows: true, from: 10s, speedup: 3, keepPlacements: false",
    "format: scheduler-perf",
};

static void ignore(void *context, const struct record *record)
{
    (void)context;
    (void)record;
}

static bool stop(void *context, int64_t now_ns)
{
    (void)context;
    (void)now_ns;
    return false;
}

static void play(const struct scenario *scenario, struct error *error)
{
    struct catalog catalog = {0};
    struct notes notes = {0};
    struct recorder recorder = {.emit = ignore};
    struct run_request request = {scenario,        scenario->requeue,     .catalog = &catalog,
                                  .notes = &notes, .recorder = &recorder, .keep_going = stop};
    int64_t rows = 0;

    catalog_init(&catalog);

    struct simulation *simulation = simulation_create(&request, error);

    if (simulation && simulation_run(simulation, error)) {
        FOR_EACH (note, notes)
            rows += (*note)->category >= NOTE_ROWS_USED ? (*note)->count : 0;
        assert(rows == scenario->trace->contents->row_count);
    } else {
        assert(error_is_set(error));
    }
    simulation_destroy(simulation);
    notes_free(&notes);
    catalog_free(&catalog);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int file = memfd_create("trace", 0);

    if (write(file, bytes, size) != (ssize_t)size)
        abort();
    for (size_t i = 0; i < COUNT_OF(option_sets); i++) {
        struct error error = {0};
        struct text setting = {0};

        text_printf(&setting, "trace={files: /dev/fd/%d, %s}", file, option_sets[i]);

        struct scenario *scenario = scenario_load(NULL, NAMES(setting.items), 1, &error);

        assert(scenario || error_is_set(&error));
        if (scenario)
            play(scenario, &error);
        scenario_free(scenario);
        text_free(&setting);
    }
    close(file);
    return 0;
}
