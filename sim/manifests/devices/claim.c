/* ResourceClaim and ResourceClaimTemplate. */
#include "core/api/devices/claim.h"

#include "sim/manifests/devices/parts.h"

#define ASK_FIELDS                                                                          \
    NAMES("name", "deviceClassName", "selectors", "allocationMode", "count", "adminAccess", \
          "tolerations", "capacity")
#define FINALIZER "resource.kubernetes.io/delete-protection"

/* Where in a claim an item stands. */
struct place {
    const struct value *object;
    const struct value *constraints;
    const char *request;
    bool is_prioritized;
};

static bool names_request(const struct value *constraint, const char *name)
{
    FOR_EACH (named, value_items(value_get(constraint, "requests"))) {
        if (strcmp(value_text(named, ""), name) == 0)
            return true;
    }
    return false;
}

static uint32_t constraints_on(const struct place *place, const char *ask)
{
    uint32_t mask = 0;
    uint32_t bit = 1;

    FOR_EACH (constraint, value_items(place->constraints)) {
        if (value_get(constraint, "matchAttribute") &&
            (!value_items(value_get(constraint, "requests")).count ||
             names_request(constraint, place->request) || names_request(constraint, ask)))
            mask |= bit;
        bit <<= 1;
    }
    return mask;
}

static bool read_amount(const struct value *item, struct device_ask *ask, struct error *error)
{
    const struct value *count = value_get(item, "count");
    int64_t wanted = 0;
    bool all = false;

    if (!field_read_either(field_of(value_get(item, "allocationMode")), "ExactCount", "All", &all,
                           error) ||
        !value_read_integer(count, 0, INT64_MAX, &wanted, error))
        return false;
    ask->count = all ? 0 : (int32_t)MIN(MAX(wanted, 1), INT32_MAX);
    return !all || !wanted ||
           error_at(error, value_origin(count), "the allocationMode All takes no count");
}

static bool read_ask(struct decoder *decoder, const struct value *item, const void *context,
                     void *out, struct error *error)
{
    const struct manifest_features *features = decoder_features(decoder);
    const struct place *place = context;
    struct device_ask *ask = out;
    struct text name = {0};

    if (place->is_prioritized && !manifest_require_symbol(decoder, item, "name", &ask->name, error))
        return false;
    text_printf(&name, "%s%s%s", place->request, place->is_prioritized ? "/" : "",
                symbol_text(decoder->catalog, ask->name));
    ask->name = symbol_intern(decoder->catalog, name.items);
    ask->constraints = constraints_on(place, name.items);
    text_free(&name);
    manifest_note_not_modelled(decoder, value_get(item, "capacity"),
                               "a device request's capacity: it takes a whole device, of any size");
    return manifest_expect_fields(decoder, item, ASK_FIELDS, error) &&
           manifest_require_symbol(decoder, item, "deviceClassName", &ask->class, error) &&
           read_cel_selectors(decoder, value_get(item, "selectors"), place->object, &ask->selectors,
                              error) &&
           read_amount(item, ask, error) &&
           value_read_bool(gated_value(decoder, value_get(item, "adminAccess"),
                                       features->admin_access, "DRAAdminAccess"),
                           &ask->admin_access, error) &&
           manifest_read_tolerations(decoder, value_get(item, "tolerations"), &ask->tolerations,
                                     error);
}

static bool read_request(struct decoder *decoder, const struct value *item, const void *context,
                         void *out, struct error *error)
{
    const struct value *exactly = value_get(item, "exactly");
    const struct value *alternatives = value_get(item, "firstAvailable");
    struct device_request *request = out;
    struct place place = *(const struct place *)context;
    struct device_ask ask = {0};

    if (!manifest_require_symbol(decoder, item, "name", &request->name, error) ||
        !expect_few_maps(alternatives, MOST_ALTERNATIVES, error))
        return false;
    place.request = symbol_text(decoder->catalog, request->name);
    place.is_prioritized = request->is_prioritized = value_items(alternatives).count;
    /* Up to v1beta1, what is now under `exactly` stood in the request itself. */
    if (request->is_prioritized == (exactly || value_get(item, "deviceClassName")))
        return error_at(error, value_origin(item),
                        "a request needs either exactly or firstAvailable");
    if (request->is_prioritized)
        return MANIFEST_READ_SLICE(decoder, alternatives, &request->alternatives, read_ask, &place,
                                   error);
    if (!read_ask(decoder, exactly ? exactly : item, &place, &ask, error))
        return false;
    slice_intern(decoder->catalog, &request->alternatives, &ask, 1);
    return true;
}

static bool has_request(const struct catalog *catalog, const struct device_claim *spec,
                        const char *name)
{
    symbol wanted = symbol_find(catalog, name);

    FOR_EACH (request, spec->requests) {
        FOR_EACH (ask, request->alternatives) {
            if (request->name == wanted || ask->name == wanted)
                return true;
        }
    }
    return false;
}

static bool read_constraint(struct decoder *decoder, const struct value *item, const void *spec,
                            void *out, struct error *error)
{
    const struct value *requests = value_get(item, "requests");
    const struct value *distinct = value_get(item, "distinctAttribute");
    const struct value *attribute =
        distinct ? distinct : value_require(item, "matchAttribute", error);
    const char *name = "";

    manifest_note_not_modelled(decoder, distinct, "a claim's distinctAttribute is not enforced");
    if (!attribute || !value_read_string(attribute, &name, error) ||
        !value_expect(requests, VALUE_LIST, error))
        return false;
    FOR_EACH (named, value_items(requests)) {
        if (!has_request(decoder->catalog, spec, value_text(named, "")))
            return error_at(error, value_origin(named), "the claim has no request called %s",
                            value_text(named, "that"));
    }
    *(struct attribute_name *)out = attribute_name_of(decoder->catalog, name, SYMBOL_EMPTY);
    return strchr(name, '/') || value_refuse(attribute, error, "a name of the form DOMAIN/NAME");
}

static bool check_request_names(const struct catalog *catalog, const struct value *list,
                                const struct device_claim *spec, struct error *error)
{
    for (size_t i = 0; i < spec->requests.count; i++) {
        symbol name = spec->requests.items[i].name;

        for (size_t earlier = 0; earlier < i; earlier++) {
            if (spec->requests.items[earlier].name == name)
                return error_at(error, value_origin(&list->items[i]),
                                "the claim has a request called %s already",
                                symbol_text(catalog, name));
        }
    }
    return true;
}

/* `written` is a claim's spec, within the manifest `object`. */
static bool read_spec(struct decoder *decoder, const struct value *written,
                      const struct value *object, const struct device_claim **out,
                      struct error *error)
{
    const struct value *devices = value_get(written, "devices");
    const struct value *requests = value_get(devices, "requests");
    struct place place = {object, value_get(devices, "constraints")};
    struct device_claim spec = {0};

    if (!manifest_expect_fields(decoder, written, NAMES("devices"), error) ||
        !manifest_expect_fields(decoder, devices, NAMES("requests", "constraints", "config"),
                                error) ||
        !expect_few_maps(requests, MOST_REQUESTS, error) ||
        !expect_few_maps(place.constraints, MOST_CONSTRAINTS, error) ||
        !MANIFEST_READ_SLICE(decoder, requests, &spec.requests, read_request, &place, error) ||
        !check_request_names(decoder->catalog, requests, &spec, error) ||
        !MANIFEST_READ_SLICE(decoder, place.constraints, &spec.matched_attributes, read_constraint,
                             &spec, error))
        return false;
    *out = catalog_intern(decoder->catalog, &spec, sizeof spec);
    return true;
}

static bool read_results(struct decoder *decoder, const struct value *list,
                         struct resource_claim *claim, struct error *error)
{
    struct allocated_device devices[MOST_DEVICES_PER_CLAIM] = {0};
    struct allocated_device *device = devices;

    if (!expect_few_maps(list, MOST_DEVICES_PER_CLAIM, error))
        return false;
    FOR_EACH (item, value_items(list)) {
        bool admin_access = false;

        if (!manifest_require_symbol(decoder, item, "request", &device->request, error) ||
            !manifest_require_symbol(decoder, item, "driver", &device->driver, error) ||
            !manifest_require_symbol(decoder, item, "pool", &device->pool, error) ||
            !manifest_require_symbol(decoder, item, "device", &device->device, error) ||
            !value_read_bool(value_get(item, "adminAccess"), &admin_access, error))
            return false;
        device++->admin_access = admin_access;
    }
    resource_claim_set_devices(claim, devices, value_items(list).count);
    return true;
}

/* The scheduler writes a single node as a requirement on its name. */
static struct node_reach reach_of(struct node_terms terms)
{
    const struct node_term *term = terms.items;

    if (terms.count == 1 && !term->labels.count && term->fields.count == 1 &&
        term->fields.items->test == SELECT_IN && term->fields.items->values.count == 1)
        return (struct node_reach){.node = term->fields.items->values.items[0]};
    return (struct node_reach){terms};
}

static bool read_allocation(struct decoder *decoder, struct field allocation,
                            struct resource_claim *claim, struct error *error)
{
    struct node_terms terms = {0};

    if (!allocation.mention)
        return true;
    if (!value_expect(allocation.value, VALUE_MAP, error) ||
        !manifest_read_node_terms(decoder, value_get(allocation.value, "nodeSelector"), &terms,
                                  error))
        return false;
    claim->allocated = allocation.value;
    claim->reach = reach_of(terms);
    return read_results(decoder, value_at(allocation.value, "devices.results"), claim, error);
}

static bool read_consumers(struct decoder *decoder, struct field list, struct resource_claim *claim,
                           struct error *error)
{
    struct claim_consumer consumers[MOST_CONSUMERS];
    size_t count = 0;

    if (!list.mention)
        return true;
    if (!expect_few_maps(list.value, MOST_CONSUMERS, error))
        return false;
    FOR_EACH (item, value_items(list.value)) {
        bool is_pod = strcmp(value_text(value_get(item, "resource"), ""), "pods") == 0;
        const char *name = is_pod ? value_text(value_get(item, "name"), "") : "";

        consumers[count++] =
            (struct claim_consumer){.name = symbol_intern_transient(decoder->catalog, name)};
    }
    resource_claim_set_consumers(claim, consumers, count);
    return true;
}

static bool read_metadata(struct decoder *decoder, struct field metadata,
                          struct resource_claim *claim, struct error *error)
{
    struct field owners = field_get(metadata, "ownerReferences");
    struct field finalizers = field_get(metadata, "finalizers");
    const struct value *pod = manifest_find_item(owners.value, "kind", "Pod");
    const char *owner = value_text(value_get(pod, "name"), "");

    if (owners.mention)
        resource_claim_set_owner(claim, (struct claim_consumer){.name = symbol_intern_transient(
                                                                    decoder->catalog, owner)});
    if (finalizers.mention) {
        claim->has_finalizer = false;
        FOR_EACH (name, value_items(finalizers.value))
            claim->has_finalizer |= strcmp(value_text(name, ""), FINALIZER) == 0;
    }
    if (metadata.mention == MENTION_WHOLE)
        claim->terminating = value_get(metadata.value, "deletionTimestamp");
    return manifest_expect_maps(owners.value, error) &&
           value_expect(finalizers.value, VALUE_LIST, error);
}

static bool read_claim(struct decoder *decoder, struct field manifest, void *object,
                       struct error *error)
{
    struct resource_claim *claim = as_editable_resource_claim(object);
    const struct device_claim *before = claim->spec;
    struct field spec = field_get(manifest, "spec");
    struct field status = field_get(manifest, "status");

    claim->catalog = decoder->catalog;
    if (spec.mention && !read_spec(decoder, spec.value, manifest.value, &claim->spec, error))
        return false;
    if (before && claim->spec != before)
        return error_at(error, value_origin(manifest.change),
                        "the spec of a ResourceClaim cannot be changed");
    return read_metadata(decoder, field_get(manifest, "metadata"), claim, error) &&
           read_allocation(decoder, field_get(status, "allocation"), claim, error) &&
           read_consumers(decoder, field_get(status, "reservedFor"), claim, error);
}

DEFINE_DECODER(resource_claim, resource_claim, read_claim);

static bool read_template(struct decoder *decoder, struct field manifest, void *object,
                          struct error *error)
{
    const struct value *spec = value_get(manifest.value, "spec");

    return manifest_expect_fields(decoder, spec, NAMES("metadata", "spec"), error) &&
           read_spec(decoder, value_get(spec, "spec"), manifest.value,
                     &as_editable_resource_claim_template(object)->spec, error);
}

DEFINE_DECODER(resource_claim_template, resource_claim_template, read_template);
