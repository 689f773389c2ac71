/*
 * What a run reports, as plain records in time order. The scheduler and the world emit them; the
 * results layer keeps what its recording level asks for. Pointers last for the call only, and
 * symbols are those of the run's catalog.
 */
#ifndef SCHEDSIM_CORE_API_RECORD_H
#define SCHEDSIM_CORE_API_RECORD_H

#include "core/api/event.h"

/* Where a pod waits. From its creation until it is bound or gone, it is in exactly one. */
enum place {
    PLACE_ARRIVING, /* created, and not yet seen by the scheduler */
    PLACE_ACTIVE,
    PLACE_BACKOFF,
    PLACE_POOL,
    PLACE_GATED,
    PLACE_VICTIMS, /* in the pool or gated, while nominated to a node */
    PLACE_ATTEMPT,
    PLACE_PERMIT,
    PLACE_BINDING,
    PLACE_COUNT,
};

static inline const char *place_name(enum place place)
{
    static const char *const names[PLACE_COUNT] = {
        "arriving", "active", "backoff", "pool", "gated", "victims", "attempt", "permit", "binding",
    };

    return names[place];
}

enum attempt_result { RESULT_SCHEDULED, RESULT_UNSCHEDULABLE, RESULT_ERROR };

/* What put a pod where it is. */
struct cause {
    symbol event;  /* upstream's label, such as AssignedPodDelete or BackoffComplete */
    symbol plugin; /* whose registration or hint decided, or SYMBOL_EMPTY */
};

struct move_record {
    const struct pod *pod;
    enum place place;
    struct cause cause;
    /* Further pods that a gate has sent back to this same place. 0 if `wants_skips`. */
    int64_t alike;
};

/* Emitted once the outcome is known: for a pod that gets a node, when its binding has ended. */
struct attempt_record {
    const struct pod *pod;
    int64_t start_ns;
    int64_t algorithm_ns; /* the time in filters, scores and dry runs */
    enum attempt_result result;
    symbol node;           /* the node chosen; if unschedulable, the one newly nominated */
    symbol rejectors;      /* plugin names joined by commas */
    const char *message;   /* the FailedScheduling text, or NULL */
    uint64_t message_hash; /* equal for equal messages */
    struct cause woken_by; /* what last took it from the pool; empty if it was never there */
    int32_t nodes_filtered;
    int32_t nodes_scored;
    int32_t nodes_dry_run;
    bool tried_preemption;
};

/* Totals for one event and plugin. A pod counts once an event, under the plugin that decided. */
struct requeue_record {
    struct cause cause;
    int64_t moved;
    int64_t skipped;
    int64_t hint_calls;
    int64_t hints_queued; /* calls that answered Queue */
};

/* One event's verdict on one pod that stays in the pool. Sent only if `wants_skips`. */
struct skip_record {
    const struct pod *pod;
    struct cause cause;
    const char *dropped_by; /* "hint", "registration", "preCheck" or "gate" */
};

struct preemption_record {
    const struct pod *preemptor;
    const struct pod *victim;
    symbol node;
    bool breaks_budget;
    bool for_quota; /* the preemptor needs the victim's quota, and not its node */
    int64_t ago_ns; /* a Job preempts before it has a pod to be the preemptor */
};

struct eviction_record {
    uint64_t uid; /* 0 if no pod has the name */
    symbol node;
    int status;
};

/* Emitted when the pod leaves the pool, or at the end of the run. */
struct missed_wakeup_record {
    const struct pod *pod;
    int64_t placeable_ns;
    int64_t woken_ns;       /* or NEVER */
    struct cause cause;     /* the event that made it placeable, and the plugin that let it pass */
    const char *dropped_by; /* as in skip_record */
    symbol woken_by;        /* the event that woke it in the end, or SYMBOL_EMPTY */
};

/* A value for a table of results/database/schema.sql. */
struct cell {
    enum { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT } type;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
    const char *column; /* its name, in a row; NULL for a statement's parameter */
};

struct cells {
    SLICE_OF(struct cell);
};

#define INTEGER_CELL(value) ((struct cell){.type = CELL_INTEGER, .integer = (int64_t)(value)})
#define REAL_CELL(value) ((struct cell){.type = CELL_REAL, .real = (value)})
#define TEXT_CELL(value) ((struct cell){.type = CELL_TEXT, .text = (value)})
#define NULL_CELL ((struct cell){.type = CELL_NULL})
#define TIME_CELL(ns) ((ns) == NEVER ? NULL_CELL : INTEGER_CELL(ns))

#define CELLS(...)                                      \
    ((struct cells){(const struct cell[]){__VA_ARGS__}, \
                    sizeof((const struct cell[]){__VA_ARGS__}) / sizeof(struct cell)})

/*
 * A row is CELLS(COLUMN("at_ns", INTEGER_CELL(now_ns)), ...), without run_id. The order is free,
 * but the same in every row of a table. A column that is left out gets its default.
 */
#define COLUMN(name, cell) named_cell(name, cell)

static inline struct cell named_cell(const char *column, struct cell cell)
{
    cell.column = column;
    return cell;
}

/* A finished row, for tables that need no more than storing. */
struct row_record {
    const char *table;
    const struct cell *cells;
    size_t count;
    bool is_per_pod; /* its table grows with the pods, and so is left out of a summary */
};

/* A figure for the whole run. The name carries the unit: `busy_ns`, `in_flight_events_peak`. */
struct total_record {
    const char *name;
    double value;
};

enum record_type {
    RECORD_CHANGE, /* the API server created, changed or removed a pod or a node */
    RECORD_MOVE,
    RECORD_ATTEMPT,
    RECORD_REQUEUE,
    RECORD_SKIP,
    RECORD_PREEMPTION,
    RECORD_EVICTION,
    RECORD_MISSED_WAKEUP,
    RECORD_ROW,
    RECORD_TOTAL,
};

struct record {
    enum record_type type;
    int64_t at_ns;
    union {
        struct cluster_event change; /* ACTION_ADD, ACTION_DELETE or ACTION_OTHER_UPDATE */
        struct move_record move;
        struct attempt_record attempt;
        struct requeue_record requeue;
        struct skip_record skip;
        struct preemption_record preemption;
        struct eviction_record eviction;
        struct missed_wakeup_record missed_wakeup;
        struct row_record row;
        struct total_record total;
    };
};

struct recorder {
    void (*emit)(void *context, const struct record *record);
    void *context;
    bool wants_skips;
};

static inline void recorder_emit(const struct recorder *recorder, const struct record *record)
{
    recorder->emit(recorder->context, record);
}

#endif
