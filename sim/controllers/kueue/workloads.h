/* The workloads that Kueue knows, and the pods that belong to each. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_WORKLOADS_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_WORKLOADS_H

#include "sim/controllers/kueue/state.h"

/* Where an object is to wait. */
struct queue_choice {
    symbol name; /* SYMBOL_ABSENT if Kueue leaves the object alone */
    bool is_mapped;
};

/* Without any queue among the objects, Kueue is taken not to be there. */
bool kueue_is_installed(const struct kueue *kueue);
/* The value of a label in an object's manifest, or SYMBOL_ABSENT. */
symbol written_label(const struct kueue *kueue, const struct object *object, symbol key);
/* The queue that `kueue.queueBy` gives pods of this shape. */
struct queue_choice mapped_queue(const struct kueue *kueue, const struct pod_shape *shape);

struct queued *workload_find(const struct kueue *kueue, struct queued_key key);
/* It is as old as `first`, its first object. */
struct queued *workload_add(struct kueue *kueue, struct queued_key key,
                            const struct integration *integration, const struct object *first);
/* It is in no queue, and not marked. */
void workload_free(struct queued *workload);
/* Has it reconciled soon. */
void workload_mark(struct queued *workload);

struct member *workload_add_member(struct queued *workload, struct pod_entry *entry, bool gated);
/* A later version of a member, or its removal. */
void member_follow(struct member *member, const struct change *change);

/* The subscribers and the webhook of each integration. */
subscriber_fn kueue_on_job;
subscriber_fn kueue_on_pod;
subscriber_fn kueue_on_record;
void kueue_default_job(struct kueue *kueue, struct workload *job);
void kueue_default_pod(struct kueue *kueue, struct pod *pod, bool loaded);
/* For the values of `unflavored`. */
void kueue_free_flavored_shape(void *value);
/* Gives the workloads of time 0 the admissions that their Workloads, or their pods, show. */
void kueue_adopt_admissions(struct kueue *kueue);

#endif
