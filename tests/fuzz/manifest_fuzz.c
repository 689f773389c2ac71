/*
 * Any manifests, events and scheduler configuration are decoded or refused, and so is each patch on
 * the object of its kind that came last. Nothing is played, so each input takes little time.
 */
#include "core/base/clock.h"
#include "sim/manifests/manifest.h"
#include "tests/fuzz/fuzz.h"

static void pull_all(struct source *source, struct decoder *decoder,
                     const struct object *latest[KIND_LIMIT])
{
    struct operation operation;
    struct error error = {0};

    while (source->pull(source, &operation, &error) == PULL_OPERATION) {
        struct object *object = operation.object;

        assert(!error_is_set(&error));
        if (operation.type == OPERATION_PATCH && latest[operation.kind]) {
            struct error refusal = {0};

            object = manifest_patch(decoder, latest[operation.kind], operation.body, &refusal);
            assert(!object == error_is_set(&refusal));
        }
        if (object) {
            object_release(latest[object->kind]);
            latest[object->kind] = object;
        }
    }
}

static void decode(const struct scenario *scenario, struct error *error)
{
    struct catalog catalog;
    struct notes notes = {0};
    struct decoder decoder = {.catalog = &catalog, .notes = &notes, .epoch_ns = NEVER};
    struct scheduler_config config;
    struct source_list sources = {0};
    const struct object *latest[KIND_LIMIT] = {0};

    catalog_init(&catalog);
    if (scenario_read_scheduler(scenario, scenario->requeue, &decoder, &config, error))
        scenario_open_sources(scenario, scenario->seed, &decoder, &sources, error);
    FOR_EACH (source, sources) {
        pull_all(*source, &decoder, latest);
        (*source)->destroy(*source);
    }
    for (size_t kind = 0; kind < KIND_LIMIT; kind++)
        object_release(latest[kind]);
    assert(!catalog.shapes.count);
    vector_free(&sources);
    scheduler_config_free(&config);
    arena_free(&decoder.arena);
    notes_free(&notes);
    catalog_free(&catalog);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};

    fuzz_set_files(data, size);

    struct scenario *scenario =
        scenario_load(fuzz_file_path(0), NAMES("generate=null", "trace=null"), 2, &error);

    assert(!scenario == error_is_set(&error));
    if (scenario)
        decode(scenario, &error);
    scenario_free(scenario);
    return 0;
}
