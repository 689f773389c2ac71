/*
 * A cluster to plan on, as an autoscaler keeps one: a cache of its own under the scheduler's
 * built-in filters. Its owner tells it of the real cluster, and may imagine nodes and pods on top.
 */
#ifndef SCHEDSIM_CORE_PLACEMENT_SNAPSHOT_H
#define SCHEDSIM_CORE_PLACEMENT_SNAPSHOT_H

#include "core/cache/undo_log.h"
#include "core/gpu/cards.h"
#include "core/placement/placement.h"

struct snapshot {
    struct cache cache;
    struct cards cards;
    struct undo_log imagining; /* always open; a step tells plugins that its pod is imagined */
    struct nominator nobody;
    struct profile_list profiles;
    struct placement placement;
    uint64_t imagined_pods;
};

/* An empty one, with the profiles of the scheduler that has this handle. */
struct snapshot *snapshot_create(struct handle handle);
void snapshot_destroy(struct snapshot *snapshot);

/* A change of any kind. It takes the place of what was imagined for that node or pod. */
void snapshot_observe(struct snapshot *snapshot, const void *old, const void *new);

/* A pod that exists only here, for the caller to release. */
struct pod *snapshot_new_pod(struct snapshot *snapshot, const char *name,
                             const struct pod_shape *shape);
/* Adds a node, with a pod of each DaemonSet that fits it. */
void snapshot_imagine_node(struct snapshot *snapshot, const struct node *node);
/* Takes off those DaemonSet pods, when real ones are about to come. */
void snapshot_forget_daemons(struct snapshot *snapshot, symbol node);
/* Removes an imagined node, with its DaemonSet pods. */
void snapshot_forget_node(struct snapshot *snapshot, symbol node);

/* Whether a waiting pod fits the node, which need not exist. */
bool snapshot_fits(struct snapshot *snapshot, const struct pod *pod, symbol node);
void snapshot_imagine_placed(struct snapshot *snapshot, const struct pod *pod, symbol node);
/* The same on any node that fits. Returns whether one does. */
bool snapshot_imagine_anywhere(struct snapshot *snapshot, const struct pod *pod);
void snapshot_forget_placed(struct snapshot *snapshot, const struct pod *pod);

#endif
