/* Kueue's queues: who waited and lost what, and each queue's use against its quota over time. */
#include <math.h>

#include "results/report/sections.h"

enum { POINTS = 120, MOST_CHARTED_QUEUES = 6, MOST_QUEUE_ROWS = 40 };

struct chart {
    const char *queue;
    const char *resource;
    double step_ns;
    /* Integrals over time, and the time that they cover. */
    double used[MOST_CHARTED_VARIANTS][POINTS];
    double quota[MOST_CHARTED_VARIANTS][POINTS];
    double covered_ns[MOST_CHARTED_VARIANTS][POINTS];
};

static void add_sample(struct chart *chart, size_t variant, sqlite3_stmt *row)
{
    double start = row_real(row, "start_ns") / chart->step_ns;
    double end = row_real(row, "end_ns") / chart->step_ns;

    for (int point = (int)fmin(fmax(start, 0), POINTS); point < POINTS && point < end; point++) {
        double overlap_ns = (fmin(end, point + 1) - fmax(start, point)) * chart->step_ns;

        chart->used[variant][point] += row_real(row, "used") * overlap_ns;
        chart->quota[variant][point] += row_real(row, "quota") * overlap_ns;
        chart->covered_ns[variant][point] += overlap_ns;
    }
}

static void add_chart(const struct subject *subject, const struct chart *chart, size_t number)
{
    struct document *document = subject->document;
    struct sheet *sheet = document_new_sheet(
        document,
        (struct sheet){document_printf(document, "queue_use_%zu", number),
                       document_printf(document, "%s: %s", chart->queue, chart->resource),
                       "In use, against the baseline's nominal quota. What is above is borrowed.",
                       FORM_LINES});

    sheet_add_column(sheet, "time_ns", "Time", COLUMN_PLAIN);
    for (size_t variant = 0; variant < subject->charted; variant++) {
        const char *name = subject->variants > 1 ? subject_variant_name(subject, variant) : "used";

        sheet_add_column(sheet, name, name, COLUMN_PLAIN);
    }
    sheet_add_column(sheet, "nominal_quota", "quota", COLUMN_PLAIN);
    for (int point = 0; point < POINTS; point++) {
        sheet_add_number(sheet, UNIT_NANOSECONDS, round(point * chart->step_ns));
        for (size_t variant = 0; variant < subject->charted; variant++)
            sheet_add_number(sheet, UNIT_NUMBER,
                             chart->used[variant][point] / chart->covered_ns[variant][point]);
        sheet_add_number(sheet, UNIT_NUMBER, chart->quota[0][point] / chart->covered_ns[0][point]);
    }
    document_place_sheet(document, sheet);
}

static void add_charts(const struct subject *subject)
{
    struct document *document = subject->document;
    size_t count = 0;

    FOR_EACH_RESULT (busiest, subject, "busiest_queues", ALL_VARIANTS, NULL_CELL) {
        if (++count > MOST_CHARTED_QUEUES)
            continue;

        struct chart *chart = NEW(struct chart);

        chart->queue = document_keep(document, row_text(busiest, "queue"), MOST_CELL_BYTES);
        chart->resource = document_keep(document, row_text(busiest, "label"), MOST_CELL_BYTES);
        chart->step_ns = row_real(busiest, "end_ns") / POINTS;
        for (size_t variant = 0; variant < subject->charted; variant++) {
            FOR_EACH_RESULT (row, subject, "queue_use", variant,
                             TEXT_CELL(row_text(busiest, "key")))
                add_sample(chart, variant, row);
        }
        add_chart(subject, chart, count);
        free(chart);
    }
    if (count > MOST_CHARTED_QUEUES)
        document_add_paragraph(
            document,
            document_printf(document,
                            "The %d queues with the longest lines are drawn; the other %zu "
                            "are in the table `queue_samples`.",
                            MOST_CHARTED_QUEUES, count - MOST_CHARTED_QUEUES));
}

void add_quota_section(const struct subject *subject)
{
    if (subject_extreme(subject, "queue_admissions", true) == ALL_VARIANTS)
        return;
    document_begin_section(subject->document, "kueue", "Kueue's queues");
    document_add_paragraph(
        subject->document,
        "A job waits for quota before the scheduler sees its pods. Use is of the "
        "resource that a queue uses most of, against its nominal quota.");
    subject_add_sheet(subject,
                      &(struct query_sheet){{"cluster_queues", "By ClusterQueue",
                                             "Waits are those of the admitted jobs.",
                                             .rest = IN_TABLE("admissions")},
                                            .most_rows = MOST_QUEUE_ROWS,
                                            .hides_empty_columns = true,
                                            .barred = BARRED("wait_mean_ns", "lost_gpu_hours")});
    subject_add_sheet(
        subject, &(struct query_sheet){{"queue_fairness", "Fairness",
                                        "Jain's index of the queues' use: 1 if all use the same "
                                        "share of their quota.",
                                        FORM_BARS},
                                       .most_rows = 1});
    add_charts(subject);
}
