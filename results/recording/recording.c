#include "results/recording/recording.h"

#include "results/recording/lives.h"
#include "results/recording/queueing.h"

enum { STATUS_EVICTED = 201 };

const char *const recording_level_names[] = {"summary", "pods", "attempts", "moves", NULL};

struct recording {
    struct sink sink;
    struct metrics metrics;
    struct samples *samples;
    struct preemptions *preemptions;
    struct lives *lives;
    struct queueing *queueing;
    struct staged_table *evictions; /* NULL at the lowest level */
    int64_t eviction_calls;
    int64_t evictions_refused;
};

struct recording *recording_create(const struct recording_options *options,
                                   const struct catalog *catalog, struct staging *staging)
{
    struct recording *recording = NEW(struct recording);
    struct sink *sink = &recording->sink;

    *sink = (struct sink){*options, catalog, staging};
    recording->samples = samples_create(sink);
    recording->preemptions = preemptions_create(sink, &recording->metrics);
    recording->lives =
        lives_create(sink, recording->samples, &recording->metrics, recording->preemptions);
    recording->queueing = queueing_create(sink, &recording->metrics);
    recording->evictions = sink_table(sink, "evictions", LEVEL_PODS);
    return recording;
}

static void record_change(struct recording *recording, int64_t at_ns,
                          const struct cluster_event *change)
{
    if (change->resource == KIND_POD)
        lives_observe(recording->lives, at_ns, change);
    if (change->resource == KIND_POD || change->resource == KIND_NODE)
        samples_observe(recording->samples, at_ns, change);
}

static void record_eviction(struct recording *recording, int64_t at_ns,
                            const struct eviction_record *eviction)
{
    if (sink_measures(&recording->sink, at_ns)) {
        recording->eviction_calls++;
        recording->evictions_refused += eviction->status != STATUS_EVICTED;
    }
    if (recording->evictions)
        staging_add(recording->evictions,
                    CELLS(COLUMN("at_ns", INTEGER_CELL(at_ns)),
                          COLUMN("uid", eviction->uid ? INTEGER_CELL(eviction->uid) : NULL_CELL),
                          COLUMN("node", optional_name_cell(&recording->sink, eviction->node)),
                          COLUMN("status", INTEGER_CELL(eviction->status))));
}

static void record_row(struct recording *recording, const struct row_record *row)
{
    struct staged_table *table =
        sink_table(&recording->sink, row->table, row->is_per_pod ? LEVEL_PODS : LEVEL_SUMMARY);

    if (table)
        staging_add(table, (struct cells){row->cells, row->count});
}

static void emit(void *context, const struct record *record)
{
    struct recording *recording = context;
    int64_t at_ns = record->at_ns;

    switch (record->type) {
    case RECORD_CHANGE:
        record_change(recording, at_ns, &record->change);
        break;
    case RECORD_MOVE:
        lives_move(recording->lives, at_ns, &record->move);
        queueing_move(recording->queueing, at_ns, &record->move);
        break;
    case RECORD_ATTEMPT:
        queueing_attempt(recording->queueing, at_ns, &record->attempt,
                         lives_count_attempt(recording->lives, at_ns, &record->attempt));
        break;
    case RECORD_REQUEUE:
        queueing_requeue(recording->queueing, &record->requeue);
        break;
    case RECORD_SKIP:
        queueing_skip(recording->queueing, at_ns, &record->skip);
        break;
    case RECORD_PREEMPTION:
        lives_preempt(recording->lives, at_ns, &record->preemption);
        break;
    case RECORD_EVICTION:
        record_eviction(recording, at_ns, &record->eviction);
        break;
    case RECORD_MISSED_WAKEUP:
        queueing_miss(recording->queueing, at_ns, &record->missed_wakeup);
        break;
    case RECORD_ROW:
        record_row(recording, &record->row);
        break;
    case RECORD_TOTAL:
        sink_total(&recording->sink, record->total.name, record->total.value);
        break;
    }
}

struct recorder recording_recorder(struct recording *recording)
{
    return (struct recorder){
        .emit = emit,
        .context = recording,
        .wants_skips = recording->sink.options.level >= LEVEL_MOVES,
    };
}

void recording_finish(struct recording *recording, int64_t end_ns)
{
    struct sink *sink = &recording->sink;

    for (enum place place = 0; place < PLACE_COUNT; place++) {
        if (queue_label(place))
            metrics_add(&recording->metrics, METRIC_PENDING_PODS, queue_label(place), NULL,
                        samples_waiting(recording->samples, place));
    }
    lives_finish(recording->lives, end_ns);
    queueing_finish(recording->queueing);
    preemptions_finish(recording->preemptions);
    samples_finish(recording->samples, end_ns);
    metrics_finish(&recording->metrics, sink);
    sink_total(sink, "eviction_calls", (double)recording->eviction_calls);
    sink_total(sink, "evictions_refused", (double)recording->evictions_refused);
    sink_finish(sink);
    free(recording);
}
