/*
 * The events that arrive while pods are being tried, for each to replay if it fails. The log keeps
 * only what came after the oldest pod still in flight. A zeroed log is empty.
 */
#ifndef SCHEDSIM_CORE_QUEUE_IN_FLIGHT_H
#define SCHEDSIM_CORE_QUEUE_IN_FLIGHT_H

#include "core/queue/entry.h"

struct logged_event {
    struct cluster_event event; /* retains its objects; without an action it is a ForceActivate */
    symbol label;
    uint64_t only_for; /* the one UID that it concerns, or 0 */
};

struct in_flight {
    struct list entries; /* in order of popping */
    VECTOR(struct logged_event) log;
    uint64_t log_start; /* the number of log.items[0] among all events ever logged */
    size_t trimmed;     /* how many at the start of `log` are released already */
    size_t peak;
};

void in_flight_begin(struct in_flight *flight, struct queue_entry *entry);
/* Does nothing to an entry that is not in flight. */
void in_flight_end(struct in_flight *flight, struct queue_entry *entry);
/* Does nothing while no pod is in flight. */
void in_flight_log(struct in_flight *flight, struct logged_event event);
/* The index in `log` of the first event since the entry was popped. */
size_t in_flight_first_index(const struct in_flight *flight, const struct queue_entry *entry);
void in_flight_free(struct in_flight *flight);

#endif
