/* How controllers make and delete pods. For use within a sync. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_POD_CONTROL_H
#define SCHEDSIM_SIM_CONTROLLERS_POD_CONTROL_H

#include "sim/controllers/family.h"

/* The workload's template with more labels, which its matchLabelKeys then take in too. */
struct pod_shape template_with_labels(struct world *world, const struct workload *workload,
                                      struct labels labels);
#define REVISION_LABEL "controller-revision-hash"

/* What the family's pods are made from. False, with a warning, if there is no template. */
bool pod_control_draft(struct family *family, struct labels labels, struct pod_shape *draft);

/* The controller-revision-hash of a StatefulSet's or DaemonSet's template, as its pods have it. */
struct labels pod_control_revision_label(struct family *family);
/* Takes those of its pods whose label `key` is not `current` to be of an earlier template. */
void pod_control_mark_outdated(struct family *family, const char *key, const char *current);

/* `prefix`, a dash and five letters: a name that no pod in the namespace has. */
void pod_control_generate_name(struct family *family, const char *prefix, struct text *name);
/* Takes over the reference. Returns the new pod's entry; NULL, with a warning, if it is refused. */
struct pod_entry *pod_control_submit(struct family *family, struct pod *pod);
/* The same for a pod of a version of the family's workload. Ask `client_may_create` first. */
struct pod_entry *pod_control_create(struct family *family, const struct workload *version,
                                     const char *name, const struct pod_shape *draft);
/* The same for the present version, under a generated name. */
struct pod_entry *pod_control_generate(struct family *family, const char *prefix,
                                       const struct pod_shape *draft);

/* Creates `count` pods with these further labels, or as many as the client and admission allow. */
void pod_control_scale_up(struct family *family, struct labels labels, int64_t count);

/* False if the client must wait. Otherwise the entry may be gone afterwards. */
bool pod_control_delete(struct family *family, struct pod_entry *entry);
/* Disowns the pods whose labels no longer match the selector. */
void pod_control_release_strays(struct family *family);
void pod_control_set_owner(struct world *world, struct pod_entry *entry, struct owner owner);

#endif
