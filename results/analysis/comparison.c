#include "results/analysis/comparison.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/base/hash.h"
#include "results/analysis/fairness.h"
#include "results/analysis/shortfall.h"

struct values {
    VECTOR_OF(double);
};

static uint64_t kind_of_run(const struct stored_run *run)
{
    uint64_t key[] = {hash_string(run->variant), hash_string(run->requeue),
                      hash_string(run->version), run->inputs_hash, run->settings_hash};

    return hash_bytes(key, sizeof key);
}

/* An experiment's variant is one also if its shards saw its files under different paths. */
static bool belongs_to(const struct variant *variant, const struct stored_run *run)
{
    const struct stored_run *first = variant->runs.items[0];

    return strcmp(first->variant, run->variant) == 0 &&
           (first->invocation_id == run->invocation_id || kind_of_run(first) == kind_of_run(run)) &&
           !map_get(&variant->runs_by_seed, run->seed);
}

static void add_run(struct comparison *comparison, const struct stored_run *run)
{
    size_t index = 0;

    while (index < comparison->variants.count &&
           !belongs_to(&comparison->variants.items[index], run))
        index++;
    if (index == comparison->variants.count)
        vector_push(&comparison->variants, (struct variant){.name = run->variant});

    struct variant *variant = &comparison->variants.items[index];

    vector_push(&variant->runs, run);
    map_put(&variant->runs_by_seed, run->seed, (void *)run);
}

static void tell_names_apart(struct comparison *comparison)
{
    FOR_EACH (variant, comparison->variants) {
        const struct stored_run *first = variant->runs.items[0];
        struct text name = {0};
        size_t namesakes = 0;

        FOR_EACH (other, comparison->variants)
            namesakes += strcmp(other->runs.items[0]->variant, first->variant) == 0;
        if (namesakes == 1)
            continue;
        text_printf(&name, "%s (run %" PRId64 ")", first->variant, first->id);
        variant->name = arena_copy_string(&comparison->arena, name.items, name.count);
        text_free(&name);
    }
}

static struct variant *find_variant(const struct comparison *comparison, const char *name)
{
    char *end;
    int64_t run_id = strtoll(name, &end, 10);

    FOR_EACH (variant, comparison->variants) {
        if (strcmp(variant->name, name) == 0 || strcmp(variant->runs.items[0]->variant, name) == 0)
            return variant;
    }
    FOR_EACH (variant, comparison->variants) {
        FOR_EACH (run, variant->runs) {
            if (!*end && (*run)->id == run_id)
                return variant;
        }
    }
    return NULL;
}

static struct variant *default_baseline(struct comparison *comparison, struct database *database)
{
    struct variant *baseline = NULL;

    FOR_EACH_ROW (row, database,
                  "SELECT baseline FROM invocations WHERE invocation_id = ? AND baseline NOT NULL",
                  CELLS(INTEGER_CELL(comparison->set->runs.items[0].invocation_id)))
        baseline = find_variant(comparison, row_text(row, "baseline"));
    return baseline ? baseline : comparison->variants.items;
}

static bool refuse_baseline(const struct comparison *comparison, const char *name,
                            struct error *error)
{
    struct text names = {0};

    FOR_EACH (variant, comparison->variants)
        text_printf(&names, "%s%s", names.count ? ", " : "", variant->name);
    error_at(error, (struct origin){"--baseline"},
             "\"%s\" is none of the runs compared; their variants are %s", name, names.items);
    text_free(&names);
    return false;
}

bool comparison_init(struct comparison *comparison, const struct run_set *set,
                     struct database *database, const char *baseline, struct error *error)
{
    *comparison = (struct comparison){.set = set};
    FOR_EACH (run, set->runs)
        add_run(comparison, run);
    tell_names_apart(comparison);

    struct variant *variants = comparison->variants.items;
    struct variant *chosen =
        baseline ? find_variant(comparison, baseline) : default_baseline(comparison, database);

    if (!chosen)
        return refuse_baseline(comparison, baseline, error);

    struct variant first = *chosen;

    memmove(variants + 1, variants, (size_t)(chosen - variants) * sizeof *variants);
    variants[0] = first;
    examine_fairness(comparison, database);
    find_shortfalls(comparison);
    return database_ok(database, error);
}

void comparison_free(struct comparison *comparison)
{
    FOR_EACH (variant, comparison->variants) {
        vector_free(&variant->runs);
        vector_free(&variant->changes);
        vector_free(&variant->new_misses.examples);
        map_free(&variant->runs_by_seed);
    }
    vector_free(&comparison->variants);
    vector_free(&comparison->warnings);
    arena_free(&comparison->arena);
}

/* Frees the values. */
static struct estimate estimate_of(struct values *values)
{
    struct estimate estimate = estimate_mean(values->items, values->count);

    vector_free(values);
    return estimate;
}

struct estimate variant_estimate(const struct variant *variant, const struct measure *measure)
{
    struct values values = {0};

    FOR_EACH (run, variant->runs) {
        if (!isnan(run_value(*run, measure)))
            vector_push(&values, run_value(*run, measure));
    }
    return estimate_of(&values);
}

static enum verdict verdict_on(const struct estimate *change, enum preference preference)
{
    if (isnan(change->mean))
        return VERDICT_NO_VALUE;
    if (change->count < 2)
        return VERDICT_NO_INTERVAL;
    if (change->low == 0 && change->high == 0)
        return VERDICT_IDENTICAL;
    if (estimate_covers(change, 0))
        return VERDICT_NOISE;
    if (preference == PREFER_NEITHER)
        return change->mean < 0 ? VERDICT_LOWER : VERDICT_HIGHER;
    return (change->mean < 0) == (preference == PREFER_LOWER) ? VERDICT_BETTER : VERDICT_WORSE;
}

struct difference variant_difference(const struct variant *variant, const struct variant *baseline,
                                     const struct measure *measure)
{
    struct values before = {0};
    struct values after = {0};
    struct values changes = {0};

    FOR_EACH (run, variant->runs) {
        const struct stored_run *partner = map_get(&baseline->runs_by_seed, (*run)->seed);
        double change = partner ? run_value(*run, measure) - run_value(partner, measure) : NAN;

        if (!isnan(change)) {
            vector_push(&before, run_value(partner, measure));
            vector_push(&after, run_value(*run, measure));
            vector_push(&changes, change);
        }
    }

    struct difference difference = {estimate_of(&changes), estimate_of(&before).mean,
                                    estimate_of(&after).mean};

    if (difference.change.count == 0) {
        difference.baseline = variant_estimate(baseline, measure).mean;
        difference.value = variant_estimate(variant, measure).mean;
        difference.change.mean = difference.value - difference.baseline;
    }
    difference.relative =
        difference.baseline != 0 ? difference.change.mean / fabs(difference.baseline) : NAN;
    difference.verdict = verdict_on(&difference.change, measure->figure.preference);
    return difference;
}

/* Where returning victims count as new pods, more pods are bound and most of them wait little. */
static bool is_skewed(const struct comparison *comparison, const char *figure)
{
    return comparison->victims_skew_means &&
           (strcmp(figure, "pods_bound") == 0 || strcmp(figure, "wait_mean_ns") == 0 ||
            strncmp(figure, "latency_", strlen("latency_")) == 0);
}

struct difference comparison_difference(const struct comparison *comparison,
                                        const struct variant *variant,
                                        const struct measure *measure)
{
    const struct variant *baseline = comparison->variants.items;
    struct difference difference = variant_difference(variant, baseline, measure);
    bool does_less = variant->shortfall.measure && !baseline->shortfall.measure;

    if ((difference.verdict == VERDICT_BETTER && does_less) ||
        is_skewed(comparison, measure->figure.name))
        difference.verdict = verdict_on(&difference.change, PREFER_NEITHER);
    return difference;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_NO_VALUE] = "no value",   [VERDICT_NO_INTERVAL] = "no interval",
        [VERDICT_IDENTICAL] = "identical", [VERDICT_NOISE] = "within the noise",
        [VERDICT_BETTER] = "better",       [VERDICT_WORSE] = "worse",
        [VERDICT_LOWER] = "lower",         [VERDICT_HIGHER] = "higher",
    };

    return names[verdict];
}
