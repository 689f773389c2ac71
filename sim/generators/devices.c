#include "sim/generators/devices.h"

#include "core/release/features.h"

static const struct value *list_of_devices(const struct generator_setup *setup,
                                           const struct value *settings, int64_t count)
{
    struct arena *arena = &setup->decoder->arena;
    struct value *devices = arena_alloc(arena, (size_t)count * sizeof *devices);
    struct text name = {0};

    for (int64_t i = 0; i < count; i++) {
        text_clear(&name);
        text_printf(&name, "device-%d", (int)i);
        devices[i] = *value_with(
            arena, value_get(settings, "template"), "name",
            value_of_text(arena, arena_copy_string(arena, name.items, name.count), settings));
    }
    text_free(&name);
    return value_of_items(arena, devices, (size_t)count, settings);
}

struct resource_slice *slice_prototype_read(const struct generator_setup *setup,
                                            const struct value *settings)
{
    struct arena *arena = &setup->decoder->arena;
    struct error *error = setup->error;
    int64_t count = 0;

    if (!settings || !value_check_keys(settings, NAMES("driver", "count", "template"), error) ||
        !value_require(settings, "driver", error) || !value_require(settings, "count", error) ||
        !value_expect(value_get(settings, "template"), VALUE_MAP, error) ||
        !value_read_integer(value_get(settings, "count"), 1, MOST_DEVICES_PER_SLICE, &count, error))
        return NULL;

    const struct value *manifest =
        generator_value(setup, "{metadata: {ownerReferences: [{kind: Node}]},"
                               " spec: {nodeName: each, pool: {name: each}}}");

    manifest =
        value_with_path(arena, manifest, NAMES("spec", "driver"), value_get(settings, "driver"));
    manifest = value_with_path(arena, manifest, NAMES("spec", "devices"),
                               list_of_devices(setup, settings, count));
    return as_editable_resource_slice(generator_prototype(setup, KIND_RESOURCE_SLICE, manifest));
}

void generator_add_slice(struct generator *generator, const struct resource_slice *prototype,
                         const struct node *node)
{
    struct resource_slice *slice = object_clone_as(prototype, node->meta.name);

    slice->pool = slice->reach.node = node->name;
    generator_add(generator, &slice->meta);
}

bool drawn_claim_read(const struct generator_setup *setup, const struct value *settings,
                      struct drawn_claim *claim)
{
    struct arena *arena = &setup->decoder->arena;

    if (!settings)
        return true;
    if (!value_check_keys(settings, NAMES("deviceClassName", "count", "selectors", "tolerations"),
                          setup->error) ||
        !value_require(settings, "count", setup->error) ||
        !distribution_read(value_get(settings, "count"),
                           (struct measure){MEASURE_COUNT, 0, MOST_DEVICES_PER_CLAIM, 1},
                           seed_for(setup->seed, "devices"), &claim->count, setup->error))
        return false;

    const struct value *request = value_with(arena, generator_value(setup, "{name: devices}"),
                                             "exactly", value_with(arena, settings, "count", NULL));
    const struct value *manifest =
        value_with_path(arena, NULL, NAMES("spec", "spec", "devices", "requests"),
                        value_of_items(arena, request, 1, settings));

    claim->prototype = as_editable_resource_claim_template(
        generator_prototype(setup, KIND_RESOURCE_CLAIM_TEMPLATE, manifest));
    if (!setup->decoder->catalog->manifest_features->resource_claims)
        return error_at(setup->error, value_origin(settings),
                        "devices needs the feature gate DynamicResourceAllocation");
    return claim->prototype;
}

static const struct device_claim *with_count(struct catalog *catalog,
                                             const struct device_claim *spec, int64_t count)
{
    struct device_claim changed = *spec;
    struct device_request request = spec->requests.items[0];
    struct device_ask ask = request.alternatives.items[0];

    ask.count = (int32_t)count;
    slice_intern(catalog, &request.alternatives, &ask, 1);
    slice_intern(catalog, &changed.requests, &request, 1);
    return catalog_intern(catalog, &changed, sizeof changed);
}

void drawn_claim_add(struct generator *generator, struct drawn_claim *claim, const char *prefix,
                     struct pod_shape *draft)
{
    struct catalog *catalog = generator->catalog;
    int64_t count = claim->prototype ? distribution_draw(&claim->count) : 0;
    VECTOR(struct pod_claim) entries = {0};
    struct text name = {0};

    if (!count)
        return;
    text_printf(&name, "%s-%d", prefix, (int)count);
    if (!claim->is_created[count]) {
        struct resource_claim_template *template = object_clone_as(claim->prototype, name.items);

        template->meta.namespace = draft->namespace;
        template->spec = with_count(catalog, template->spec, count);
        generator_add(generator, &template->meta);
        claim->is_created[count] = true;
    }
    FOR_EACH (entry, draft->resource_claims)
        vector_push(&entries, *entry);
    vector_push(&entries, (struct pod_claim){symbol_intern(catalog, "devices"), SYMBOL_EMPTY,
                                             symbol_intern(catalog, name.items)});
    slice_intern(catalog, &draft->resource_claims, entries.items, entries.count);
    vector_free(&entries);
    text_free(&name);
}

void drawn_claim_free(struct drawn_claim *claim)
{
    object_release(claim->prototype);
    distribution_destroy(&claim->count);
}
