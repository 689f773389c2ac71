#include "results/recording/queueing.h"

#include <string.h>

#include "core/base/hash.h"

static const char *const result_names[] = {"scheduled", "unschedulable", "error"};

struct cause_counts {
    struct requeue_record requeues;
    int64_t useful;
    int64_t wasted;
};

struct queueing {
    struct sink *sink;
    struct metrics *metrics;
    /* Each table is NULL below its level. */
    struct staged_table *attempts;
    struct staged_table *steps;
    struct staged_table *misses;
    struct dictionary outcomes;
    struct dictionary step_causes;
    int64_t step_count;
    VECTOR(struct cause_counts *) causes;
    struct map counts_by_cause;

    /* Of the window. */
    int64_t results[COUNT_OF(result_names)];
    int64_t wasted_retries;
    int64_t missed;
    int64_t never_woken;
    int64_t woken_by_flush;
    double missed_delay_ns;
};

struct queueing *queueing_create(struct sink *sink, struct metrics *metrics)
{
    struct queueing *queueing = NEW(struct queueing);

    queueing->sink = sink;
    queueing->metrics = metrics;
    queueing->misses = sink_table(sink, "missed_wakeups", LEVEL_PODS);
    queueing->attempts = sink_table(sink, "attempt_rows", LEVEL_ATTEMPTS);
    queueing->outcomes.table = sink_table(sink, "outcome_rows", LEVEL_ATTEMPTS);
    queueing->steps = sink_table(sink, "step_rows", LEVEL_MOVES);
    queueing->step_causes.table = sink_table(sink, "cause_rows", LEVEL_MOVES);
    return queueing;
}

const char *queue_label(enum place place)
{
    if (place == PLACE_ACTIVE || place == PLACE_BACKOFF || place == PLACE_GATED)
        return place_name(place);
    return place == PLACE_POOL || place == PLACE_VICTIMS ? "unschedulable" : NULL;
}

static struct cause_counts *counts_of(struct queueing *queueing, struct cause cause)
{
    uint64_t key = (uint64_t)cause.event << 32 | cause.plugin;
    struct cause_counts *counts = map_get(&queueing->counts_by_cause, key);

    if (!counts) {
        counts = NEW(struct cause_counts);
        counts->requeues.cause = cause;
        map_put(&queueing->counts_by_cause, key, counts);
        vector_push(&queueing->causes, counts);
    }
    return counts;
}

static int64_t outcome_id(struct queueing *queueing, const struct attempt_record *attempt)
{
    const struct sink *sink = queueing->sink;
    uint64_t key[] = {attempt->result, attempt->rejectors,
                      attempt->message ? attempt->message_hash : 0, attempt->woken_by.event,
                      attempt->woken_by.plugin};
    int64_t id;

    if (dictionary_number(&queueing->outcomes, key, sizeof key, &id))
        staging_add(
            queueing->outcomes.table,
            CELLS(COLUMN("outcome_id", INTEGER_CELL(id)),
                  COLUMN("result", TEXT_CELL(result_names[attempt->result])),
                  COLUMN("rejectors", optional_name_cell(sink, attempt->rejectors)),
                  COLUMN("message", optional_text_cell(attempt->message)),
                  COLUMN("woken_by_event", optional_name_cell(sink, attempt->woken_by.event)),
                  COLUMN("woken_by_plugin", optional_name_cell(sink, attempt->woken_by.plugin))));
    return id;
}

static void add_attempt_metrics(struct queueing *queueing, int64_t duration_ns,
                                const struct attempt_record *attempt)
{
    struct metrics *metrics = queueing->metrics;
    const char *profile = symbol_text(queueing->sink->catalog, attempt->pod->shape->scheduler_name);
    const char *result = result_names[attempt->result];

    metrics_add(metrics, METRIC_ATTEMPTS, profile, result, 1);
    metrics_add(metrics, METRIC_ATTEMPT_DURATION, profile, result, seconds_of(duration_ns));
    metrics_add(metrics, METRIC_ALGORITHM_DURATION, NULL, NULL, seconds_of(attempt->algorithm_ns));
    if (attempt->tried_preemption)
        metrics_add(metrics, METRIC_PREEMPTION_ATTEMPTS, NULL, NULL, 1);
}

/* A pod that went from one attempt to the next without entering the pool was woken by nothing. */
static void count_retry(struct queueing *queueing, const struct attempt_record *attempt)
{
    struct cause_counts *counts = counts_of(queueing, attempt->woken_by);
    bool wasted = attempt->result == RESULT_UNSCHEDULABLE && attempt->node == SYMBOL_EMPTY;

    queueing->wasted_retries += wasted;
    counts->wasted += wasted;
    counts->useful += !wasted;
}

void queueing_attempt(struct queueing *queueing, int64_t at_ns,
                      const struct attempt_record *attempt, int64_t number)
{
    add_attempt_metrics(queueing, at_ns - attempt->start_ns, attempt);
    if (sink_measures(queueing->sink, attempt->start_ns)) {
        queueing->results[attempt->result]++;
        if (number > 1 && attempt->result != RESULT_ERROR)
            count_retry(queueing, attempt);
    }
    if (!queueing->attempts)
        return;

    int64_t outcome = outcome_id(queueing, attempt);

    staging_add_sorted(queueing->attempts, (int64_t)attempt->pod->meta.uid,
                       CELLS(COLUMN("uid", INTEGER_CELL(attempt->pod->meta.uid)),
                             COLUMN("number", INTEGER_CELL(number)),
                             COLUMN("start_ns", INTEGER_CELL(attempt->start_ns)),
                             COLUMN("duration_ns", INTEGER_CELL(at_ns - attempt->start_ns)),
                             COLUMN("algorithm_ns", INTEGER_CELL(attempt->algorithm_ns)),
                             COLUMN("outcome_id", INTEGER_CELL(outcome)),
                             COLUMN("node", optional_name_cell(queueing->sink, attempt->node)),
                             COLUMN("nodes_filtered", INTEGER_CELL(attempt->nodes_filtered)),
                             COLUMN("nodes_scored", INTEGER_CELL(attempt->nodes_scored)),
                             COLUMN("nodes_dry_run", INTEGER_CELL(attempt->nodes_dry_run))));
}

static void add_requeues(struct requeue_record *sum, const struct requeue_record *more)
{
    sum->moved += more->moved;
    sum->skipped += more->skipped;
    sum->hint_calls += more->hint_calls;
    sum->hints_queued += more->hints_queued;
}

void queueing_requeue(struct queueing *queueing, const struct requeue_record *requeue)
{
    add_requeues(&counts_of(queueing, requeue->cause)->requeues, requeue);
}

/* A move has a `place`, and a skip a `dropped_by`. */
static void add_step(struct queueing *queueing, int64_t at_ns, const struct pod *pod,
                     struct cause cause, const char *place, const char *dropped_by)
{
    if (!queueing->steps)
        return;

    uint64_t key[] = {cause.event, cause.plugin, hash_string(place), hash_string(dropped_by)};
    int64_t id;

    if (dictionary_number(&queueing->step_causes, key, sizeof key, &id))
        staging_add(queueing->step_causes.table,
                    CELLS(COLUMN("cause_id", INTEGER_CELL(id)),
                          COLUMN("event", optional_name_cell(queueing->sink, cause.event)),
                          COLUMN("plugin", optional_name_cell(queueing->sink, cause.plugin)),
                          COLUMN("place", optional_text_cell(place)),
                          COLUMN("dropped_by", optional_text_cell(dropped_by))));
    queueing->step_count++;
    staging_add(queueing->steps, CELLS(COLUMN("step", INTEGER_CELL(queueing->step_count)),
                                       COLUMN("at_ns", INTEGER_CELL(at_ns)),
                                       COLUMN("uid", INTEGER_CELL(pod->meta.uid)),
                                       COLUMN("cause_id", INTEGER_CELL(id))));
}

void queueing_move(struct queueing *queueing, int64_t at_ns, const struct move_record *move)
{
    /* Upstream counts a gated pod as it enters the pool. */
    const char *queue = queue_label(move->place == PLACE_GATED ? PLACE_POOL : move->place);

    if (queue && move->cause.event != SYMBOL_EMPTY)
        metrics_add(queueing->metrics, METRIC_INCOMING_PODS,
                    symbol_text(queueing->sink->catalog, move->cause.event), queue,
                    (double)(1 + move->alike));
    add_step(queueing, at_ns, move->pod, move->cause, place_name(move->place), "");
}

void queueing_skip(struct queueing *queueing, int64_t at_ns, const struct skip_record *skip)
{
    add_step(queueing, at_ns, skip->pod, skip->cause, "", skip->dropped_by);
}

void queueing_miss(struct queueing *queueing, int64_t at_ns,
                   const struct missed_wakeup_record *miss)
{
    const struct sink *sink = queueing->sink;

    if (sink_measures(sink, miss->placeable_ns)) {
        queueing->missed++;
        queueing->never_woken += miss->woken_ns == NEVER;
        queueing->woken_by_flush +=
            strcmp(symbol_text(sink->catalog, miss->woken_by), "UnschedulableTimeout") == 0;
        queueing->missed_delay_ns += (double)(MIN(miss->woken_ns, at_ns) - miss->placeable_ns);
    }
    if (queueing->misses)
        staging_add(queueing->misses,
                    CELLS(COLUMN("uid", INTEGER_CELL(miss->pod->meta.uid)),
                          COLUMN("placeable_ns", INTEGER_CELL(miss->placeable_ns)),
                          COLUMN("woken_ns", TIME_CELL(miss->woken_ns)),
                          COLUMN("event", name_cell(sink, miss->cause.event)),
                          COLUMN("plugin", name_cell(sink, miss->cause.plugin)),
                          COLUMN("dropped_by", optional_text_cell(miss->dropped_by)),
                          COLUMN("woken_by", optional_name_cell(sink, miss->woken_by))));
}

static void finish_requeues(struct queueing *queueing)
{
    struct sink *sink = queueing->sink;
    struct staged_table *table = staging_table(sink->staging, "requeues");
    struct requeue_record sum = {0};

    FOR_EACH (counts, queueing->causes) {
        const struct requeue_record *requeues = &(*counts)->requeues;

        add_requeues(&sum, requeues);
        staging_add(table, CELLS(COLUMN("event", requeues->cause.event == SYMBOL_EMPTY
                                                     ? TEXT_CELL("ScheduleAttemptFailure")
                                                     : name_cell(sink, requeues->cause.event)),
                                 COLUMN("plugin", name_cell(sink, requeues->cause.plugin)),
                                 COLUMN("moved", INTEGER_CELL(requeues->moved)),
                                 COLUMN("skipped", INTEGER_CELL(requeues->skipped)),
                                 COLUMN("hint_calls", INTEGER_CELL(requeues->hint_calls)),
                                 COLUMN("hints_queued", INTEGER_CELL(requeues->hints_queued)),
                                 COLUMN("useful", INTEGER_CELL((*counts)->useful)),
                                 COLUMN("wasted", INTEGER_CELL((*counts)->wasted))));
    }
    sink_total(sink, "requeues", (double)sum.moved);
    sink_total(sink, "requeues_avoided", (double)sum.skipped);
    sink_total(sink, "hint_calls", (double)sum.hint_calls);
}

void queueing_finish(struct queueing *queueing)
{
    struct sink *sink = queueing->sink;
    const int64_t *results = queueing->results;
    int64_t failed = results[RESULT_UNSCHEDULABLE] + results[RESULT_ERROR];

    finish_requeues(queueing);
    sink_total(sink, "attempts", (double)(results[RESULT_SCHEDULED] + failed));
    sink_total(sink, "failed_attempts", (double)failed);
    sink_total(sink, "attempt_errors", (double)results[RESULT_ERROR]);
    sink_total(sink, "wasted_retries", (double)queueing->wasted_retries);
    if (sink->options.audit) {
        sink_total(sink, "missed_wakeups", (double)queueing->missed);
        sink_total(sink, "missed_never_woken", (double)queueing->never_woken);
        sink_total(sink, "missed_until_flush", (double)queueing->woken_by_flush);
        sink_total(sink, "missed_delay_ns", queueing->missed_delay_ns);
    }
    map_free(&queueing->outcomes.ids);
    map_free(&queueing->step_causes.ids);
    map_free_with(&queueing->counts_by_cause, free);
    vector_free(&queueing->causes);
    free(queueing);
}
