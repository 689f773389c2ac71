/* The life of one pod, read from the rows of a run. The higher its level, the more there is. */
#ifndef SCHEDSIM_RESULTS_TIMELINE_TIMELINE_H
#define SCHEDSIM_RESULTS_TIMELINE_TIMELINE_H

#include "core/base/text.h"
#include "results/database/database.h"
#include "results/text/json_writer.h"

enum moment_kind {
    MOMENT_CREATED,
    MOMENT_HELD, /* or admitted, or evicted, by a queue or a quota */
    MOMENT_MOVE,
    MOMENT_SKIP,
    MOMENT_ATTEMPT,
    MOMENT_MISSED,
    MOMENT_PREEMPTION,
    MOMENT_EVICTION,
    MOMENT_BOUND,
    MOMENT_STARTED,
    MOMENT_ENDED,
    MOMENT_FOLD, /* stands for many others */
};

struct moment {
    enum moment_kind kind;
    int64_t at_ns;
    const char *label; /* a word: the place of a move, or what happened */
    const char *text;
    int64_t count;   /* of moments alike that it stands for, */
    int64_t last_ns; /* up to this time */
    /* What may be summed up: of a move that woke the pod its cause; of an attempt that failed and
     * nominated no node, its rejectors. Otherwise NULL. */
    const char *theme;
    int64_t order; /* among those of one time and kind */
};

struct moments {
    VECTOR_OF(struct moment);
};

/* The same pod in another run of the invocation, with the same seed. */
struct parallel {
    int64_t run_id;
    const char *variant;
    const char *outcome;
    int64_t wait_ns;
    int64_t attempts;
};

struct pod_timeline {
    const char *pod; /* namespace/name */
    int64_t uid;
    const char *description; /* its priority, requests and owner */
    const char *outcome;     /* `bound`, or else its fate */
    int64_t attempts;
    int64_t wait_ns;
    int64_t parts_ns[PLACE_COUNT]; /* these add up to `wait_ns` */
    struct moments moments;        /* in order of time */
    VECTOR(struct parallel) parallels;
    struct arena arena;
};

/* Fills a zeroed timeline, which the caller frees. A failure sticks to the database. */
void pod_timeline_read(struct pod_timeline *timeline, struct database *database, int64_t run_id,
                       int64_t uid);
/*
 * The same for a Job, a group or another workload at admission, where it may never have got a pod.
 * `pod` stays NULL if nothing of this name was held or queued.
 */
void workload_timeline_read(struct pod_timeline *timeline, struct database *database,
                            int64_t run_id, const char *namespace, const char *name);
/* Adds the pods of this name that were created at the same time in the run's siblings. */
void pod_timeline_read_parallels(struct pod_timeline *timeline, struct database *database,
                                 int64_t run_id);
/* Sums up long series of attempts that failed alike, and then cuts the middle of a long timeline.
 */
void pod_timeline_fold(struct pod_timeline *timeline);
void pod_timeline_free(struct pod_timeline *timeline);

/* A step of `pod_timeline_read`. `pod` is its run and its UID. */
void pod_timeline_read_holds(struct pod_timeline *timeline, struct database *database,
                             struct cells pod);
/* A text that lasts as long as the timeline. */
const char *pod_timeline_printf(struct pod_timeline *timeline, const char *format, ...)
    PRINTF_LIKE(2);

void pod_timeline_write_text(const struct pod_timeline *timeline, struct text *out);
void pod_timeline_write_json(const struct pod_timeline *timeline, struct json_writer *json);

#endif
