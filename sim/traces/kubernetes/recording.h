/*
 * What users record of their own clusters: dumps, watch streams, audit logs and the recordings of
 * kube-scheduler-simulator. docs/your-cluster.md has the rules.
 *
 * Whatever its form, each record becomes a sighting of one object (records.c, audit.c, sighting.c).
 * Sightings are sorted by object, and each object's are joined into the changes that are worth
 * replaying (history.c). Those are sorted by time, and each run plays them (source.c). Both sorts
 * are spools, so memory does not follow the length of the recording; only snapshots, which every
 * run needs whole, are kept in it. Times are Unix times.
 */
#ifndef SCHEDSIM_SIM_TRACES_KUBERNETES_RECORDING_H
#define SCHEDSIM_SIM_TRACES_KUBERNETES_RECORDING_H

#include "sim/manifests/dumps/overlay.h"
#include "sim/traces/reading/options.h"
#include "sim/values/value_pool.h"

/* Sorts before every real time. */
#define NO_TIME INT64_C(-1)

enum sighting_type {
    SIGHTING_SNAPSHOT, /* in a dump, or in the list that opens a watch without times */
    SIGHTING_LISTED,   /* it looks like part of such a list; `sightings_seal` decides */
    SIGHTING_ADDED,    /* to a watch: it is new, or was there when the watch began */
    SIGHTING_CREATED,
    SIGHTING_MODIFIED,
    SIGHTING_DELETING, /* a pod was told to stop */
    SIGHTING_GONE,
};

/* What one record says of one object. */
struct report {
    enum sighting_type type;
    int64_t at_ns;                /* or NO_TIME */
    const struct value *manifest; /* perhaps no more than a kind and a name */
    bool is_whole;                /* the manifest is the object */
    bool by_scheduler;
    const char *node; /* that a pod was bound to, or NULL */
};

/* In a spool, the namespace, name, node and packed manifest follow a sighting or a change. */
struct payload {
    const char *namespace;
    const char *name;
    const char *node;
    const char *manifest;
    size_t manifest_size; /* 0 for none */
};

struct sighting {
    struct origin origin;
    const struct value *kept; /* the manifest of a snapshot, in place of a packed one */
    int64_t sequence;
    int64_t version; /* resourceVersion, or 0 */
    uint64_t name_hash;
    uint64_t uid_hash; /* or 0 */
    uint64_t digest;   /* of all that a replay would act on, but for annotations */
    uint64_t annotations_hash;
    int64_t at_ns;
    int64_t created_ns; /* this and the next three may be NO_TIME */
    int64_t bound_ns;
    int64_t finished_ns;
    int64_t deleted_ns; /* when the deletion was asked for */
    int64_t grace_ns;   /* negative for the pod's own */
    enum sighting_type type;
    enum kind kind;
    bool time_is_borrowed; /* from the records before it */
    bool is_preempted;
    bool is_provisioned; /* a volume that a provisioner made */
};

/* An operation that is still free of any run's catalog. */
struct recorded_change {
    struct origin origin;
    const struct value *kept; /* as in a sighting */
    int64_t at_ns;
    int64_t grace_ns;
    enum operation_type type;
    enum kind kind;

    /* The fate of a pod that is loaded or created. Each time may be NEVER. */
    int64_t bound_ns; /* to the payload's node; `at_ns` if it is placed already */
    int64_t finished_ns;
    int64_t over_ns;
    int64_t shutdown_ns; /* from its deletion until it was gone, or 0 */
    bool is_placed;      /* by none of the scheduler's decisions within the recording */
    bool status_is_late; /* the manifest is from after `at_ns` */
};

/* Where the reading of one file has got to. */
struct file_progress {
    const char *name; /* lasts as long as the recording */
    int64_t clock_ns;
    bool is_past_list; /* that opens a watch */
    struct text last_listed;
};

struct recording {
    struct spool *untimed;   /* sightings without a time, by version */
    struct spool *sightings; /* by object and time */
    struct spool *changes;   /* by time */
    int64_t start_ns;        /* NEVER while there are only snapshots */
    int64_t end_ns;
    int64_t snapshot_ns; /* the last time that a snapshot tells of */
    int64_t sighting_count;
    int64_t counts[KIND_FIRST_CUSTOM]; /* of objects */
    bool has_changes;
    const struct value *settings; /* of a scenario, with the configuration in a named file */

    /* While it is read. */
    VECTOR(struct sighting) snapshots;
    VECTOR(struct overlay_entry) overlay; /* of each snapshot */
    struct value_pool *pool;
    struct file_progress file;
    struct text packed;
    struct arena scratch; /* for one record */
};

/* Each function that reads counts its record under one cause, at once or in `history_join`. */
bool records_read(struct reading *reading, struct stream *stream);
void audit_event_read(struct reading *reading, const struct value *event);
void sighting_add(struct reading *reading, const struct report *report);
/* The last time that a manifest tells of, or NO_TIME. */
int64_t manifest_last_time_ns(const struct value *manifest);
/* Gives each sighting a time, turns edits of a dump into changes, and seals `sightings`. */
bool sightings_seal(struct reading *reading);
bool history_join(struct reading *reading);
struct source *recording_open(const void *state, const struct replay_options *options,
                              struct decoder *decoder, struct error *error);

void payload_append(struct text *bytes, const struct payload *payload);
struct payload payload_of(const void *record, size_t header_size, size_t size);

#endif
