/* PersistentVolume, PersistentVolumeClaim, StorageClass and CSINode. */
#include <string.h>

#include "core/api/volume.h"
#include "sim/manifests/pods/gated_fields.h"
#include "sim/manifests/readers.h"

#define BETA_CLASS_KEY "volume.beta.kubernetes.io/storage-class"
#define TOPOLOGY_KEY_KEY "schedsim/topology-key"
#define CLAIM_SPEC_FIELDS                                                                         \
    NAMES("accessModes", "selector", "resources", "volumeName", "storageClassName", "volumeMode", \
          "dataSource", "dataSourceRef", "volumeAttributesClassName")

static struct field annotation_of(struct field manifest, const char *key)
{
    return field_get(field_get(field_get(manifest, "metadata"), "annotations"), key);
}

static bool has_text(struct field field, const char *text)
{
    return strcmp(value_text(field.value, ""), text) == 0;
}

static bool read_access_modes(struct field list, uint16_t *modes, struct error *error)
{
    if (!list.mention)
        return true;
    *modes = 0;
    if (!value_expect(list.value, VALUE_LIST, error))
        return false;
    FOR_EACH (item, value_items(list.value)) {
        int bit = 0;

        if (!value_read_choice(
                item, NAMES("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"),
                &bit, error))
            return false;
        *modes |= 1 << bit;
    }
    return true;
}

static bool read_storage(struct field resources, int64_t *size_bytes, struct error *error)
{
    struct field storage = field_get(resources, "storage");

    return value_expect(resources.value, VALUE_MAP, error) &&
           (!storage.mention || value_read_quantity(storage.value, false, size_bytes, error));
}

static bool read_volume_mode(struct field spec, bool *block, struct error *error)
{
    return field_read_either(field_get(spec, "volumeMode"), "Filesystem", "Block", block, error);
}

/* The deprecated annotation wins. Here the empty string is a value: it asks for no class. */
static bool read_class(struct decoder *decoder, struct field manifest, symbol fallback,
                       symbol *class, struct error *error)
{
    struct field annotation = annotation_of(manifest, BETA_CLASS_KEY);
    struct field name =
        annotation.value ? annotation : field_get(field_get(manifest, "spec"), "storageClassName");

    return field_read_symbol(decoder, name, name.value ? SYMBOL_EMPTY : fallback, class, error);
}

static bool read_attributes_class(struct decoder *decoder, struct field spec, symbol *class,
                                  struct error *error)
{
    struct field name =
        gated_field(decoder, field_get(spec, "volumeAttributesClassName"),
                    decoder_features(decoder)->volume_attributes_classes, "VolumeAttributesClass");

    return field_read_symbol(decoder, name, SYMBOL_EMPTY, class, error);
}

static bool read_claim_selector(struct decoder *decoder, struct field selector,
                                struct selector *out, struct error *error)
{
    if (!selector.mention)
        return true;
    *out = (struct selector){0};
    return !selector.value || manifest_read_selector(decoder, selector.value, out, error);
}

static bool read_claim_spec(struct decoder *decoder, struct field manifest, struct claim_spec *out,
                            struct error *error)
{
    struct field spec = field_get(manifest, "spec");
    struct field resources = field_get(spec, "resources");

    return manifest_expect_fields(decoder, spec.value, CLAIM_SPEC_FIELDS, error) &&
           manifest_expect_fields(decoder, resources.value, NAMES("requests", "limits"), error) &&
           read_storage(field_get(resources, "requests"), &out->size_bytes, error) &&
           read_access_modes(field_get(spec, "accessModes"), &out->access_modes, error) &&
           read_volume_mode(spec, &out->block, error) &&
           read_class(decoder, manifest, SYMBOL_ABSENT, &out->class, error) &&
           read_attributes_class(decoder, spec, &out->attributes_class, error) &&
           read_claim_selector(decoder, field_get(spec, "selector"), &out->selector, error);
}

bool manifest_read_claim_template(struct decoder *decoder, const struct value *template,
                                  const struct claim_spec **out, struct error *error)
{
    struct claim_spec spec = {0};

    if (!value_require(template, "spec", error) ||
        !read_claim_spec(decoder, field_of(template), &spec, error))
        return false;
    *out = catalog_intern(decoder->catalog, &spec, sizeof spec);
    return true;
}

static bool read_claim(struct decoder *decoder, struct field manifest, void *object,
                       struct error *error)
{
    struct claim *claim = as_editable_claim(object);
    struct field metadata = field_get(manifest, "metadata");
    struct field completed = annotation_of(manifest, "pv.kubernetes.io/bind-completed");
    struct field deletion = field_get(metadata, "deletionTimestamp");
    struct field phase = field_get(field_get(manifest, "status"), "phase");

    if (completed.mention)
        claim->bind_completed = completed.value;
    if (deletion.mention)
        claim->terminating = deletion.value;
    if (phase.mention)
        claim->lost = has_text(phase, "Lost");
    return read_claim_spec(decoder, manifest, &claim->spec, error) &&
           field_read_symbol(decoder, field_get(field_get(manifest, "spec"), "volumeName"),
                             SYMBOL_EMPTY, &claim->volume, error) &&
           field_read_symbol(decoder, annotation_of(manifest, "volume.kubernetes.io/selected-node"),
                             SYMBOL_EMPTY, &claim->selected_node, error) &&
           field_read_owner(decoder, field_get(metadata, "ownerReferences"), &claim->owner, error);
}

DEFINE_DECODER(claim, claim, read_claim);

static bool read_volume_source(struct decoder *decoder, struct field spec, struct volume *volume,
                               struct error *error)
{
    struct field csi = field_get(spec, "csi");

    FOR_EACH (member, value_items(spec.value)) {
        if (names_include(MIGRATED_VOLUME_SOURCES, member->key))
            manifest_note_not_modelled(
                decoder, member,
                "in-tree cloud volumes do not count towards a node's volume limit");
    }
    return value_expect(csi.value, VALUE_MAP, error) &&
           field_read_symbol(decoder, field_get(csi, "driver"), SYMBOL_EMPTY, &volume->driver,
                             error) &&
           field_read_symbol(decoder, field_get(csi, "volumeHandle"), SYMBOL_EMPTY, &volume->handle,
                             error);
}

static bool read_volume_state(struct decoder *decoder, struct field manifest, struct volume *volume,
                              struct error *error)
{
    struct field reference = field_get(field_get(manifest, "spec"), "claimRef");
    struct field deletion = field_get(field_get(manifest, "metadata"), "deletionTimestamp");
    struct field phase = field_get(field_get(manifest, "status"), "phase");

    if (phase.mention)
        volume->released = has_text(phase, "Released") || has_text(phase, "Failed");
    if (deletion.mention)
        volume->terminating = deletion.value;
    return value_expect(reference.value, VALUE_MAP, error) &&
           field_read_symbol(decoder, field_get(reference, "namespace"), SYMBOL_DEFAULT,
                             &volume->claim_namespace, error) &&
           field_read_symbol(decoder, field_get(reference, "name"), SYMBOL_EMPTY,
                             &volume->claim_name, error);
}

static bool read_volume_affinity(struct decoder *decoder, struct field affinity,
                                 struct volume *volume, struct error *error)
{
    return !affinity.mention ||
           (value_check_keys(affinity.value, NAMES("required"), error) &&
            manifest_read_node_terms(decoder, value_get(affinity.value, "required"),
                                     &volume->node_affinity, error));
}

static bool read_volume(struct decoder *decoder, struct field manifest, void *object,
                        struct error *error)
{
    struct volume *volume = as_editable_volume(object);
    struct field spec = field_get(manifest, "spec");
    struct field reclaim = field_get(spec, "persistentVolumeReclaimPolicy");

    if (reclaim.mention)
        volume->deleted_with_claim = has_text(reclaim, "Delete");
    return field_read_labels(decoder, field_get(field_get(manifest, "metadata"), "labels"),
                             &volume->labels, error) &&
           read_storage(field_get(spec, "capacity"), &volume->capacity_bytes, error) &&
           read_access_modes(field_get(spec, "accessModes"), &volume->access_modes, error) &&
           read_volume_mode(spec, &volume->block, error) &&
           read_class(decoder, manifest, SYMBOL_EMPTY, &volume->class, error) &&
           read_attributes_class(decoder, spec, &volume->attributes_class, error) &&
           read_volume_affinity(decoder, field_get(spec, "nodeAffinity"), volume, error) &&
           read_volume_source(decoder, spec, volume, error) &&
           read_volume_state(decoder, manifest, volume, error);
}

DEFINE_DECODER(volume, volume, read_volume);

static bool read_topology_requirement(struct decoder *decoder, const struct value *item,
                                      const void *context, void *out, struct error *error)
{
    struct requirement *requirement = out;

    (void)context;
    requirement->test = SELECT_IN;
    return value_check_keys(item, NAMES("key", "values"), error) &&
           manifest_require_symbol(decoder, item, "key", &requirement->key, error) &&
           value_require(item, "values", error) &&
           manifest_read_symbols(decoder, value_get(item, "values"), &requirement->values, error);
}

static bool read_topology_term(struct decoder *decoder, const struct value *item,
                               const void *context, void *out, struct error *error)
{
    struct node_term *term = out;

    return value_check_keys(item, NAMES("matchLabelExpressions"), error) &&
           MANIFEST_READ_SLICE(decoder, value_get(item, "matchLabelExpressions"), &term->labels,
                               read_topology_requirement, context, error);
}

static bool read_provisioner(struct decoder *decoder, struct field manifest,
                             struct storage_class *class, struct error *error)
{
    struct field provisioner = field_get(manifest, "provisioner");

    if (!provisioner.mention)
        return true;
    class->provisions = !has_text(provisioner, "kubernetes.io/no-provisioner");
    return manifest_require_symbol(decoder, manifest.value, "provisioner", &class->provisioner,
                                   error);
}

static bool read_storage_class(struct decoder *decoder, struct field manifest, void *object,
                               struct error *error)
{
    struct storage_class *class = as_editable_storage_class(object);
    struct field topologies = field_get(manifest, "allowedTopologies");
    struct field key = annotation_of(manifest, TOPOLOGY_KEY_KEY);
    struct field is_default =
        annotation_of(manifest, "storageclass.kubernetes.io/is-default-class");
    struct field was_default =
        annotation_of(manifest, "storageclass.beta.kubernetes.io/is-default-class");

    if (is_default.mention || was_default.mention)
        class->is_default = has_text(is_default, "true") || has_text(was_default, "true");
    return manifest_expect_fields(decoder, manifest.value,
                                  NAMES("apiVersion", "kind", "metadata", "provisioner",
                                        "parameters", "reclaimPolicy", "mountOptions",
                                        "allowVolumeExpansion", "volumeBindingMode",
                                        "allowedTopologies"),
                                  error) &&
           read_provisioner(decoder, manifest, class, error) &&
           field_read_symbol(decoder, key, key.value ? SYMBOL_EMPTY : SYMBOL_ZONE,
                             &class->topology_key, error) &&
           field_read_either(field_get(manifest, "volumeBindingMode"), "Immediate",
                             "WaitForFirstConsumer", &class->waits_for_consumer, error) &&
           field_read_either(field_get(manifest, "reclaimPolicy"), "Delete", "Retain",
                             &class->retains_volumes, error) &&
           (!topologies.mention ||
            MANIFEST_READ_SLICE(decoder, topologies.value, &class->allowed_topologies,
                                read_topology_term, NULL, error));
}

DEFINE_DECODER(storage_class, storage_class, read_storage_class);

static bool read_attach_limits(struct decoder *decoder, const struct value *drivers,
                               struct csi_node *node, struct error *error)
{
    VECTOR(struct attach_limit) limits = {0};
    bool ok = manifest_expect_maps(drivers, error);

    FOR_EACH (driver, value_items(drivers)) {
        const struct value *count = value_at(driver, "allocatable.count");
        struct attach_limit limit = {0};

        ok = ok && manifest_require_symbol(decoder, driver, "name", &limit.driver, error) &&
             field_read_int32(field_of(count), 0, 0, &limit.count, error);
        if (ok && count)
            vector_push(&limits, limit);
    }
    slice_intern(decoder->catalog, &node->limits, limits.items, limits.count);
    vector_free(&limits);
    return ok;
}

static bool read_csi_node(struct decoder *decoder, struct field manifest, void *object,
                          struct error *error)
{
    struct csi_node *node = as_editable_csi_node(object);
    struct field spec = field_get(manifest, "spec");
    struct field drivers = field_get(spec, "drivers");

    return manifest_expect_fields(decoder, spec.value, NAMES("drivers"), error) &&
           field_read_symbol(
               decoder, annotation_of(manifest, "storage.alpha.kubernetes.io/migrated-plugins"),
               SYMBOL_EMPTY, &node->migrated_plugins, error) &&
           (!drivers.mention || read_attach_limits(decoder, drivers.value, node, error));
}

DEFINE_DECODER(csi_node, csi_node, read_csi_node);

static bool read_csi_driver(struct decoder *decoder, struct field manifest, void *object,
                            struct error *error)
{
    struct csi_driver *driver = as_editable_csi_driver(object);

    (void)decoder;
    driver->attaches = true;
    return value_read_bool(value_at(manifest.value, "spec.attachRequired"), &driver->attaches,
                           error);
}

DEFINE_DECODER(csi_driver, csi_driver, read_csi_driver);
