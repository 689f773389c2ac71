#include "results/recording/metrics.h"

#include <string.h>

#include "core/base/hash.h"
#include "core/base/text.h"

enum { MOST_LABELS = 2, MOST_BUCKETS = 20 };

/* Each bucket's bound is twice that of the one before. */
static const struct family {
    const char *name;
    const char *help;
    const char *type;
    const char *labels[MOST_LABELS];
    double first_bound;
    int buckets;
} families[] = {
    [METRIC_PENDING_PODS] = {"scheduler_pending_pods",
                             "Pods in each queue at the end of the run.",
                             "gauge",
                             {"queue"}},
    [METRIC_INCOMING_PODS] = {"scheduler_queue_incoming_pods_total",
                              "Entries into each queue, by the event behind them.",
                              "counter",
                              {"event", "queue"}},
    [METRIC_ATTEMPTS] = {"scheduler_schedule_attempts_total",
                         "Attempts, by how they ended.",
                         "counter",
                         {"profile", "result"}},
    [METRIC_ATTEMPT_DURATION] = {"scheduler_scheduling_attempt_duration_seconds",
                                 "Simulated time of an attempt, binding included.",
                                 "histogram",
                                 {"profile", "result"},
                                 0.001,
                                 15},
    [METRIC_ALGORITHM_DURATION] = {"scheduler_scheduling_algorithm_duration_seconds",
                                   "Simulated time in filters, scores and dry runs.",
                                   "histogram",
                                   {0},
                                   0.001,
                                   15},
    [METRIC_PERMIT_DURATION] = {"scheduler_permit_wait_duration_seconds",
                                "Simulated time that a pod was held at Permit.",
                                "histogram",
                                {"result"},
                                0.001,
                                15},
    [METRIC_POD_DURATION] = {"scheduler_pod_scheduling_sli_duration_seconds",
                             "Simulated time from a pod's first queueing to its binding.",
                             "histogram",
                             {"attempts"},
                             0.01,
                             20},
    [METRIC_POD_ATTEMPTS] = {"scheduler_pod_scheduling_attempts",
                             "Attempts that each bound pod took.",
                             "histogram",
                             {0},
                             1,
                             5},
    [METRIC_PREEMPTION_ATTEMPTS] = {"scheduler_preemption_attempts_total",
                                    "Attempts that looked for victims.", "counter"},
    [METRIC_PREEMPTION_VICTIMS] =
        {"scheduler_preemption_victims", "Victims of each preemption.", "histogram", {0}, 1, 7},
};

const char *metric_help(const char *family)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (strcmp(families[i].name, family) == 0)
            return families[i].help;
    }
    return "Recorded by another version of schedsim.";
}

struct series {
    const struct family *family;
    const char *labels[MOST_LABELS];
    double sum;
    int64_t count;
    int64_t buckets[MOST_BUCKETS + 1]; /* not cumulative */
};

void metrics_add(struct metrics *metrics, enum metric metric, const char *first_label,
                 const char *second_label, double value)
{
    const struct family *family = &families[metric];
    uint64_t key = hash_word(hash_word((uintptr_t)first_label) + (uintptr_t)second_label) + metric;
    struct series *series = map_get(&metrics->by_labels, key);
    double bound = family->first_bound;
    int bucket = 0;

    if (!series) {
        series = NEW(struct series);
        *series = (struct series){family, {first_label, second_label}};
        map_put(&metrics->by_labels, key, series);
        vector_push(&metrics->series, series);
    }
    for (; bucket < family->buckets && value > bound; bucket++)
        bound *= 2;
    series->buckets[bucket]++;
    series->sum += value;
    series->count++;
}

static void write_labels(const struct series *series, struct text *json)
{
    text_append(json, "{");
    for (int i = 0; i < MOST_LABELS && series->labels[i]; i++) {
        text_printf(json, "%s\"%s\":", i ? "," : "", series->family->labels[i]);
        text_append_json(json, series->labels[i]);
    }
    text_append(json, "}");
}

static void add_row(struct staged_table *table, const struct family *family, const char *labels,
                    const char *part, struct cell bound, double value)
{
    staging_add(table,
                CELLS(COLUMN("family", TEXT_CELL(family->name)),
                      COLUMN("type", TEXT_CELL(family->type)), COLUMN("labels", TEXT_CELL(labels)),
                      COLUMN("part", optional_text_cell(part)), COLUMN("le", bound),
                      COLUMN("value", REAL_CELL(value))));
}

static void add_rows(struct staged_table *table, const struct series *series, const char *labels)
{
    const struct family *family = series->family;
    double bound = family->first_bound;
    int64_t count = 0;

    for (int bucket = 0; bucket < family->buckets; bucket++) {
        count += series->buckets[bucket];
        add_row(table, family, labels, "bucket", REAL_CELL(bound), (double)count);
        bound *= 2;
    }
    add_row(table, family, labels, family->buckets ? "sum" : NULL, NULL_CELL, series->sum);
    if (family->buckets)
        add_row(table, family, labels, "count", NULL_CELL, (double)series->count);
}

void metrics_finish(struct metrics *metrics, struct sink *sink)
{
    struct staged_table *table = staging_table(sink->staging, "metrics");
    struct text labels = {0};

    FOR_EACH (series, metrics->series) {
        text_clear(&labels);
        write_labels(*series, &labels);
        add_rows(table, *series, labels.items);
    }
    text_free(&labels);
    vector_free(&metrics->series);
    map_free_with(&metrics->by_labels, free);
}
