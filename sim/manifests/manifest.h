/* Kubernetes manifests into objects, with the defaulting that needs no other object. */
#ifndef SCHEDSIM_SIM_MANIFESTS_MANIFEST_H
#define SCHEDSIM_SIM_MANIFESTS_MANIFEST_H

#include "core/api/shape.h"
#include "sim/manifests/source.h"

enum { MOST_LIVE_OBJECTS = 10000000 };

/*
 * `*object` is the caller's to release; it is NULL for a kind that is not modelled.
 * It points to `manifest`: call `manifest_forget` if the value does not last as long as the run.
 */
bool manifest_decode(struct decoder *decoder, const struct value *manifest, struct object **object,
                     struct error *error);
void manifest_forget(struct object *object);
/* The same for a pod whose spec, but for its node, reads as that of `sibling` did; or NULL. */
struct pod *manifest_decode_sibling(struct decoder *decoder, const struct value *manifest,
                                    const struct pod *sibling, struct error *error);

/*
 * The next version of `current` under an RFC 7386 patch, or NULL. What the patch does not mention
 * stays as it is now, also where the run has changed it or the object never had a manifest.
 */
struct object *manifest_patch(struct decoder *decoder, const struct object *current,
                              const struct value *patch, struct error *error);

/* Whether the manifest is of a kind that is modelled, and which. */
bool manifest_kind(const struct value *manifest, enum kind *kind);
/* Notes an object of a kind that is not modelled, if it could change what a run answers. */
void manifest_note_unknown_kind(struct notes *notes, const struct value *manifest);
/* Whether it is a List, a PodList or the like. */
bool manifest_is_list(const struct value *manifest);
/* An item with the kind that a typed list leaves out. `list` may be NULL. */
const struct value *manifest_in_list(struct arena *arena, const struct value *item,
                                     const struct value *list);
bool manifest_name_is_valid(const char *name);
/* A kind's name, as in the target of an event. */
bool manifest_read_kind(const struct value *value, enum kind *kind, struct error *error);

/* A pod template: a map with `metadata` and `spec`. */
bool manifest_read_template(struct decoder *decoder, const struct value *template, symbol namespace,
                            struct pod_shape *draft, int64_t *duration_ns, struct error *error);

/* Parts that several kinds, and scenario keys, share. Absent values give the empty result. */
bool manifest_read_labels(struct decoder *decoder, const struct value *map, struct labels *labels,
                          struct error *error);
/* An absent LabelSelector gives selector_of_nothing(). */
bool manifest_read_selector(struct decoder *decoder, const struct value *value,
                            struct selector *selector, struct error *error);
bool manifest_read_node_terms(struct decoder *decoder, const struct value *node_selector,
                              struct node_terms *terms, struct error *error);
bool manifest_read_taints(struct decoder *decoder, const struct value *list, struct taints *taints,
                          struct error *error);
bool manifest_read_tolerations(struct decoder *decoder, const struct value *list,
                               struct tolerations *tolerations, struct error *error);
bool manifest_read_node_affinity(struct decoder *decoder, const struct value *value,
                                 struct node_affinity *affinity, struct error *error);
#define SPREAD_CONSTRAINT_FIELDS                                                        \
    NAMES("maxSkew", "topologyKey", "whenUnsatisfiable", "labelSelector", "minDomains", \
          "nodeAffinityPolicy", "nodeTaintsPolicy", "matchLabelKeys")
/* `pod_labels` give the values of matchLabelKeys. */
bool manifest_read_spread(struct decoder *decoder, const struct value *list,
                          struct labels pod_labels, struct spread_constraints *constraints,
                          struct error *error);

#endif
