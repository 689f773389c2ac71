/*
 * A run's sources as one: their operations in time order, each pulled only when the one before it
 * is done. At equal times, sources take turns in the order of their list. A zeroed feed is empty.
 */
#ifndef SCHEDSIM_SIM_RUN_FEED_H
#define SCHEDSIM_SIM_RUN_FEED_H

#include "sim/cluster/operations.h"
#include "sim/manifests/manifest.h"

struct feed {
    struct source_list sources; /* the feed destroys them */
    VECTOR(struct feed_head) heads;
    struct heap pending;
    int64_t end_ns; /* the latest end time of the sources that have ended; negative if none */
};

struct feed_head {
    struct heap_link link;
    struct source *source;
    struct operation operation;
};

/* Fails if a cluster of so many objects is above MOST_LIVE_OBJECTS. */
bool feed_check_size(size_t objects, struct origin origin, struct error *error);
/* Pulls the loads of every source into `loads`, and the first of its other operations. */
bool feed_start(struct feed *feed, struct operation_list *loads, struct error *error);
/* The next operation, or NULL. Whoever takes its object calls `feed_advance` next. */
const struct operation *feed_peek(const struct feed *feed);
bool feed_advance(struct feed *feed, struct error *error);
/* Passes over the rest of the next operation's source, if that is endless. */
bool feed_drop_endless(struct feed *feed);
void feed_drop_all(struct feed *feed);
/* Where a replay ends, once that is known; otherwise NEVER. */
int64_t feed_end_ns(const struct feed *feed);
void feed_free(struct feed *feed);

#endif
