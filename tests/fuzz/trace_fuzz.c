/* Any bytes as a trace's one file: unpacked, detected, read, planned and pulled. */
#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/traces/profile.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_PULLS = 1000 };

static const char *const option_sets[] = {
    "nodes: 1",
    "nodes: 1, skipBadRows: true, from: 10s, speedup: 3, sample: 90%",
};

static void check_rows_accounted_for(const struct trace *trace, const struct notes *notes)
{
    int64_t rows = 0;

    FOR_EACH (note, *notes)
        rows += (*note)->category >= NOTE_ROWS_USED ? (*note)->count : 0;
    assert(rows == trace->contents->row_count || contents_has_operations(trace->contents));
}

static void pull_some(struct source *source, struct error *error)
{
    struct operation operation;
    int64_t last_ns = 0;

    for (int i = 0; i < MOST_PULLS && source->pull(source, &operation, error) == PULL_OPERATION;
         i++) {
        assert(operation.at_ns >= last_ns);
        last_ns = operation.at_ns;
        object_release(operation.object);
    }
}

static void use_trace(const struct scenario *scenario, struct error *error)
{
    struct catalog catalog = {0};
    struct notes notes = {0};
    struct decoder decoder = {&catalog, &notes, .epoch_ns = NEVER};
    struct source_list sources = {0};
    struct trace_profile profile;

    trace_profile_measure(scenario->trace, &profile, error);
    trace_profile_free(&profile);
    catalog_init(&catalog);
    if (scenario_open_sources(scenario, 1, &decoder, &sources, error))
        check_rows_accounted_for(scenario->trace, &notes);
    FOR_EACH (source, sources) {
        pull_some(*source, error);
        (*source)->destroy(*source);
    }
    vector_free(&sources);
    arena_free(&decoder.arena);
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
            use_trace(scenario, &error);
        scenario_free(scenario);
        text_free(&setting);
    }
    close(file);
    return 0;
}
