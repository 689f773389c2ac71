/*
 * Plays a scenario and keeps what happened, so that a test reads like a story:
 *
 *     struct story *story = story_play("objects:\n" NODE("n1", "4") POD("web", "1"));
 *
 *     ck_assert_str_eq(story_pod(story, "web")->node, "n1");
 *     story_free(story);
 *
 * `apiVersion` and `kind` of the scenario may be left out. Pods outside the default namespace are
 * named `namespace/name`. Every string lasts as long as the story, and is empty rather than NULL.
 */
#ifndef SCHEDSIM_TESTS_SUPPORT_STORY_H
#define SCHEDSIM_TESTS_SUPPORT_STORY_H

#include "sim/run/simulation.h"
#include "tests/support/test.h"

/* Lines of `objects`, and manifests for `create`. */
#define NODE_MANIFEST(name, cpu)                                                      \
    "{apiVersion: v1, kind: Node, metadata: {name: " name                             \
    ", labels: {kubernetes.io/hostname: " name "}}, status: {allocatable: {cpu: " cpu \
    ", memory: 64Gi, pods: 110}}}"
#define CONTAINERS(cpu) "containers: [{name: c, resources: {requests: {cpu: " cpu "}}}]"
/* `metadata` and `spec` are further members of those maps, and may be empty. */
#define POD_MANIFEST(name, cpu, metadata, spec)                        \
    "{apiVersion: v1, kind: Pod, metadata: {name: " name ", " metadata \
    "}, spec: {" CONTAINERS(cpu) ", " spec "}}"
#define NODE(name, cpu) "- " NODE_MANIFEST(name, cpu) "\n"
#define POD_WITH(name, cpu, metadata, spec) "- " POD_MANIFEST(name, cpu, metadata, spec) "\n"
#define POD(name, cpu) POD_WITH(name, cpu, "", "")

/* Compares a time with whole seconds, leaving room for API calls and the scheduler's work. */
#define STORY_SLACK_NS (200 * MILLISECOND_NS)
#define assert_soon_after(time_ns, seconds)                              \
    do {                                                                 \
        ck_assert_int_ge(time_ns, (seconds)*SECOND_NS);                  \
        ck_assert_int_lt(time_ns, (seconds)*SECOND_NS + STORY_SLACK_NS); \
    } while (0)

/* One UID. A time that never came is NEVER. */
struct story_pod {
    const char *name;
    const char *node;
    const struct pod *last; /* its last version */
    int64_t created_ns;
    int64_t bound_ns;
    int64_t ready_ns; /* the first time */
    int64_t terminating_ns;
    int64_t gone_ns;
    int64_t attempts;
};

struct story_attempt {
    const struct story_pod *pod;
    int64_t start_ns;
    enum attempt_result result;
    const char *node;
    const char *message;
    const char *woken_by; /* the event */
};

struct story_preemption {
    int64_t at_ns;
    const struct story_pod *preemptor;
    const struct story_pod *victim;
    const char *node;
};

struct story_eviction {
    int64_t at_ns;
    const struct story_pod *pod; /* NULL if none had the name */
    const char *node;
    int status;
};

struct story_missed_wakeup {
    const struct story_pod *pod;
    int64_t placeable_ns;
    int64_t woken_ns;
    const char *event;
    const char *plugin;
};

struct story {
    VECTOR(struct story_pod *) pods; /* in order of creation */
    VECTOR(struct story_attempt) attempts;
    VECTOR(struct story_preemption) preemptions;
    VECTOR(struct story_eviction) evictions;
    VECTOR(struct story_missed_wakeup) missed_wakeups;
    VECTOR(struct requeue_record) requeues;
    VECTOR(struct row_record) rows;
    VECTOR(struct total_record) totals;
    struct notes notes;
    struct error error;
    int64_t end_ns;

    struct catalog catalog;
    struct scenario *scenario;
    struct simulation *simulation; /* as it ended; see `simulation_api` */
    struct recorder recorder;
    struct map pods_by_uid;
    struct arena arena;
    void (*listen)(void *context, const struct record *record);
    void *context;
};

struct story_options {
    const char *yaml;
    const char *path;             /* of a scenario file, in place of `yaml` */
    const char *const *overrides; /* as for --set, ending with NULL: use NAMES(...) */
    bool audit;
    bool checks_invariants;
    bool may_fail; /* leaves the cause in `error`; otherwise a failure fails the test */
    void (*listen)(void *context, const struct record *record); /* sees every record too */
    void *context;
};

struct story *story_play(const char *yaml);
struct story *story_play_with(struct story_options options);
void story_free(struct story *story);

/* The first pod of this name. The test fails if there is none. */
const struct story_pod *story_pod(const struct story *story, const char *name);
/* Counting from 0, among the pods whose names start with `prefix`; NULL past the last. */
const struct story_pod *story_nth_pod(const struct story *story, const char *prefix, size_t index);
size_t story_count_pods(const struct story *story, const char *prefix);
/* Counting from 0, among the rows of `table`; the cells leave out run_id. NULL past the last. */
const struct cell *story_row(const struct story *story, const char *table, size_t index);
/* The test fails if there is no such total. */
double story_total(const struct story *story, const char *name);
/* The sum of the counts of the notes that contain `words`. */
int64_t story_count_notes(const struct story *story, const char *words);

#endif
