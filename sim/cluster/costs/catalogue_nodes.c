/* What the catalogue says of a node, and what it learns from one. */
#include <strings.h>

#include "sim/cluster/costs/catalogue.h"
#include "sim/manifests/apply.h"
#include "sim/manifests/field.h"

/* Made-up prices: those of Karpenter's KWOK provider, and one for a GPU. */
#define PRICE_PER_MILLICORE 0.025e-3
#define PRICE_PER_BYTE 0.001e-9
#define PRICE_PER_GPU 0.5
#define SPOT_SHARE 0.7

struct instance_type *catalogue_type_of(const struct catalogue *catalogue, const struct node *node)
{
    return map_get(&catalogue->by_name, labels_get(node->labels, catalogue->names.instance_type));
}

bool catalogue_is_spot(const struct catalogue *catalogue, const struct node *node)
{
    static const char *const marks[][2] = {
        {"karpenter.sh/capacity-type", "spot"},
        {"eks.amazonaws.com/capacityType", "spot"},
        {"kubernetes.azure.com/scalesetpriority", "spot"},
        {"cloud.google.com/gke-spot", "true"},
    };
    const struct catalog *catalog = catalogue->decoder->catalog;

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        symbol value = labels_get(node->labels, symbol_find(catalog, marks[i][0]));

        if (value != SYMBOL_ABSENT)
            return strcasecmp(symbol_text(catalog, value), marks[i][1]) == 0;
    }
    return false;
}

const struct offering *catalogue_offering_of(const struct catalogue *catalogue,
                                             const struct node *node)
{
    enum { SAME_LABEL = 1, SAME_ZONE = 2, SAME_MARKET = 4 };
    const struct instance_type *type = catalogue_type_of(catalogue, node);
    bool is_spot = catalogue_is_spot(catalogue, node);
    const struct offering *likest = NULL;
    int best = -1;

    for (size_t i = 0; type && i < type->offerings.count; i++) {
        const struct offering *offering = &type->offerings.items[i];
        symbol labelled = labels_get(node->labels, catalogue->names.capacity_type);
        int likeness =
            SAME_MARKET * ((offering->capacity_type == catalogue->names.spot) == is_spot) +
            SAME_ZONE * (offering->zone == labels_get(node->labels, SYMBOL_ZONE)) +
            SAME_LABEL * (offering->capacity_type == labelled);

        if (likeness > best) {
            best = likeness;
            likest = offering;
        }
    }
    return likest;
}

double catalogue_price_of(const struct catalogue *catalogue, const struct node *node)
{
    const struct offering *offering = catalogue_offering_of(catalogue, node);

    return offering ? offering->price : NO_PRICE;
}

static struct resources own_capacity(const struct catalogue *catalogue, const struct node *node)
{
    const struct value *written = value_at(node->meta.manifest, "status.capacity");
    struct resources capacity = {0};

    return written && field_read_resources(catalogue->decoder, field_of(written), &capacity,
                                           &(struct error){0})
               ? capacity
               : node->allocatable;
}

struct resources catalogue_capacity_of(const struct catalogue *catalogue, const struct node *node)
{
    const struct instance_type *type = catalogue_type_of(catalogue, node);

    return type ? type->capacity : own_capacity(catalogue, node);
}

/* `labels`, with those of the node whose key holds one of the words. */
static struct labels with_labels_like(struct catalog *catalog, struct labels labels,
                                      const struct node *node, const char *const *words)
{
    FOR_EACH (label, node->labels) {
        for (const char *const *word = words; *word; word++) {
            if (strstr(symbol_text(catalog, label->key), *word))
                labels = labels_with(catalog, labels, label->key, label->value);
        }
    }
    return labels;
}

static void sample_zone(struct catalogue *catalogue, const struct node *node)
{
    symbol zone = labels_get(node->labels, SYMBOL_ZONE);

    if (zone == SYMBOL_ABSENT)
        return;
    FOR_EACH (known, catalogue->zones) {
        if (labels_get(*known, SYMBOL_ZONE) == zone)
            return;
    }
    vector_push(&catalogue->zones, with_labels_like(catalogue->decoder->catalog, (struct labels){0},
                                                    node, NAMES("/zone", "/region")));
    catalogue->revision++;
}

static void make_up_offerings(const struct catalogue *catalogue, struct instance_type *type)
{
    struct offering offering = {SYMBOL_ABSENT, catalogue->names.on_demand, SYMBOL_ABSENT, true};

    offering.price = PRICE_PER_MILLICORE * (double)type->capacity.cpu_milli +
                     PRICE_PER_BYTE * (double)type->capacity.memory_bytes +
                     PRICE_PER_GPU * (double)resources_get(&type->capacity, SYMBOL_GPU);
    vector_push(&type->offerings, offering);
    offering.capacity_type = catalogue->names.spot;
    offering.price *= SPOT_SHARE;
    vector_push(&type->offerings, offering);
}

static void sample_type(struct catalogue *catalogue, struct instance_type *type,
                        const struct node *node)
{
    type->is_sampled = true;
    type->labels = with_labels_like(catalogue->decoder->catalog, type->labels, node,
                                    NAMES("kubernetes.io/instance-type", "aws/instance-",
                                          "amazonaws.com/instance-", "kwok.sh/instance-",
                                          "azure.com/sku-", "kubernetes.io/arch"));
    if (!catalogue->is_written || manifest_is_dumped(node->meta.manifest)) {
        type->allocatable = node->allocatable;
        type->capacity = own_capacity(catalogue, node);
        type->pod_limit = node->pod_limit;
    }
    if (!catalogue->is_written)
        make_up_offerings(catalogue, type);
    catalogue->revision++;
}

void catalogue_sample(struct catalogue *catalogue, const struct node *node)
{
    struct instance_type *type = catalogue_type_of(catalogue, node);
    symbol name = labels_get(node->labels, catalogue->names.instance_type);

    sample_zone(catalogue, node);
    /* A node that has just registered reports no room yet. */
    if (name == SYMBOL_ABSENT || !node->pod_limit || !node->allocatable.cpu_milli)
        return;
    if (!type && !catalogue->is_written)
        type = catalogue_add_type(catalogue, name);
    if (type && !type->is_sampled)
        sample_type(catalogue, type, node);
    if (!type || catalogue->is_written)
        return;

    struct offering *offering = &type->offerings.items[catalogue_is_spot(catalogue, node)];

    catalogue->revision += offering->is_assumed;
    offering->is_assumed = false;
}
