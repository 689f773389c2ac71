/* Reading `instanceTypes`: rows, or the types of Karpenter's KWOK provider. */
#include "sim/cluster/costs/catalogue.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "sim/manifests/addons/karpenter_pool.h"
#include "sim/manifests/field.h"
#include "sim/values/scalar.h"

#define MEBI (INT64_C(1) << 20)
#define LEAST_MEMORY_BYTES (64 * MEBI)
#define AMPLE_DISK_BYTES (INT64_C(1) << 40)
#define KWOK_RESERVED_BYTES (10 * MEBI)
#define HIGHEST_PRICE 1e12
#define ROW_KEYS \
    NAMES("name", "cpu", "memory", "price", "gpu", "pods", "zone", "capacityType", "arch", "labels")

enum { DEFAULT_PODS = 110, KWOK_RESERVED_MILLI = 100, MOST_OFFERINGS_PER_TYPE = 1000 };
enum { LONGEST_NAME_PART = 63 };

struct instance_type *catalogue_add_type(struct catalogue *catalogue, symbol name)
{
    struct instance_type *type = NEW(struct instance_type);

    type->name = name;
    type->index = catalogue->types.count;
    type->labels = labels_with(catalogue->decoder->catalog, type->labels,
                               catalogue->names.instance_type, name);
    vector_push(&catalogue->types, type);
    map_put(&catalogue->by_name, name, type);
    return type;
}

static void set_label(struct catalogue *catalogue, struct instance_type *type, const char *key,
                      const char *value)
{
    struct catalog *catalog = catalogue->decoder->catalog;

    if (*value)
        type->labels = labels_with(catalog, type->labels, symbol_intern(catalog, key),
                                   symbol_intern(catalog, value));
}

static void set_number(struct catalogue *catalogue, struct instance_type *type, const char *key,
                       int64_t number)
{
    struct text text = {0};

    text_append_count(&text, (uint64_t)number);
    set_label(catalogue, type, key, text_string(&text));
    text_free(&text);
}

/* NodePools on AWS choose by labels that follow from a name such as m6i.large. */
static void label_as_aws(struct catalogue *catalogue, struct instance_type *type, const char *name)
{
    char family[LONGEST_NAME_PART + 1];
    char category[LONGEST_NAME_PART + 1];
    char generation[LONGEST_NAME_PART + 1];
    char size[LONGEST_NAME_PART + 1];

    if (sscanf(name, "%63[^.].%63s", family, size) != 2 ||
        sscanf(family, "%63[a-z]%63[0-9]", category, generation) != 2)
        return;

    const char *traits = family + strlen(category) + strlen(generation);
    int64_t gpus = resources_get(&type->capacity, SYMBOL_GPU);

    /* `g` is for Graviton, of which a1 was the first. */
    set_label(catalogue, type, ARCH_LABEL,
              *traits == 'g' || strcmp(family, "a1") == 0 ? "arm64" : "amd64");
    if (gpus) {
        set_number(catalogue, type, "karpenter.k8s.aws/instance-gpu-count", gpus);
        set_label(catalogue, type, "karpenter.k8s.aws/instance-gpu-manufacturer", "nvidia");
    }
    set_label(catalogue, type, "karpenter.k8s.aws/instance-family", family);
    set_label(catalogue, type, "karpenter.k8s.aws/instance-category", category);
    set_label(catalogue, type, "karpenter.k8s.aws/instance-generation", generation);
    set_label(catalogue, type, "karpenter.k8s.aws/instance-size", size);
    set_number(catalogue, type, "karpenter.k8s.aws/instance-cpu",
               type->capacity.cpu_milli / THOUSANDTHS);
    set_number(catalogue, type, "karpenter.k8s.aws/instance-memory",
               type->capacity.memory_bytes / MEBI);
}

static void label_as_kwok(struct catalogue *catalogue, struct instance_type *type, const char *name,
                          const struct value *resources)
{
    const char *cpu = value_text(value_get(resources, "cpu"), "");
    char family[LONGEST_NAME_PART + 1] = "";

    sscanf(name, strpbrk(name, ".-") ? "%63[^.-]" : "%1s", family);
    set_label(catalogue, type, "karpenter.kwok.sh/instance-family", family);
    set_label(catalogue, type, "karpenter.kwok.sh/instance-size",
              strchr(name, '.') ? strchr(name, '.') + 1 : cpu);
    set_label(catalogue, type, "karpenter.kwok.sh/instance-cpu", cpu);
    set_label(catalogue, type, "karpenter.kwok.sh/instance-memory",
              value_text(value_get(resources, "memory"), ""));
}

static void set_arch(struct catalogue *catalogue, struct instance_type *type, const char *arch)
{
    static const char *const spellings[][2] = {{"amd64", "x86_64"}, {"arm64", "aarch64"}};

    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcasecmp(arch, spellings[i][0]) == 0 || strcasecmp(arch, spellings[i][1]) == 0)
            arch = spellings[i][0];
    }
    set_label(catalogue, type, ARCH_LABEL, arch);
}

/* Go reads JSON keys in any case, and KWOK's own files differ. */
static const struct value *member(const struct value *map, const char *key)
{
    FOR_EACH (item, value_items(map)) {
        if (item->key && item->type != VALUE_NULL && strcasecmp(item->key, key) == 0)
            return item;
    }
    return NULL;
}

static bool read_price(const struct value *holder, const char *name, double *price,
                       struct error *error)
{
    const struct value *written = member(holder, "price");

    if (!written)
        return error_at(error, value_origin(holder), "instance type %s has no price", name);
    if (scalar_to_real(written, price) && *price < 0)
        return error_at(error, value_origin(written), "instance type %s has a negative price",
                        name);
    return value_read_real(written, 0, HIGHEST_PRICE, price, error);
}

static bool read_capacity_type(const struct catalogue *catalogue, const struct value *written,
                               symbol *out, struct error *error)
{
    const char *text = value_text(written, "");

    *out = SYMBOL_ABSENT;
    if (strcasecmp(text, "spot") == 0)
        *out = catalogue->names.spot;
    for (const char *const *name = NAMES("on-demand", "ondemand", "on_demand", "on demand"); *name;
         name++) {
        if (strcasecmp(text, *name) == 0)
            *out = catalogue->names.on_demand;
    }
    if (strcmp(text, "reserved") == 0)
        *out = symbol_intern(catalogue->decoder->catalog, text);
    return !written || *out != SYMBOL_ABSENT ||
           value_refuse(written, error, "on-demand, spot or reserved");
}

static bool add_offering(struct catalogue *catalogue, struct instance_type *type,
                         struct offering offering, const struct value *place, struct error *error)
{
    const char *name = symbol_text(catalogue->decoder->catalog, type->name);

    FOR_EACH (other, type->offerings) {
        if (other->zone == offering.zone && other->capacity_type == offering.capacity_type &&
            other->system == offering.system)
            return other->price == offering.price ||
                   error_at(error, value_origin(place),
                            "instance type %s has two prices for one zone and capacity type", name);
    }
    vector_push(&type->offerings, offering);
    return type->offerings.count <= MOST_OFFERINGS_PER_TYPE ||
           error_at(error, value_origin(place), "instance type %s has more than %d offerings", name,
                    MOST_OFFERINGS_PER_TYPE);
}

/* The type with this name, which is added if it is new. `amounts` has `cpu`, `memory`, `pods`. */
static struct instance_type *read_type(struct catalogue *catalogue, const struct value *item,
                                       const struct value *amounts, struct resources size,
                                       struct error *error)
{
    struct catalog *catalog = catalogue->decoder->catalog;
    int64_t pods = DEFAULT_PODS;
    symbol name = SYMBOL_EMPTY;

    if (!manifest_require_symbol(catalogue->decoder, item, "name", &name, error) ||
        !value_require(amounts, "cpu", error) || !value_require(amounts, "memory", error) ||
        !value_read_quantity(value_get(amounts, "cpu"), true, &size.cpu_milli, error) ||
        !value_read_quantity(value_get(amounts, "memory"), false, &size.memory_bytes, error) ||
        !value_read_quantity(value_get(amounts, "pods"), false, &pods, error))
        return NULL;
    if (!size.cpu_milli || !pods) {
        value_refuse(value_get(amounts, pods ? "cpu" : "pods"), error, "above 0");
        return NULL;
    }
    if (size.memory_bytes < LEAST_MEMORY_BYTES) {
        value_refuse(value_get(amounts, "memory"), error, "a size with its unit, such as 16Gi");
        return NULL;
    }
    if (!resources_get(&size, SYMBOL_EPHEMERAL_STORAGE))
        resources_set(catalog, &size, SYMBOL_EPHEMERAL_STORAGE, AMPLE_DISK_BYTES);

    struct instance_type *type = map_get(&catalogue->by_name, name);

    if (!type) {
        type = catalogue_add_type(catalogue, name);
        type->capacity = type->allocatable = size;
        type->pod_limit = pods;
        label_as_aws(catalogue, type, symbol_text(catalog, name));
    } else if (resources_exceed(&size, &type->capacity) ||
               resources_exceed(&type->capacity, &size) || pods != type->pod_limit) {
        error_at(error, value_origin(item), "instance type %s is listed before with another size",
                 symbol_text(catalog, name));
        return NULL;
    }
    return type;
}

static bool read_row(struct catalogue *catalogue, const struct value *row, struct error *error)
{
    struct decoder *decoder = catalogue->decoder;
    struct offering offering = {.system = SYMBOL_ABSENT};
    struct resources size = {0};
    struct labels labels = {0};
    int64_t gpus = 0;

    if (!value_check_keys(row, ROW_KEYS, error) ||
        !value_read_quantity(value_get(row, "gpu"), false, &gpus, error) ||
        !manifest_read_labels(decoder, value_get(row, "labels"), &labels, error))
        return false;
    resources_set(decoder->catalog, &size, SYMBOL_GPU, gpus);

    struct instance_type *type = read_type(catalogue, row, row, size, error);

    if (!type)
        return false;
    set_arch(catalogue, type, value_text(value_get(row, "arch"), ""));
    FOR_EACH (label, labels)
        type->labels = labels_with(decoder->catalog, type->labels, label->key, label->value);
    return read_price(row, symbol_text(decoder->catalog, type->name), &offering.price, error) &&
           field_read_symbol(decoder, field_of(value_get(row, "zone")), SYMBOL_ABSENT,
                             &offering.zone, error) &&
           read_capacity_type(catalogue, value_get(row, "capacityType"), &offering.capacity_type,
                              error) &&
           add_offering(catalogue, type, offering, row, error);
}

/* A list with one item at least: the values that are required of a label, or an older member. */
static struct value choices(const struct value *offering, const char *label, const char *older_key)
{
    const struct value *requirement =
        manifest_find_item(member(offering, "requirements"), "key", label);
    const struct value *values = value_get(requirement, "values");
    static const struct value absent = {.type = VALUE_NULL};
    const struct value *older = member(offering, older_key);

    return value_items(values).count ? *values
                                     : (struct value){.items = older ? older : &absent, .count = 1};
}

static bool read_offering(struct catalogue *catalogue, struct instance_type *type,
                          const struct value *written, symbol system, struct error *error)
{
    struct catalog *catalog = catalogue->decoder->catalog;
    struct value zones = choices(written, symbol_text(catalog, SYMBOL_ZONE), "zone");
    struct value capacity_types = choices(written, CAPACITY_TYPE_LABEL, "capacityType");
    struct offering offering = {.system = system};

    if (!read_price(written, symbol_text(catalog, type->name), &offering.price, error))
        return false;
    FOR_EACH (zone, zones) {
        offering.zone = *value_text(zone, "") ? symbol_intern(catalog, zone->text) : SYMBOL_ABSENT;
        FOR_EACH (kind, capacity_types) {
            if (!read_capacity_type(catalogue, kind->type == VALUE_NULL ? NULL : kind,
                                    &offering.capacity_type, error) ||
                !add_offering(catalogue, type, offering, written, error))
                return false;
        }
    }
    return true;
}

static bool read_kwok_type(struct catalogue *catalogue, const struct value *item,
                           struct error *error)
{
    struct decoder *decoder = catalogue->decoder;
    const struct value *resources = value_require(item, "resources", error);
    const struct value *offerings = value_get(item, "offerings");
    struct resources size = {0};
    struct symbols systems = {0};

    if (!resources || !field_read_resources(decoder, field_of(resources), &size, error) ||
        !manifest_expect_maps(offerings, error) ||
        !manifest_read_symbols(decoder, value_get(item, "operatingSystems"), &systems, error))
        return false;

    struct instance_type *type = read_type(catalogue, item, resources, size, error);

    if (!type)
        return false;

    const char *name = symbol_text(decoder->catalog, type->name);

    type->allocatable.cpu_milli = MAX(type->capacity.cpu_milli - KWOK_RESERVED_MILLI, 0);
    type->allocatable.memory_bytes = type->capacity.memory_bytes - KWOK_RESERVED_BYTES;
    set_arch(catalogue, type, value_text(value_get(item, "architecture"), ""));
    label_as_kwok(catalogue, type, name, resources);
    FOR_EACH (offering, value_items(offerings)) {
        for (size_t i = 0; i < MAX(systems.count, 1); i++) {
            if (!read_offering(catalogue, type, offering,
                               systems.count ? systems.items[i] : SYMBOL_ABSENT, error))
                return false;
        }
    }
    return type->offerings.count ||
           error_at(error, value_origin(item), "instance type %s has no offerings, and so no price",
                    name);
}

bool catalogue_read(struct catalogue *catalogue, struct decoder *decoder, const struct value *list,
                    struct error *error)
{
    struct catalog *catalog = decoder->catalog;

    *catalogue = (struct catalogue){decoder, .is_written = list != NULL};
    catalogue->names.instance_type = symbol_intern(catalog, INSTANCE_TYPE_LABEL);
    catalogue->names.capacity_type = symbol_intern(catalog, CAPACITY_TYPE_LABEL);
    catalogue->names.arch = symbol_intern(catalog, ARCH_LABEL);
    catalogue->names.system = symbol_intern(catalog, OS_LABEL);
    catalogue->names.spot = symbol_intern(catalog, "spot");
    catalogue->names.on_demand = symbol_intern(catalog, "on-demand");
    if (!value_expect(list, VALUE_LIST, error))
        return false;
    FOR_EACH (item, value_items(list)) {
        bool is_of_kwok = value_member(item, "offerings") || value_member(item, "resources");

        if (item->type != VALUE_MAP)
            return error_at(error, value_origin(item), "an instance type must be a map");
        if (!(is_of_kwok ? read_kwok_type : read_row)(catalogue, item, error))
            return false;
    }
    return true;
}

void catalogue_free(struct catalogue *catalogue)
{
    FOR_EACH (type, catalogue->types) {
        vector_free(&(*type)->offerings);
        free(*type);
    }
    vector_free(&catalogue->types);
    vector_free(&catalogue->zones);
    map_free(&catalogue->by_name);
}
