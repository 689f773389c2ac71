/* ResourceSlice, DeviceClass and DeviceTaintRule. */
#include "core/api/devices/slice.h"

#include "core/api/devices/semver.h"
#include "sim/manifests/devices/parts.h"

#define SLICE_FIELDS                                                                             \
    NAMES("driver", "pool", "nodeName", "nodeSelector", "allNodes", "devices", "sharedCounters", \
          "perDeviceNodeSelection")
#define DEVICE_FIELDS                                                                           \
    NAMES("name", "attributes", "capacity", "consumesCounters", "nodeName", "nodeSelector",     \
          "allNodes", "taints", "bindsToNode", "bindingConditions", "bindingFailureConditions", \
          "allowMultipleAllocations", "nodeAllocatableResourceMappings")
#define IMPLICIT_RESOURCE_PREFIX "deviceclass.resource.kubernetes.io/"

/* At least the API server's limits. */
enum { MOST_ATTRIBUTES = 32, MOST_COUNTER_SETS = 32, MOST_COUNTERS = 256, MOST_TAINTS = 16 };

static const struct value *partitionable(struct decoder *decoder, const struct value *map,
                                         const char *key)
{
    return gated_value(decoder, value_get(map, key),
                       decoder_features(decoder)->partitionable_devices, "DRAPartitionableDevices");
}

static bool expect_few_members(const struct value *map, size_t most, struct error *error)
{
    return value_expect(map, VALUE_MAP, error) &&
           (value_items(map).count <= most ||
            error_at(error, value_origin(map), "%s can have at most %zu entries", map->key, most));
}

static bool read_attribute(struct decoder *decoder, const struct value *member,
                           struct device_attribute *attribute, struct error *error)
{
    static const char *const types[] = {"bool", "int", "string", "version", NULL};
    const char *text = "";
    bool truth = false;

    if (member->type != VALUE_MAP || member->count != 1)
        return value_refuse(member, error, "a map with one of bool, int, string and version");

    const struct value *written = member->items;

    while (types[attribute->type] && strcmp(types[attribute->type], written->key) != 0)
        attribute->type++;
    if (attribute->type == ATTRIBUTE_INT)
        return value_read_integer(written, INT64_MIN, INT64_MAX, &attribute->number, error);
    if (attribute->type == ATTRIBUTE_BOOL) {
        value_read_bool(written, &truth, error);
        attribute->number = truth;
        return !error_is_set(error);
    }
    if (!value_check_keys(member, types, error) || !value_read_string(written, &text, error))
        return false;
    attribute->text = symbol_intern(decoder->catalog, text);
    return attribute->type == ATTRIBUTE_STRING || semver_is_valid(text) ||
           value_refuse(written, error, "a semantic version such as 1.2.3");
}

static bool read_amount(const struct value *member, int64_t *thousandths, struct error *error)
{
    const struct value *amount =
        member->type == VALUE_MAP ? value_require(member, "value", error) : member;

    return amount && value_read_exact_quantity(amount, thousandths, error);
}

static bool is_list_attribute(const struct value *member)
{
    return value_items(member).count == 1 && member->items->type == VALUE_LIST;
}

static bool read_attributes(struct decoder *decoder, const struct value *map, symbol driver,
                            bool are_capacities, struct device_attributes *out, struct error *error)
{
    struct device_attribute items[MOST_ATTRIBUTES];
    size_t count = 0;

    if (!expect_few_members(map, MOST_ATTRIBUTES, error))
        return false;
    FOR_EACH (member, value_items(map)) {
        if (is_list_attribute(member)) {
            manifest_note_not_modelled(decoder, member, "device attributes that are lists");
            continue;
        }

        struct device_attribute *item = &items[count++];

        *item = (struct device_attribute){attribute_name_of(decoder->catalog, member->key, driver),
                                          are_capacities ? ATTRIBUTE_QUANTITY : ATTRIBUTE_BOOL};
        if (are_capacities ? !read_amount(member, &item->number, error)
                           : !read_attribute(decoder, member, item, error))
            return false;
    }
    slice_intern(decoder->catalog, out, items, count);
    return true;
}

/* Each item of `list` names a set under `set_key`, and has amounts under `counters`. */
static bool read_counters(struct decoder *decoder, const struct value *list, const char *set_key,
                          struct device_counters *out, struct error *error)
{
    VECTOR(struct device_counter) all = {0};

    if (!expect_few_maps(list, MOST_COUNTER_SETS, error))
        return false;
    FOR_EACH (set, value_items(list)) {
        const struct value *counters = value_get(set, "counters");
        struct device_counter counter = {0};

        if (!manifest_require_symbol(decoder, set, set_key, &counter.set, error) ||
            !expect_few_members(counters, MOST_COUNTERS, error))
            break;
        FOR_EACH (member, value_items(counters)) {
            counter.name = symbol_intern(decoder->catalog, member->key);
            if (read_amount(member, &counter.thousandths, error))
                vector_push(&all, counter);
        }
    }
    slice_intern(decoder->catalog, out, all.items, all.count);
    vector_free(&all);
    return !error_is_set(error);
}

/* The effect None, and any that a later release adds, only informs. */
static bool read_taints(struct decoder *decoder, struct value written, struct taints *taints,
                        struct error *error)
{
    *taints = (struct taints){0};
    FOR_EACH (item, written) {
        const char *effect = value_text(value_get(item, "effect"), "");
        struct taint taint = {.effect = strcmp(effect, "NoExecute") == 0 ? EFFECT_NO_EXECUTE
                                                                         : EFFECT_NO_SCHEDULE};

        if (!manifest_require_symbol(decoder, item, "key", &taint.key, error) ||
            !value_require(item, "effect", error) ||
            !field_read_symbol(decoder, field_get(field_of(item), "value"), SYMBOL_EMPTY,
                               &taint.value, error))
            return false;
        if (names_include(NAMES("NoSchedule", "NoExecute"), effect))
            *taints = taints_with(decoder->catalog, *taints, taint);
    }
    return true;
}

static const struct value *tainting(struct decoder *decoder, const struct value *value)
{
    return gated_value(decoder, value, decoder_features(decoder)->device_taints, "DRADeviceTaints");
}

/* `*ways` grows by the number of ways in which the nodes are given. */
static bool read_reach(struct decoder *decoder, const struct value *map, struct node_reach *reach,
                       int *ways, struct error *error)
{
    const struct value *selector = value_get(map, "nodeSelector");
    bool all_nodes = false;

    *reach = (struct node_reach){0};
    if (!field_read_symbol(decoder, field_get(field_of(map), "nodeName"), SYMBOL_EMPTY,
                           &reach->node, error) ||
        !value_read_bool(value_get(map, "allNodes"), &all_nodes, error) ||
        !manifest_read_node_terms(decoder, selector, &reach->terms, error))
        return false;
    *ways += (reach->node != SYMBOL_EMPTY) + all_nodes + (selector != NULL);
    return reach->terms.count <= 1 ||
           error_at(error, value_origin(selector), "this nodeSelector must have exactly one term");
}

static void note_what_is_left_out(struct decoder *decoder, const struct value *device)
{
    bool is_shared = false;

    value_read_bool(value_get(device, "allowMultipleAllocations"), &is_shared, &(struct error){0});
    if (is_shared)
        manifest_note_not_modelled(decoder, value_get(device, "allowMultipleAllocations"),
                                   "allowMultipleAllocations: such a device serves one claim");
    manifest_note_not_modelled(decoder, value_get(device, "bindingConditions"),
                               "a device's bindingConditions: its pods are bound without a wait");
    manifest_note_not_modelled(decoder, value_get(device, "nodeAllocatableResourceMappings"),
                               "nodeAllocatableResourceMappings: devices take no CPU or memory");
}

static bool read_device(struct decoder *decoder, const struct value *item, const void *context,
                        void *out, struct error *error)
{
    const struct resource_slice *slice = context;
    const struct value *body = value_get(item, "basic") ? value_get(item, "basic") : item;
    const struct value *taints = tainting(decoder, value_get(body, "taints"));
    struct device *device = out;
    int ways = 0;

    device->driver = slice->driver;
    note_what_is_left_out(decoder, body);
    return manifest_require_symbol(decoder, item, "name", &device->name, error) &&
           manifest_expect_fields(decoder, body, DEVICE_FIELDS, error) &&
           read_attributes(decoder, value_get(body, "attributes"), slice->driver, false,
                           &device->attributes, error) &&
           read_attributes(decoder, value_get(body, "capacity"), slice->driver, true,
                           &device->capacities, error) &&
           read_counters(decoder, partitionable(decoder, body, "consumesCounters"), "counterSet",
                         &device->consumes, error) &&
           expect_few_maps(taints, MOST_TAINTS, error) &&
           read_taints(decoder, value_items(taints), &device->taints, error) &&
           read_reach(decoder, body, &device->reach, &ways, error) &&
           (ways == slice->selects_per_device ||
            error_at(error, value_origin(item),
                     "a device has one of nodeName, nodeSelector and allNodes when, and only when, "
                     "its slice has perDeviceNodeSelection"));
}

static bool read_devices(struct decoder *decoder, const struct value *list,
                         struct resource_slice *slice, struct error *error)
{
    if (!expect_few_maps(list, MOST_DEVICES_PER_SLICE, error) ||
        !MANIFEST_READ_SLICE(decoder, list, &slice->devices, read_device, slice, error))
        return false;
    for (size_t i = 0; i < slice->devices.count; i++) {
        symbol name = slice->devices.items[i].name;

        for (size_t earlier = 0; earlier < i; earlier++) {
            if (slice->devices.items[earlier].name == name)
                return error_at(error, value_origin(&list->items[i]),
                                "the slice has a device called %s already",
                                symbol_text(decoder->catalog, name));
        }
    }
    return true;
}

/* None of this can be patched. */
static bool read_identity(struct decoder *decoder, const struct value *manifest,
                          struct resource_slice *slice, struct error *error)
{
    const struct value *spec = value_require(manifest, "spec", error);
    const struct value *pool = spec ? value_require(spec, "pool", error) : NULL;

    slice->goes_with_node =
        manifest_find_item(value_at(manifest, "metadata.ownerReferences"), "kind", "Node");
    slice->slice_count = 1;
    return pool && manifest_require_symbol(decoder, spec, "driver", &slice->driver, error) &&
           manifest_require_symbol(decoder, pool, "name", &slice->pool, error);
}

static bool read_nodes(struct decoder *decoder, const struct value *spec,
                       struct resource_slice *slice, struct error *error)
{
    slice->selects_per_device = false;
    if (!value_read_bool(value_get(spec, "perDeviceNodeSelection"), &slice->selects_per_device,
                         error))
        return false;

    int ways = slice->selects_per_device;

    return read_reach(decoder, spec, &slice->reach, &ways, error) &&
           (ways == 1 || error_at(error, value_origin(spec),
                                  "a ResourceSlice needs exactly one of nodeName, nodeSelector, "
                                  "allNodes and perDeviceNodeSelection"));
}

static bool read_slice(struct decoder *decoder, struct field manifest, void *object,
                       struct error *error)
{
    struct resource_slice *slice = as_editable_resource_slice(object);
    struct field spec = field_get(manifest, "spec");
    struct field devices = field_get(spec, "devices");

    if (!spec.mention)
        return true;
    /* A slice that names its node keeps it, which also spares one that a generator made. */
    if ((!slice->driver && !read_identity(decoder, manifest.value, slice, error)) ||
        (!slice->reach.node && !read_nodes(decoder, spec.value, slice, error)))
        return false;
    return manifest_expect_fields(decoder, spec.value, SLICE_FIELDS, error) &&
           value_read_integer(value_at(spec.value, "pool.generation"), 0, INT64_MAX,
                              &slice->generation, error) &&
           value_read_integer(value_at(spec.value, "pool.resourceSliceCount"), 1, INT64_MAX,
                              &slice->slice_count, error) &&
           read_counters(decoder, partitionable(decoder, spec.value, "sharedCounters"), "name",
                         &slice->counters, error) &&
           (!devices.mention || read_devices(decoder, devices.value, slice, error));
}

DEFINE_DECODER(resource_slice, resource_slice, read_slice);

static bool read_class(struct decoder *decoder, struct field manifest, void *object,
                       struct error *error)
{
    struct device_class *class = as_editable_device_class(object);
    const struct value *spec = value_get(manifest.value, "spec");
    bool extends = decoder_features(decoder)->extended_resources;
    const struct value *resource = gated_value(decoder, value_get(spec, "extendedResourceName"),
                                               extends, "DRAExtendedResource");
    struct text implicit = {0};

    if (extends)
        text_printf(&implicit, IMPLICIT_RESOURCE_PREFIX "%s", class->meta.name);
    class->implicit_resource = symbol_intern(decoder->catalog, text_string(&implicit));
    text_free(&implicit);
    return manifest_expect_fields(decoder, spec,
                                  NAMES("selectors", "config", "extendedResourceName"), error) &&
           field_read_symbol(decoder, field_of(resource), SYMBOL_EMPTY, &class->extended_resource,
                             error) &&
           read_cel_selectors(decoder, value_get(spec, "selectors"), manifest.value,
                              &class->selectors, error);
}

DEFINE_DECODER(device_class, device_class, read_class);

static bool read_taint_rule(struct decoder *decoder, struct field manifest, void *object,
                            struct error *error)
{
    struct device_taint_rule *rule = as_editable_device_taint_rule(object);
    const struct value *spec = value_get(manifest.value, "spec");
    const struct value *taint = tainting(decoder, value_get(spec, "taint"));
    struct field selector = field_of(value_get(spec, "deviceSelector"));
    bool is_narrower =
        value_get(selector.value, "deviceClassName") || value_get(selector.value, "selectors");

    if (is_narrower)
        manifest_note_not_modelled(decoder, selector.value,
                                   "DeviceTaintRules that select by class or CEL taint nothing");
    return value_expect(selector.value, VALUE_MAP, error) &&
           value_expect(taint, VALUE_MAP, error) &&
           field_read_symbol(decoder, field_get(selector, "driver"), SYMBOL_EMPTY, &rule->driver,
                             error) &&
           field_read_symbol(decoder, field_get(selector, "pool"), SYMBOL_EMPTY, &rule->pool,
                             error) &&
           field_read_symbol(decoder, field_get(selector, "device"), SYMBOL_EMPTY, &rule->device,
                             error) &&
           read_taints(
               decoder,
               (struct value){.items = taint, .count = taint && selector.value && !is_narrower},
               &rule->taints, error);
}

DEFINE_DECODER(device_taint_rule, device_taint_rule, read_taint_rule);
