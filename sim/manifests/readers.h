/* What the decoders of the kinds are made of; field.h says how they work. */
#ifndef SCHEDSIM_SIM_MANIFESTS_READERS_H
#define SCHEDSIM_SIM_MANIFESTS_READERS_H

#include "sim/manifests/field.h"

/* `object` has its kind, namespace and name. If it is new, the rest is zero. */
typedef bool kind_reader_fn(struct decoder *decoder, struct field manifest, void *object,
                            struct error *error);

struct kind_decoder {
    size_t size;
    kind_reader_fn *read;
};

/* The decoder that core/api/kind_list.h calls `name`: `read` fills in a `struct type`. */
#define DEFINE_DECODER(name, type, read) \
    const struct kind_decoder name##_decoder = {sizeof(struct type), read}

#define OBJECT_FIELDS NAMES("apiVersion", "kind", "metadata", "spec", "status")
/* The in-tree sources that upstream translates to CSI volumes. */
#define MIGRATED_VOLUME_SOURCES \
    NAMES("awsElasticBlockStore", "gcePersistentDisk", "azureDisk", "cinder", "portworxVolume")
#define REQUIRED_KEY "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED_KEY "preferredDuringSchedulingIgnoredDuringExecution"

/* The index of the manifest's API group, or -1. A manifest that names none has the first. */
int manifest_api_group_among(const struct value *manifest, const char *const *groups);

/* Parts of a pod. `pod` is the whole pod or template. */
bool manifest_read_shape(struct decoder *decoder, struct field pod, struct pod_shape *draft,
                         int64_t *duration_ns, struct error *error);
bool manifest_read_requests(struct decoder *decoder, struct field pod, struct pod_shape *draft,
                            struct error *error);
bool manifest_read_containers(struct decoder *decoder, struct field spec, struct pod_shape *draft,
                              struct error *error);
bool manifest_read_pod_volumes(struct decoder *decoder, const struct value *list,
                               struct pod_shape *draft, struct error *error);
/* A map with `spec` and perhaps `metadata`. `*out` is interned. */
bool manifest_read_claim_template(struct decoder *decoder, const struct value *template,
                                  const struct claim_spec **out, struct error *error);
/* The draft must have its namespace and labels. */
bool manifest_read_affinity(struct decoder *decoder, struct field affinity, struct pod_shape *draft,
                            struct error *error);

/* The name of the PodGroup that stands for a `workloadRef` of 1.35. */
void manifest_name_referenced_group(const struct value *reference, struct text *name);
/* The weight of a preferred term. */
bool manifest_read_weight(const struct value *term, int64_t *weight, struct error *error);
/* The name by which a node lists the image. */
symbol image_with_tag(struct catalog *catalog, const char *image);
/* Whether an init container goes on running beside the others. */
bool container_is_sidecar(const struct value *container);

static inline void shape_set_flag(struct pod_shape *draft, enum shape_flag flag, bool on)
{
    draft->flags = on ? draft->flags | flag : draft->flags & ~(uint32_t)flag;
}

#endif
