/* The totals of the variants side by side, and their differences from the baseline. */
#include <math.h>

#include "results/report/sections.h"

enum { MOST_RANKED_VARIANTS = 1000 };

/* A smaller change would read as 0.0%. */
#define LEAST_SHARE_REMARKED 0.0005

static const struct headline {
    const char *figure;
    const char *title;
    const char *caption;
} headlines[] = {
    {"wait_mean_ns", "Mean wait", "For a node. Pods that never got one count too."},
    {"latency_p99_ns", "Latency p99", "One bound pod in a hundred took longer."},
    {"failed_attempts", "Failed attempts", "Scheduling cycles that placed nothing."},
};

static struct difference difference_of(const struct subject *subject, size_t variant,
                                       const struct measure *measure)
{
    return comparison_difference(subject->comparison, &subject->comparison->variants.items[variant],
                                 measure);
}

static enum tone tone_of(enum verdict verdict)
{
    return verdict == VERDICT_BETTER ? TONE_GOOD : verdict == VERDICT_WORSE ? TONE_BAD : TONE_PLAIN;
}

/* The variant's mean, with its change from the baseline's as a remark. */
static void add_mean(const struct subject *subject, struct sheet *sheet, size_t variant,
                     const struct measure *measure)
{
    struct datum *datum = sheet_add_number(sheet, measure->figure.unit,
                                           subject_mean(subject, variant, measure->figure.name));
    struct text remark = {0};
    struct difference difference = difference_of(subject, variant, measure);

    if (fabs(difference.relative) >= LEAST_SHARE_REMARKED)
        format_change(&remark, UNIT_FRACTION, difference.relative);
    if (remark.count)
        datum->remark = document_keep(subject->document, remark.items, MOST_CELL_BYTES);
    datum->tone = tone_of(difference.verdict);
    text_free(&remark);
}

static void add_figure_name(const struct subject *subject, struct sheet *sheet,
                            const struct figure *figure)
{
    sheet_add_text(sheet, document_keep(subject->document, figure->label, MOST_CELL_BYTES))->name =
        document_keep(subject->document, figure->name, MOST_CELL_BYTES);
}

static void add_headline_chart(const struct subject *subject, const struct headline *headline)
{
    const struct measure *measure = run_set_measure(subject->comparison->set, headline->figure);

    if (!measure)
        return;

    struct sheet *sheet =
        document_new_sheet(subject->document, (struct sheet){headline->figure, headline->title,
                                                             headline->caption, FORM_BARS});

    sheet_add_column(sheet, "variant", "Variant", COLUMN_PLAIN);
    sheet_add_column(sheet, headline->figure, measure->figure.label, COLUMN_PLAIN);
    for (size_t variant = 0; variant < subject->charted; variant++) {
        subject_add_variant(subject, sheet, variant);
        sheet_add_number(sheet, measure->figure.unit,
                         subject_mean(subject, variant, headline->figure));
    }
    document_place_sheet(subject->document, sheet);
}

static void add_figures(const struct subject *subject)
{
    struct sheet *sheet = document_new_sheet(
        subject->document,
        (struct sheet){"figures", "Figures",
                       subject->variants > 1 ? "Small print is the change from the baseline: in "
                                               "bold where seeds show it to be better or worse."
                                             : NULL,
                       .figure_per_row = true});

    sheet_add_column(sheet, "figure", "Figure", COLUMN_PLAIN);
    for (size_t variant = 0; variant < subject->detailed; variant++) {
        const char *name = subject_variant_name(subject, variant);

        sheet_add_column(sheet, name, name, variant ? COLUMN_REMARKED : COLUMN_PLAIN);
    }
    FOR_EACH (measure, subject->comparison->set->measures) {
        if (!measure_is_shown(measure, SHOW_IN_COMPARISONS))
            continue;
        add_figure_name(subject, sheet, &measure->figure);
        for (size_t variant = 0; variant < subject->detailed; variant++)
            add_mean(subject, sheet, variant, measure);
    }
    document_place_sheet(subject->document, sheet);
}

/* For a sweep: a row for each variant, to sort by any of a few figures. */
static void add_ranking(const struct subject *subject)
{
    static const char *const figures[] = {"pods_bound",      "wait_mean_ns",   "latency_p99_ns",
                                          "failed_attempts", "missed_wakeups", "victims"};
    struct sheet *sheet =
        document_new_sheet(subject->document, (struct sheet){"variants", "Every variant"});

    sheet_add_column(sheet, "variant", "Variant", COLUMN_PLAIN);
    sheet->rows_left_out = subject->variants - MIN(subject->variants, MOST_RANKED_VARIANTS);
    sheet->rest = "see schedsim compare";
    for (size_t variant = 0; variant < MIN(subject->variants, MOST_RANKED_VARIANTS); variant++) {
        subject_add_variant(subject, sheet, variant);
        for (size_t i = 0; i < COUNT_OF(figures); i++) {
            const struct measure *measure = run_set_measure(subject->comparison->set, figures[i]);

            if (measure && variant == 0)
                sheet_add_column(sheet, figures[i], measure->figure.label, COLUMN_REMARKED);
            if (measure)
                add_mean(subject, sheet, variant, measure);
        }
    }
    document_place_sheet(subject->document, sheet);
}

void add_overview_section(const struct subject *subject)
{
    struct document *document = subject->document;

    document_begin_section(document, "overview", "Overview");
    for (size_t i = 0; subject->variants > 1 && i < COUNT_OF(headlines); i++)
        add_headline_chart(subject, &headlines[i]);
    if (subject->variants > subject->charted) {
        document_add_paragraph(
            document, document_printf(document,
                                      "Of %zu variants, charts show the first %zu and tables of "
                                      "detail the first %zu. Choose others with --runs.",
                                      subject->variants, subject->charted, subject->detailed));
        add_ranking(subject);
    }
    add_figures(subject);
}

static void add_interval_columns(struct sheet *sheet)
{
    sheet_add_column(sheet, "difference", "Difference", COLUMN_CHANGE);
    sheet_add_column(sheet, "low", "95% from", COLUMN_CHANGE);
    sheet_add_column(sheet, "high", "95% to", COLUMN_CHANGE);
}

static void add_interval(struct sheet *sheet, enum unit unit, const struct estimate *change)
{
    sheet_add_number(sheet, unit, change->mean);
    sheet_add_number(sheet, unit, change->low);
    sheet_add_number(sheet, unit, change->high);
}

static void add_interval_chart(const struct subject *subject, const struct headline *headline)
{
    struct document *document = subject->document;
    const struct measure *measure = run_set_measure(subject->comparison->set, headline->figure);

    if (!measure)
        return;

    struct sheet *sheet = document_new_sheet(
        document,
        (struct sheet){document_printf(document, "change_in_%s", headline->figure),
                       document_printf(document, "%s, less the baseline's", headline->title),
                       "Left of zero is better.", FORM_INTERVALS});

    sheet_add_column(sheet, "variant", "Variant", COLUMN_PLAIN);
    add_interval_columns(sheet);
    for (size_t variant = 1; variant < subject->charted; variant++) {
        struct difference difference = difference_of(subject, variant, measure);

        subject_add_variant(subject, sheet, variant);
        add_interval(sheet, measure->figure.unit, &difference.change);
    }
    document_place_sheet(document, sheet);
}

static void add_difference(const struct subject *subject, struct sheet *sheet, size_t variant,
                           const struct measure *measure, enum tone tone)
{
    struct difference difference = difference_of(subject, variant, measure);
    enum unit unit = measure->figure.unit;

    if (difference.verdict == VERDICT_IDENTICAL || difference.verdict == VERDICT_NO_VALUE ||
        tone_of(difference.verdict) != tone)
        return;
    subject_add_variant(subject, sheet, variant);
    add_figure_name(subject, sheet, &measure->figure);
    sheet_add_number(sheet, unit, difference.baseline);
    sheet_add_number(sheet, unit, difference.value);
    sheet_add_number(sheet, UNIT_FRACTION, difference.relative);
    add_interval(sheet, unit, &difference.change);
    sheet_add_text(sheet, verdict_name(difference.verdict))->tone = tone_of(difference.verdict);
}

static void add_differences(const struct subject *subject)
{
    static const enum tone order[] = {TONE_BAD, TONE_GOOD, TONE_PLAIN};
    struct sheet *sheet = document_new_sheet(
        subject->document,
        (struct sheet){
            "differences", "Differences from the baseline",
            "What got worse comes first. Figures that are identical on every seed are left out.",
            .figure_per_row = true});

    sheet_add_column(sheet, "variant", "Variant", COLUMN_PLAIN);
    sheet_add_column(sheet, "figure", "Figure", COLUMN_PLAIN);
    sheet_add_column(sheet, "baseline", "Baseline", COLUMN_PLAIN);
    sheet_add_column(sheet, "value", "Value", COLUMN_PLAIN);
    sheet_add_column(sheet, "relative", "Change", COLUMN_CHANGE);
    add_interval_columns(sheet);
    sheet_add_column(sheet, "verdict", "Verdict", COLUMN_PLAIN);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        FOR_EACH (measure, subject->comparison->set->measures) {
            for (size_t variant = 1; variant < subject->detailed; variant++) {
                if (measure_is_shown(measure, SHOW_IN_COMPARISONS))
                    add_difference(subject, sheet, variant, measure, order[i]);
            }
        }
    }
    if (!document_place_sheet(subject->document, sheet))
        document_add_paragraph(subject->document, "Every figure is identical on every seed.");
}

void add_intervals_section(const struct subject *subject)
{
    if (subject->variants < 2 || subject->seeds < 2)
        return;
    document_begin_section(subject->document, "intervals", "Intervals");
    document_add_paragraph(subject->document,
                           "Each difference is taken seed by seed, on the same workload, and has a "
                           "95% confidence interval. One that covers zero is within the noise.");
    for (size_t i = 0; i < COUNT_OF(headlines); i++)
        add_interval_chart(subject, &headlines[i]);
    add_differences(subject);
}
