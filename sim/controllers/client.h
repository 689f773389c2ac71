/*
 * How fast a workload controller may call the API server. In kube-controller-manager each has a
 * rate limit of its own, creates pods in batches of 1, 2, 4 and so on, and backs off when refused.
 *
 * A sync asks before each call. When told to wait it returns, and is run again in its turn, so it
 * must be able to take up its work where it left off.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_CLIENT_H
#define SCHEDSIM_SIM_CONTROLLERS_CLIENT_H

#include "core/base/list.h"
#include "core/base/token_bucket.h"

struct family;

/* One controller's, shared by all of its workloads. */
struct controller_client {
    struct token_bucket limiter;
    struct list waiting; /* families, which take turns */
    struct family *serving;
    struct timer timer;
};

/* A family's dealings with its client. */
struct client_use {
    struct controller_client *waits_at; /* or NULL */
    struct list_link turn;
    bool cut_short; /* the sync was told to wait */
    bool resumes;   /* so was the one before it */

    int32_t batch_size; /* 0 between bursts of creations */
    int32_t batch_left;
    int64_t batch_end_ns;

    int32_t reported_ready; /* as of the last status that it wrote */
    int32_t reported_active;
    int64_t status_ns; /* when that write got through */

    bool refused;       /* in this sync */
    int64_t backoff_ns; /* 0 unless it is among the `refused` families */
    struct list_link refused_link;
    struct timer retry;
};

bool client_may_create(struct family *family);
bool client_may_delete(struct family *family);
/* A call that the sync does not wait for, although later ones do. */
void client_spend(struct family *family);

void client_begin_sync(struct family *family);
/* Spends the write of the workload's status, and plans the retry if `refused` was set. */
void client_end_sync(struct family *family);
/* Before the family is freed. */
void client_forget(struct family *family);

#endif
