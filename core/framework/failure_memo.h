/*
 * The verdicts of shapes that fit nowhere, so that a retry filters only the nodes that have
 * changed.
 *
 * That holds while every filter up to the last that rejects a node is node-local. The attempt still
 * counts, and is charged for, all the nodes that kube-scheduler would filter.
 */
#ifndef SCHEDSIM_CORE_FRAMEWORK_FAILURE_MEMO_H
#define SCHEDSIM_CORE_FRAMEWORK_FAILURE_MEMO_H

#include "core/framework/attempt.h"
#include "core/framework/node_watch.h"

enum { REMEMBERED_CHANGES = 4096, RECENT_FAILURES = 4096 };

struct recent_failure {
    uintptr_t shape; /* only a hint of what to keep: no result depends on it */
    uint64_t change_count;
};

struct failure_memo {
    struct cache *cache;
    struct map by_shape;
    struct list by_use;                    /* least recently used first */
    node_slot changes[REMEMBERED_CHANGES]; /* a ring */
    uint64_t change_count;
    struct recent_failure recent[RECENT_FAILURES]; /* by hash */
    struct slot_list changed;                      /* scratch */
};

void failure_memo_init(struct failure_memo *memo, struct node_watch *watch);
void failure_memo_free(struct failure_memo *memo);

/* After PreFilter. If the pod still fits nowhere, diagnoses the attempt and returns true. */
bool failure_memo_recall(struct failure_memo *memo, struct attempt *attempt);
/* After a search in vain has been diagnosed. */
void failure_memo_keep(struct failure_memo *memo, const struct attempt *attempt);

#endif
