/* Any experiment is read or refused, and so is each setting of its first variants, as by --set. */
#include "sim/formats/document.h"
#include "sim/scenario/experiment.h"
#include "sim/scenario/override.h"
#include "tests/fuzz/fuzz.h"

#define SCENARIO                                                                             \
    "{until: 1h, scheduler: {requeue: hints}, events: [{at: 1s}, {at: 2s, with: [[], {}]}]," \
    " objects: [{metadata: {labels: {example.com/tier: a}}}]}"

enum { MOST_APPLIED_VARIANTS = 4 };

static const struct value *apply(struct arena *arena, const struct value *root,
                                 const struct setting_list *settings)
{
    FOR_EACH (setting, *settings) {
        struct error error = {0};
        const struct value *changed = override_apply(arena, root, *setting, &error);

        assert(!changed == error_is_set(&error));
        assert(!changed || changed->type == VALUE_MAP);
        root = changed ? changed : root;
    }
    return root;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};
    struct experiment experiment;
    struct arena *arena = &experiment.arena;

    fuzz_set_files(data, size);

    bool loaded = experiment_load(&experiment, fuzz_file_path(0), &error);

    assert(loaded != error_is_set(&error));
    if (loaded) {
        const struct value *root = document_parse_value(arena, "base", SCENARIO, &error);

        assert(experiment.baseline && experiment.variants.count <= MOST_VARIANTS);
        root = apply(arena, root, &experiment.common);
        for (size_t i = 0; i < MIN(experiment.variants.count, MOST_APPLIED_VARIANTS); i++)
            apply(arena, root, &experiment.variants.items[i].settings);
    }
    experiment_free(&experiment);
    return 0;
}
