/* The picture of a live cluster's nodes by zone, with what is used, stranded and free. */
#ifndef SCHEDSIM_SIM_QUESTIONS_USAGE_MAP_H
#define SCHEDSIM_SIM_QUESTIONS_USAGE_MAP_H

#include "sim/questions/live_cluster.h"

/* What pods of one shape could take of each node; the rest of what is not used is stranded. */
struct takers {
    const struct pod_shape *shape;
    const int64_t *count_by_slot; /* NULL for none anywhere */
};

/* Adds a section with CPU and memory, and whatever else the takers ask for; they may be NULL. */
void document_add_usage(struct document *document, struct live_cluster *cluster,
                        const struct takers *takers, const char *caption);

#endif
