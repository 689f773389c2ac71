#include <string.h>

#include "sim/run/simulation.h"
#include "sim/traces/replay/replay.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_OBJECTS = 200 };

#define COUNT_KEYS NAMES("count", "replicas", "parallelism", "minNodes", "size", "burstSize")

static bool is_count_key(const char *key)
{
    for (const char *const *each = COUNT_KEYS; key && *each; each++) {
        if (strcmp(key, *each) == 0)
            return true;
    }
    return false;
}

static bool has_large_count(const struct value *value, bool is_count)
{
    is_count |= is_count_key(value->key);
    if (is_count && strtod(value_text(value, "0"), NULL) > MOST_OBJECTS)
        return true;
    FOR_EACH (item, value_items(value)) {
        if (has_large_count(item, is_count))
            return true;
    }
    return false;
}

bool fuzz_is_large(const struct scenario *scenario)
{
    return has_large_count(scenario->root, false) ||
           (scenario->trace && scenario->trace->first_nodes.count > MOST_OBJECTS);
}

static void ignore(void *context, const struct record *record)
{
    (void)context;
    (void)record;
}

static void check_rows_accounted_for(const struct trace *trace, const struct notes *notes)
{
    int64_t rows = 0;

    FOR_EACH (note, *notes)
        rows += (*note)->category >= NOTE_ROWS_USED ? (*note)->count : 0;
    assert(rows == trace->contents->row_count);
}

bool fuzz_play(const struct scenario *scenario, uint64_t most_steps)
{
    struct error error = {0};
    struct catalog catalog;
    struct notes notes = {0};
    struct recorder recorder = {.emit = ignore};
    struct run_request request = {
        .scenario = scenario,
        .requeue = scenario->requeue,
        .seed = scenario->seed,
        .audit = true,
        .checks_invariants = true,
        .most_steps = most_steps,
        .catalog = &catalog,
        .notes = &notes,
        .recorder = &recorder,
    };

    if (fuzz_is_large(scenario))
        return false;
    catalog_init(&catalog);

    struct simulation *simulation = simulation_create(&request, &error);
    bool played = simulation && simulation_run(simulation, &error);

    assert(played != error_is_set(&error));
    assert(error.status != EXIT_FAILED);
    if (played && scenario->trace)
        check_rows_accounted_for(scenario->trace, &notes);
    simulation_destroy(simulation);
    notes_free(&notes);
    catalog_free(&catalog);
    return played;
}
