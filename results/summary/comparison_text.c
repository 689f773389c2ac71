#include "results/summary/comparison_text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "results/summary/summary.h"
#include "results/text/table.h"

enum { MOST_VARIANTS_SIDE_BY_SIDE = 6, MOST_CHANGES_SHOWN = 5, VERDICT_COLUMN = 6 };

static size_t most_seeds(const struct comparison *comparison)
{
    size_t seeds = 0;

    FOR_EACH (variant, comparison->variants)
        seeds = MAX(seeds, variant->runs.count);
    return seeds;
}

static void write_heading(const struct comparison *comparison, struct text *out)
{
    const struct variant *baseline = &comparison->variants.items[0];
    const struct stored_run *first = baseline->runs.items[0];

    text_append_printable(out, first->scenario);
    if (most_seeds(comparison) > 1)
        text_printf(out, ", means of %zu seeds", most_seeds(comparison));
    else
        text_printf(out, ", seed %" PRIu64, first->seed);
    run_write_window(first, out);
    text_append(out, "; the baseline is ");
    text_append_printable(out, baseline->name);
    text_append(out, "\n");
    FOR_EACH (warning, comparison->warnings) {
        text_append(out, "warning: ");
        text_append_printable(out, *warning);
        text_append(out, "\n");
    }
}

/* As a percentage; for a baseline of 0, as an amount; nothing if there is none. */
static void write_change(const struct difference *difference, enum unit unit, struct text *out)
{
    if (difference->change.mean == 0 || isnan(difference->change.mean))
        return;
    text_append(out, "(");
    if (isnan(difference->relative))
        format_change(out, unit, difference->change.mean);
    else
        format_change(out, UNIT_FRACTION, difference->relative);
    text_append(out, ")");
}

static void write_side_by_side(const struct comparison *comparison,
                               const struct measure_list *measures, bool with_changes,
                               struct text *out)
{
    const struct variant *baseline = comparison->variants.items;
    struct table table = {.left_aligned = 1};

    table_add(&table, "");
    FOR_EACH (variant, comparison->variants) {
        table_add(&table, variant->name);
        if (with_changes && variant != baseline)
            table_add(&table, "");
    }
    FOR_EACH (measure, *measures) {
        enum unit unit = (*measure)->figure.unit;

        table_end_row(&table);
        table_add(&table, (*measure)->figure.label);
        FOR_EACH (variant, comparison->variants) {
            format_value(table_cell(&table), unit, variant_estimate(variant, *measure).mean);
            if (with_changes && variant != baseline) {
                struct difference difference = comparison_difference(comparison, variant, *measure);

                write_change(&difference, unit, table_cell(&table));
            }
        }
    }
    text_append(out, "\n");
    table_finish(&table, out);
}

static void write_bound(struct text *out, enum unit unit, double value, double like_ns)
{
    text_append(out, value > 0 ? "+" : "");
    format_value_like(out, unit, value, like_ns);
}

static void add_difference_row(struct table *table, const struct figure *figure,
                               const struct difference *difference)
{
    table_end_row(table);
    text_printf(table_cell(table), "  %s", figure->label);
    format_value(table_cell(table), figure->unit, difference->baseline);
    format_value(table_cell(table), figure->unit, difference->value);
    format_change(table_cell(table), figure->unit, difference->change.mean);
    format_change(table_cell(table), UNIT_FRACTION, difference->relative);

    struct text *interval = table_cell(table);
    double like_ns = fmax(fabs(difference->change.low), fabs(difference->change.high));

    write_bound(interval, figure->unit, difference->change.low, like_ns);
    if (!isnan(difference->change.high)) {
        text_append(interval, " to ");
        write_bound(interval, figure->unit, difference->change.high, like_ns);
    }
    table_add(table, verdict_name(difference->verdict));
}

static void write_differences(const struct comparison *comparison, const struct variant *variant,
                              const struct measure_list *measures, struct text *out)
{
    static const char *const headings[] = {"",           "baseline", "variant",
                                           "difference", "",         "95% interval"};
    struct table table = {.left_aligned = 1 | 1 << VERDICT_COLUMN};
    size_t equal = 0;

    FOR_EACH (measure, *measures) {
        struct difference difference = comparison_difference(comparison, variant, *measure);

        if ((difference.change.mean == 0 && difference.verdict != VERDICT_NOISE) ||
            (isnan(difference.baseline) && isnan(difference.value))) {
            equal++;
            continue;
        }
        while (table.cells.count < COUNT_OF(headings))
            table_add(&table, headings[table.cells.count]);
        add_difference_row(&table, &(*measure)->figure, &difference);
    }
    table_finish(&table, out);
    if (equal == measures->count)
        text_append(out, "  No difference: every figure is identical, and so within the noise.\n");
    else if (equal)
        text_append(out, "  The other figures are identical.\n");
}

static void write_new_misses(const struct new_misses *misses, struct text *out)
{
    struct table table = {.left_aligned = UINT64_MAX};

    if (!misses->known)
        return;
    text_printf(out, "  Pods with newly missed wake-ups: %" PRId64 "\n", misses->pods);
    FOR_EACH (miss, misses->examples) {
        text_printf(table_cell(&table), "    %s", miss->pod);
        table_add(&table, miss->event);
        table_add(&table, miss->plugin);
        text_printf(table_cell(&table), "seed %" PRId64, miss->seed);
        table_end_row(&table);
    }
    table_finish(&table, out);
    if ((size_t)misses->pods > misses->examples.count)
        text_printf(out, "    And %zu more: see the table `missed_wakeups` in the database.\n",
                    (size_t)misses->pods - misses->examples.count);
}

static void write_variant_heading(const struct comparison *comparison,
                                  const struct variant *variant, struct text *out)
{
    size_t changes = variant->changes.count;

    text_append(out, "\n");
    text_append_printable(out, variant->name);
    text_append(out, " against ");
    text_append_printable(out, comparison->variants.items[0].name);
    text_append(out, changes ? " changes " : " changes no setting");
    for (size_t i = 0; i < MIN(changes, MOST_CHANGES_SHOWN); i++) {
        text_append(out, i ? ", " : "");
        text_append_printable(out, variant->changes.items[i]);
    }
    if (changes > MOST_CHANGES_SHOWN)
        text_printf(out, " and %zu more", changes - MOST_CHANGES_SHOWN);
    text_append(out, "\n");
}

void comparison_write_text(const struct comparison *comparison, struct database *database,
                           const struct measure_list *measures, struct text *out)
{
    bool one_seed = most_seeds(comparison) == 1;
    bool fits = comparison->variants.count <= MOST_VARIANTS_SIDE_BY_SIDE;

    write_heading(comparison, out);
    summary_write_findings(comparison, database, out);
    if (fits)
        write_side_by_side(comparison, measures, one_seed, out);
    for (size_t i = 1; i < comparison->variants.count; i++) {
        const struct variant *variant = &comparison->variants.items[i];

        if (!fits || !one_seed || variant->new_misses.known ||
            strcmp(variant->name, variant->runs.items[0]->requeue) != 0)
            write_variant_heading(comparison, variant, out);
        if (!fits || !one_seed)
            write_differences(comparison, variant, measures, out);
        write_new_misses(&variant->new_misses, out);
    }
    if (comparison->variants.count == 1)
        text_append(out, "\nThere is one variant, and nothing to compare it with.\n");
    else if (one_seed)
        text_append(out, "\nOne seed allows no interval, so a difference may be noise. "
                         "`schedsim experiment` plays many.\n");
    summary_write_notes(comparison->set, database, out);
}
