#include "results/analysis/fairness.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define HINTS_PATH "scheduler.hints."
/* Variants whose numbers of pods differ by less than this share count as having the same pods. */
#define LIKE_POPULATIONS 0.1

enum { MOST_EXAMPLES = 5 };

static const char *keep(struct comparison *comparison, const char *text)
{
    return arena_copy_string(&comparison->arena, text, strlen(text));
}

PRINTF_LIKE(2) static void warn(struct comparison *comparison, const char *format, ...)
{
    char sentence[ERROR_MESSAGE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    vector_push(&comparison->warnings, keep(comparison, sentence));
}

/*
 * Settings leave out inline objects and events, so changes to those are taken from the overrides.
 */
static void find_changes(struct comparison *comparison, struct database *database,
                         struct variant *variant)
{
    const struct stored_run *base = comparison->variants.items[0].runs.items[0];
    const struct stored_run *run = variant->runs.items[0];

    if (strcmp(base->requeue, run->requeue) != 0)
        vector_push(&variant->changes, "scheduler.requeue");
    FOR_EACH_ROW (row, database,
                  "SELECT DISTINCT path FROM ("
                  "  SELECT run_id, replace(substr(fullkey, 3), '\"', '') AS path, atom"
                  "  FROM runs, json_tree(settings) WHERE run_id IN (?1, ?2) AND atom NOT NULL"
                  "  UNION SELECT run_id, substr(atom, 1, instr(atom, '=') - 1), atom"
                  "  FROM runs, json_each(overrides) WHERE run_id IN (?1, ?2)"
                  "  AND (atom GLOB 'objects*' OR atom GLOB 'events*'))"
                  " WHERE path NOT IN ('name', 'description', 'seed', 'results.level',"
                  "  'scheduler.requeue')"
                  " GROUP BY path, atom HAVING count(*) = 1 ORDER BY path",
                  CELLS(INTEGER_CELL(base->id), INTEGER_CELL(run->id)))
        vector_push(&variant->changes, keep(comparison, row_text(row, "path")));
}

static void check_hints(struct comparison *comparison, const struct variant *variant)
{
    const char *other = NULL;
    bool changes_hints = false;

    FOR_EACH (path, variant->changes) {
        if (strncmp(*path, HINTS_PATH, strlen(HINTS_PATH)) == 0)
            changes_hints = true;
        else if (!other)
            other = *path;
    }
    if (changes_hints && other)
        warn(comparison, "%s and %s differ in more than the hints: also in %s", variant->name,
             comparison->variants.items[0].name, other);
}

static void check_conditions(struct comparison *comparison, const struct variant *variant)
{
    const struct variant *baseline = &comparison->variants.items[0];
    const struct stored_run *base = baseline->runs.items[0];
    const struct stored_run *run = variant->runs.items[0];
    size_t pairs = 0;

    if (run->inputs_hash != base->inputs_hash)
        warn(comparison, "the inputs of %s and %s differ: they did not read the same files",
             variant->name, baseline->name);
    if (strcmp(run->version, base->version) != 0)
        warn(comparison, "%s was played by schedsim %s, and %s by %s", variant->name, run->version,
             baseline->name, base->version);
    if (run->window_from_ns != base->window_from_ns ||
        run->window_until_ns != base->window_until_ns)
        warn(comparison, "%s and %s have different measurement windows", variant->name,
             baseline->name);
    FOR_EACH (each, variant->runs)
        pairs += map_get(&baseline->runs_by_seed, (*each)->seed) != NULL;
    if (pairs == 0)
        warn(comparison, "%s and %s have no seed in common, so their workloads may differ",
             variant->name, baseline->name);
    else if (pairs < MAX(variant->runs.count, baseline->runs.count))
        warn(comparison,
             "%s and %s have only %zu of their seeds in common; the others are left out",
             variant->name, baseline->name, pairs);
}

/* Victims that come back are new pods, and their short waits flatter a wasteful variant's mean. */
static bool has_other_pods_by(const struct comparison *comparison, const struct variant *variant,
                              const char *total)
{
    const struct measure *pods = run_set_measure(comparison->set, "pods");
    const struct measure *victims = run_set_measure(comparison->set, total);

    if (!pods || !victims)
        return false;

    struct difference in_pods = comparison_difference(comparison, variant, pods);
    struct difference in_victims = comparison_difference(comparison, variant, victims);

    return fabs(in_pods.relative) > LIKE_POPULATIONS &&
           fabs(in_pods.change.mean - in_victims.change.mean) < fabs(in_pods.change.mean) / 2;
}

/*
 * Appends, as a JSON list, the runs of `variant` whose misses can be set against those of `other`.
 */
static size_t write_audited_ids(const struct variant *variant, const struct variant *other,
                                struct text *json)
{
    size_t count = 0;

    text_append(json, "[");
    FOR_EACH (run, variant->runs) {
        const struct stored_run *partner = map_get(&other->runs_by_seed, (*run)->seed);

        if (partner && partner->lists_misses && (*run)->lists_misses)
            text_printf(json, "%s%lld", count++ ? "," : "", (long long)(*run)->id);
    }
    text_append(json, "]");
    return count;
}

#define MISSES_OF_RUNS                                                                  \
    " FROM missed_wakeups CROSS JOIN runs USING (run_id) JOIN pods USING (run_id, uid)" \
    " WHERE run_id IN"

static void find_new_misses(struct comparison *comparison, struct database *database,
                            struct variant *variant)
{
    const struct variant *baseline = &comparison->variants.items[0];
    struct new_misses *misses = &variant->new_misses;
    struct text ids = {0};
    struct text baseline_ids = {0};

    misses->known = write_audited_ids(variant, baseline, &ids) > 0;
    write_audited_ids(baseline, variant, &baseline_ids);
    FOR_EACH_ROW (row, database,
                  "SELECT namespace || '/' || name AS pod, event, plugin, seed,"
                  " min(placeable_ns) AS first_ns" MISSES_OF_RUNS
                  " (SELECT value FROM json_each(?1)) AND seed || '/' || pod NOT IN"
                  " (SELECT seed || '/' || namespace || '/' || name" MISSES_OF_RUNS
                  " (SELECT value FROM json_each(?2)))"
                  " GROUP BY seed, pod ORDER BY seed, first_ns, pod",
                  CELLS(TEXT_CELL(ids.items), TEXT_CELL(baseline_ids.items))) {
        if (misses->pods++ < MOST_EXAMPLES)
            vector_push(&misses->examples,
                        (struct new_miss){keep(comparison, row_text(row, "pod")),
                                          keep(comparison, row_text(row, "event")),
                                          keep(comparison, row_text(row, "plugin")),
                                          row_integer(row, "seed")});
    }
    text_free(&ids);
    text_free(&baseline_ids);
}

static void check_completeness(struct comparison *comparison, struct database *database)
{
    struct text ids = {0};

    run_set_write_ids(comparison->set, &ids);
    FOR_EACH_ROW (row, database,
                  "SELECT invocation_id, count(*) AS stored, planned_runs"
                  " FROM invocations JOIN runs USING (invocation_id) GROUP BY invocation_id"
                  " HAVING count(*) < planned_runs"
                  " AND max(run_id IN (SELECT value FROM json_each(?)))",
                  CELLS(TEXT_CELL(ids.items))) {
        comparison->lacks_runs = true;
        warn(comparison, "invocation %s is incomplete: %s of its %s runs are stored",
             row_text(row, "invocation_id"), row_text(row, "stored"),
             row_text(row, "planned_runs"));
    }
    text_free(&ids);
}

void examine_fairness(struct comparison *comparison, struct database *database)
{
    const char *base_policy = comparison->variants.items[0].runs.items[0]->requeue;
    bool policies_differ = false;

    check_completeness(comparison, database);
    for (size_t i = 1; i < comparison->variants.count; i++) {
        struct variant *variant = &comparison->variants.items[i];

        check_conditions(comparison, variant);
        find_changes(comparison, database, variant);
        check_hints(comparison, variant);
        find_new_misses(comparison, database, variant);
        policies_differ |= strcmp(variant->runs.items[0]->requeue, base_policy) != 0;
        comparison->victims_skew_means |= has_other_pods_by(comparison, variant, "victims") ||
                                          has_other_pods_by(comparison, variant, "disturbed_pods");
    }
    if (comparison->victims_skew_means)
        warn(comparison, "victims that come back count as new pods, so the variants' latencies and "
                         "pods bound cover different pods: compare their summed waits");
    if (policies_differ)
        warn(comparison, "requeue policies differ in more than the hints: each brings its own "
                         "backoff, flush and feature gates");
}
