/* A Node. */
#include <string.h>

#include "core/api/node.h"
#include "sim/manifests/pods/gated_fields.h"
#include "sim/manifests/readers.h"

#define NODE_SPEC_FIELDS                                                                  \
    NAMES("taints", "unschedulable", "podCIDR", "podCIDRs", "providerID", "configSource", \
          "externalID")
#define NODE_STATUS_FIELDS                                                            \
    NAMES("capacity", "allocatable", "conditions", "images", "phase", "addresses",    \
          "daemonEndpoints", "nodeInfo", "volumesInUse", "volumesAttached", "config", \
          "runtimeHandlers", "features", "declaredFeatures")

static bool read_allocatable(struct decoder *decoder, struct field manifest, struct node *node,
                             struct error *error)
{
    struct field status = field_get(manifest, "status");
    struct field amounts = field_get(status, "allocatable");

    if (amounts.mention == MENTION_WHOLE && !amounts.value)
        amounts.value = value_get(status.value, "capacity");

    struct field pods = field_get(amounts, "pods");

    if (pods.mention)
        node->pod_limit = 0;
    if (pods.mention && !pods.value)
        notes_add(decoder->notes, NOTE_WARNING, value_origin(manifest.value), 1,
                  "a node without status.allocatable.pods takes no pods");
    return field_read_resources(decoder, amounts, &node->allocatable, error) &&
           value_read_quantity(pods.value, false, &node->pod_limit, error);
}

static symbol status_of(const struct catalog *catalog, const struct value *condition)
{
    const char *written = value_text(value_get(condition, "status"), "");

    if (strcasecmp(written, symbol_text(catalog, SYMBOL_TRUE)) == 0)
        return SYMBOL_TRUE;
    return strcasecmp(written, symbol_text(catalog, SYMBOL_FALSE)) == 0 ? SYMBOL_FALSE
                                                                        : SYMBOL_UNKNOWN;
}

static bool read_conditions(struct decoder *decoder, const struct value *list, struct node *node,
                            struct error *error)
{
    VECTOR(struct label) conditions = {0};
    bool ok = manifest_expect_maps(list, error);

    FOR_EACH (item, value_items(list)) {
        struct label condition = {.value = status_of(decoder->catalog, item)};

        ok = ok && field_read_symbol(decoder, field_of(value_get(item, "type")), SYMBOL_EMPTY,
                                     &condition.key, error);
        if (ok && labels_get((struct labels){conditions.items, conditions.count}, condition.key) ==
                      SYMBOL_ABSENT)
            vector_push(&conditions, condition);
    }
    node->conditions = labels_intern(decoder->catalog, conditions.items, conditions.count);
    vector_free(&conditions);
    return ok;
}

static bool read_images(struct decoder *decoder, const struct value *list, struct node *node,
                        struct error *error)
{
    VECTOR(struct node_image) images = {0};
    bool ok = manifest_expect_maps(list, error);

    FOR_EACH (image, value_items(list)) {
        struct symbols names = {0};
        int64_t size_bytes = 0;

        ok = ok && manifest_read_symbols(decoder, value_get(image, "names"), &names, error) &&
             value_read_integer(value_get(image, "sizeBytes"), INT64_MIN, INT64_MAX, &size_bytes,
                                error);
        FOR_EACH (name, names)
            vector_push(&images,
                        (struct node_image){.name = *name,
                                            .size_bytes = MIN(MAX(size_bytes, 0), LARGEST_AMOUNT)});
    }
    slice_intern(decoder->catalog, &node->images, images.items, images.count);
    vector_free(&images);
    return ok;
}

static bool read_declared_features(struct decoder *decoder, struct field list, struct node *node,
                                   struct error *error)
{
    struct symbols names = {0};

    if (!list.mention || !decoder_features(decoder)->declared_features)
        return true;
    if (!manifest_read_symbols(decoder, list.value, &names, error))
        return false;
    node->declared_features = 0;
    for (size_t i = 0; i < COUNT_OF(node_features); i++) {
        if (symbols_contain(names, symbol_find(decoder->catalog, node_features[i].name)))
            node->declared_features |= node_features[i].flag;
    }
    return true;
}

static bool read_node(struct decoder *decoder, struct field manifest, void *object,
                      struct error *error)
{
    struct node *node = as_editable_node(object);
    struct field metadata = field_get(manifest, "metadata");
    struct field spec = field_get(manifest, "spec");
    struct field status = field_get(manifest, "status");
    struct field taints = field_get(spec, "taints");
    struct field conditions = field_get(status, "conditions");
    struct field images = field_get(status, "images");

    node->name = symbol_intern(decoder->catalog, node->meta.name);
    return manifest_expect_fields(decoder, manifest.value, OBJECT_FIELDS, error) &&
           manifest_expect_fields(decoder, spec.value, NODE_SPEC_FIELDS, error) &&
           manifest_expect_fields(decoder, status.value, NODE_STATUS_FIELDS, error) &&
           field_read_labels(decoder, field_get(metadata, "labels"), &node->labels, error) &&
           field_read_digest(field_get(metadata, "annotations"), &node->annotations, error) &&
           field_read_bool(field_get(spec, "unschedulable"), &node->unschedulable, error) &&
           (!taints.mention || manifest_read_taints(decoder, taints.value, &node->taints, error)) &&
           read_allocatable(decoder, manifest, node, error) &&
           read_declared_features(decoder, field_get(status, "declaredFeatures"), node, error) &&
           (!conditions.mention || read_conditions(decoder, conditions.value, node, error)) &&
           (!images.mention || read_images(decoder, images.value, node, error));
}

DEFINE_DECODER(node, node, read_node);
