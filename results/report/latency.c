/* Distributions of latency, from the histograms that every recording level keeps. */
#include <inttypes.h>
#include <math.h>

#include "results/report/sections.h"

enum { POINTS = 100, MOST_CHARTED_PRIORITIES = 4 };

/* The latencies at which the curves are read, evenly spaced in their logarithm. */
struct grid {
    double latency_ns[POINTS];
};

static bool lay_grid(const struct subject *subject, struct grid *grid)
{
    double low = NAN;
    double high = NAN;

    FOR_EACH_RESULT (row, subject, "latency_range", ALL_VARIANTS, NULL_CELL) {
        low = row_real(row, "low_ns") / 2;
        high = row_real(row, "high_ns");
    }
    for (int i = 0; i < POINTS; i++)
        grid->latency_ns[i] = ceil(low * pow(high / low, (double)i / (POINTS - 1)));
    return !isnan(low);
}

/* Of all pods to schedule, so the shares stay below 1 if some were never bound. */
static void read_shares_bound(const struct subject *subject, const struct grid *grid,
                              size_t variant, struct cell priority, double *shares)
{
    double pods = 0;
    double share = 0;
    int point = 0;

    FOR_EACH_RESULT (row, subject, "latency_shares", variant, priority) {
        while (point < POINTS && grid->latency_ns[point] < row_real(row, "high_ns"))
            shares[point++] = share;
        pods += row_real(row, "pods");
        share = pods / row_real(row, "all_pods");
    }
    while (point < POINTS)
        shares[point++] = share;
}

/* A logarithmic `model` shows the tail: of the bound pods, the share that took longer. */
static void add_curves(const struct subject *subject, const struct grid *grid, struct sheet model,
                       struct cell priority)
{
    struct sheet *sheet = document_new_sheet(subject->document, model);
    double shares[MOST_CHARTED_VARIANTS][POINTS];

    sheet->form = FORM_LINES;
    sheet->logarithmic_x = true;
    sheet_add_column(sheet, "latency_ns", "Latency", COLUMN_PLAIN);
    for (size_t variant = 0; variant < subject->charted; variant++) {
        const char *name = subject_variant_name(subject, variant);

        sheet_add_column(sheet, name, name, COLUMN_PLAIN);
        read_shares_bound(subject, grid, variant, priority, shares[variant]);
    }
    for (int point = 0; point < POINTS; point++) {
        sheet_add_number(sheet, UNIT_NANOSECONDS, grid->latency_ns[point]);
        for (size_t variant = 0; variant < subject->charted; variant++)
            sheet_add_number(sheet, UNIT_FRACTION,
                             model.logarithmic_y
                                 ? 1 - shares[variant][point] / shares[variant][POINTS - 1]
                                 : shares[variant][point]);
    }
    document_place_sheet(subject->document, sheet);
}

static int compare_descending(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)b, *(const int64_t *)a);
}

/* For the priorities with the most pods, unless there is but one. */
static void add_priority_curves(const struct subject *subject, const struct grid *grid)
{
    struct document *document = subject->document;
    int64_t priorities[MOST_CHARTED_PRIORITIES];
    size_t count = 0;

    FOR_EACH_RESULT (row, subject, "priority_sizes", ALL_VARIANTS, NULL_CELL) {
        if (count < COUNT_OF(priorities))
            priorities[count++] = row_integer(row, "priority");
    }
    qsort(priorities, count, sizeof *priorities, compare_descending);
    for (size_t i = 0; count > 1 && i < count; i++)
        add_curves(subject, grid,
                   (struct sheet){
                       document_printf(document, "bound_within_priority_%" PRId64, priorities[i]),
                       document_printf(document, "Priority %" PRId64 ": pods bound", priorities[i]),
                       "By time since creation."},
                   INTEGER_CELL(priorities[i]));
}

void add_latency_section(const struct subject *subject)
{
    struct grid grid;

    document_begin_section(subject->document, "latency", "Latency");
    document_add_paragraph(subject->document,
                           "Latency runs from a pod's creation to its binding. A curve of pods "
                           "bound stays below 100% if some never were.");
    if (lay_grid(subject, &grid)) {
        add_curves(subject, &grid,
                   (struct sheet){"bound_within", "Pods bound",
                                  "By time since creation. Higher is better."},
                   NULL_CELL);
        add_curves(subject, &grid,
                   (struct sheet){"slower_than", "The tail: bound pods that took longer",
                                  "Lower is better.", .logarithmic_y = true},
                   NULL_CELL);
        add_priority_curves(subject, &grid);
    } else {
        document_add_paragraph(subject->document, "No pod waited and was then bound.");
    }
    subject_add_sheet(subject,
                      &(struct query_sheet){
                          {"latency_by_priority", "Latency by priority",
                           subject->seeds > 1 ? "Each figure is the mean of the seeds' own." : NULL,
                           .rest = IN_TABLE("priorities")},
                          .most_rows = MOST_ROWS,
                          .barred = BARRED("mean_ns", "p99_ns")});
}
