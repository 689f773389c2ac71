/* The volumes of a pod that bear on scheduling. */
#include "sim/manifests/pods/gated_fields.h"
#include "sim/manifests/readers.h"

struct volume_list {
    VECTOR_OF(struct pod_volume);
};

static const struct named_source {
    const char *key;
    const char *name_key;
    enum volume_source source;
} named_sources[] = {
    {"persistentVolumeClaim", "claimName", VOLUME_CLAIM},
    {"gcePersistentDisk", "pdName", VOLUME_GCE_DISK},
    {"awsElasticBlockStore", "volumeID", VOLUME_AWS_DISK},
    {"iscsi", "iqn", VOLUME_ISCSI},
};

static bool add_named(struct decoder *decoder, const struct value *value,
                      const struct named_source *kind, struct volume_list *volumes,
                      struct error *error)
{
    struct pod_volume volume = {kind->source};
    bool read_only = false;

    if (!manifest_require_symbol(decoder, value, kind->name_key, &volume.name, error) ||
        !value_read_bool(value_get(value, "readOnly"), &read_only, error))
        return false;
    /* An EBS volume cannot be shared even for reading. */
    volume.read_only = read_only && kind->source != VOLUME_AWS_DISK;
    vector_push(volumes, volume);
    return true;
}

/* Two RBD volumes are one if they share any monitor, so there is an entry for each monitor. */
static bool add_rbd(struct decoder *decoder, const struct value *rbd, struct volume_list *volumes,
                    struct error *error)
{
    struct text identity = {0};
    bool read_only = false;

    if (!value_require(rbd, "image", error) ||
        !value_expect(value_get(rbd, "monitors"), VALUE_LIST, error) ||
        !value_read_bool(value_get(rbd, "readOnly"), &read_only, error))
        return false;
    FOR_EACH (monitor, value_items(value_get(rbd, "monitors"))) {
        text_clear(&identity);
        text_printf(&identity, "%s/%s/%s", value_text(monitor, ""),
                    value_text(value_get(rbd, "pool"), "rbd"),
                    value_text(value_get(rbd, "image"), ""));
        vector_push(volumes,
                    (struct pod_volume){VOLUME_RBD, symbol_intern(decoder->catalog, identity.items),
                                        read_only});
    }
    text_free(&identity);
    return true;
}

static bool add_volume(struct decoder *decoder, const struct value *item,
                       struct volume_list *volumes, struct error *error)
{
    struct pod_volume ephemeral = {VOLUME_EPHEMERAL_CLAIM};

    FOR_EACH (member, *item) {
        if (names_include(MIGRATED_VOLUME_SOURCES, member->key))
            manifest_note_not_modelled(
                decoder, member, "inline cloud disks do not count towards a node's volume limit");
    }
    for (size_t i = 0; i < COUNT_OF(named_sources); i++) {
        const struct value *source = value_get(item, named_sources[i].key);

        if (source)
            return add_named(decoder, source, &named_sources[i], volumes, error);
    }
    if (value_get(item, "rbd"))
        return add_rbd(decoder, value_get(item, "rbd"), volumes, error);
    if (!value_get(item, "ephemeral"))
        return true;
    if (!manifest_require_symbol(decoder, item, "name", &ephemeral.template_name, error) ||
        !value_require(value_get(item, "ephemeral"), "volumeClaimTemplate", error) ||
        !manifest_read_claim_template(decoder, value_at(item, "ephemeral.volumeClaimTemplate"),
                                      &ephemeral.template, error))
        return false;
    vector_push(volumes, ephemeral);
    return true;
}

/* A volume that names no source is an emptyDir too. */
static bool is_empty_dir(const struct value *item)
{
    return value_member(item, "emptyDir") || item->count == 1;
}

static void read_volume_images(struct decoder *decoder, const struct value *list,
                               struct pod_shape *draft)
{
    VECTOR(symbol) images = {0};

    FOR_EACH (item, value_items(list)) {
        const struct value *image = value_get(item, "image");

        if (image)
            vector_push(&images, image_with_tag(decoder->catalog,
                                                value_text(value_get(image, "reference"), "")));
    }
    slice_intern(decoder->catalog, &draft->volume_images, images.items, images.count);
    vector_free(&images);
}

bool manifest_read_pod_volumes(struct decoder *decoder, const struct value *list,
                               struct pod_shape *draft, struct error *error)
{
    struct volume_list volumes = {0};
    bool uses_empty_dir = false;
    bool ok = manifest_expect_maps(list, error);

    FOR_EACH (item, value_items(list)) {
        ok = ok && add_volume(decoder, item, &volumes, error);
        uses_empty_dir |= is_empty_dir(item);
    }
    if (decoder_features(decoder)->image_volumes)
        read_volume_images(decoder, list, draft);
    shape_set_flag(draft, SHAPE_USES_EMPTY_DIR, uses_empty_dir);
    slice_intern(decoder->catalog, &draft->volumes, volumes.items, volumes.count);
    vector_free(&volumes);
    return ok;
}
