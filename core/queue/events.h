/* Turns a change to an object into cluster events, under the labels that upstream gives them. */
#ifndef SCHEDSIM_CORE_QUEUE_EVENTS_H
#define SCHEDSIM_CORE_QUEUE_EVENTS_H

#include "core/api/event.h"
#include "core/framework/config.h"

enum { MOST_EVENTS_PER_CHANGE = 7, ACTION_BITS = 14 };

struct labelled_event {
    struct cluster_event event;
    symbol label;
};

struct event_list {
    struct labelled_event items[MOST_EVENTS_PER_CHANGE];
    size_t count;
};

/* The queue's own reasons for moving a pod. */
enum queue_label {
    LABEL_POD_ADD,
    LABEL_POD_UPDATE,
    LABEL_ATTEMPT_FAILURE,
    LABEL_BACKOFF_COMPLETE,
    LABEL_POP_FROM_BACKOFF,
    LABEL_FORCE_ACTIVATE,
    LABEL_TIMEOUT,
    LABEL_GROUP_ATTEMPT,
    QUEUE_LABEL_COUNT,
};

struct event_labels {
    struct catalog *catalog;
    const struct scheduler_config *config;
    symbol of_queue[QUEUE_LABEL_COUNT];
    symbol of_kind[KIND_LIMIT + 1]
                  [ACTION_BITS]; /* made on first use; the last row: unassigned pods */
};

void event_labels_init(struct event_labels *labels, struct catalog *catalog,
                       const struct scheduler_config *config);

/* Of one action. A pod's tolerations and gates change while it waits; all else, once it is placed.
 */
symbol event_label(struct event_labels *labels, enum kind kind, enum action action);

/* One event for each aspect that changed, in upstream's order. A node's update may give none. */
void events_of_change(struct event_labels *labels, const void *old, const void *new,
                      struct event_list *events);
/* What the queue is told when a pod gives up room that it was only promised. */
struct labelled_event event_of_room_freed(struct event_labels *labels, const struct pod *pod);

/* Whether more than its status changed. */
bool pod_spec_or_metadata_changed(const struct pod *old, const struct pod *new);
/* Either object may be NULL, or of any kind. */
bool change_is_only_status_of_waiter(const void *old, const void *new);

#endif
