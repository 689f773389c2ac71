/*
 * Any scenario gives operations or an error, and so does each patch on the object that came last.
 * It goes in as one setting for each section, without the sections and values that name files.
 */
#include "core/base/clock.h"
#include "sim/input/document.h"
#include "sim/input/manifest.h"
#include "sim/input/scenario.h"
#include "tests/fuzz/fuzz.h"

static bool may_name_a_file(const struct value *value)
{
    bool names = value_is_scalar(value);

    if (value && value->type == VALUE_LIST) {
        FOR_EACH (item, *value)
            names |= may_name_a_file(item);
    }
    return names;
}

static bool stays_in_memory(const struct value *root)
{
    FOR_EACH (event, value_items(value_get(root, "events"))) {
        if (may_name_a_file(value_get(event, "create")))
            return false;
    }
    return !may_name_a_file(value_get(root, "objects")) &&
           !may_name_a_file(value_at(root, "scheduler.config"));
}

static struct scenario *load(const struct value *root, struct error *error)
{
    static const char *const sections[] = {"seed",  "until",   "scheduler",
                                           "model", "objects", "events"};
    struct text texts[COUNT_OF(sections)] = {0};
    const char *settings[COUNT_OF(sections)];

    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        text_printf(&texts[i], "%s=", sections[i]);
        value_write_json(value_get(root, sections[i]), &texts[i]);
        settings[i] = texts[i].items;
    }

    struct scenario *scenario = scenario_load(NULL, settings, COUNT_OF(sections), error);

    for (size_t i = 0; i < COUNT_OF(sections); i++)
        text_free(&texts[i]);
    return scenario;
}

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
    struct arena arena = {0};
    struct error error = {0};
    const struct value *root =
        document_only(document_parse(&arena, "f", (const char *)data, size, &error), &error);

    if (root && stays_in_memory(root)) {
        struct scenario *scenario = load(root, &error);

        assert(!scenario == error_is_set(&error));
        if (scenario)
            decode(scenario, &error);
        scenario_free(scenario);
    }
    arena_free(&arena);
    return 0;
}
