/* Kueue's Configuration: the one among the objects, with the scenario's `kueue` section over it. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_SETTINGS_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_SETTINGS_H

#include "core/api/labels.h"
#include "sim/manifests/source.h"

enum fair_strategy { AT_MOST_FINAL_SHARE, BELOW_INITIAL_SHARE };

/* What names the queue of a pod that has no label for it. A user is the label `user`, or else the
 * namespace. */
enum queue_key { QUEUE_BY_NOTHING, QUEUE_BY_USER, QUEUE_BY_CLASS, QUEUE_BY_LABEL };

struct pods_ready_settings {
    bool is_written;
    int64_t timeout_ns; /* NEVER if it is off, like the next */
    int64_t recovery_ns;
    bool blocks_admission;
    bool keeps_creation_time; /* in the queue's order, after a timeout */
    int64_t most_requeues;
    int64_t first_backoff_ns;
    int64_t longest_backoff_ns;
};

struct kueue_settings {
    bool fair_sharing;
    enum fair_strategy first_strategy;
    bool has_second_strategy; /* which is BELOW_INITIAL_SHARE */
    struct pods_ready_settings pods_ready;
    bool manages_unlabelled_jobs;
    bool ignores_undeclared;               /* resources that no group of the queue covers */
    const struct value *excluded_prefixes; /* of resources; a list, or NULL */
    enum queue_key queue_by;
    symbol queue_label;
};

/* Either value may be NULL. */
bool kueue_settings_read(struct decoder *decoder, const struct value *configuration,
                         const struct value *section, struct kueue_settings *settings,
                         struct error *error);

#endif
