/* How much of the GPUs is allocated at the end, how that came about, and why the rest is idle. */
#include <math.h>

#include "results/report/sections.h"

#define ALLOCATED "gpu_allocated_ratio"

enum { PERCENT = 100 };

static void add_allocated(const struct subject *subject, const struct measure *measure)
{
    struct sheet *sheet = document_new_sheet(
        subject->document,
        (struct sheet){"gpus_allocated", "GPUs allocated at the end",
                       "The mean over the seeds, with its confidence interval."});

    sheet_add_column(sheet, "variant", "Variant", COLUMN_PLAIN);
    sheet_add_column(sheet, "mean", "Allocated", COLUMN_BARS);
    sheet_add_column(sheet, "low", "95% from", COLUMN_PLAIN);
    sheet_add_column(sheet, "high", "95% to", COLUMN_PLAIN);
    for (size_t variant = 0; variant < subject->detailed; variant++) {
        struct estimate estimate =
            variant_estimate(&subject->comparison->variants.items[variant], measure);

        subject_add_variant(subject, sheet, variant);
        sheet_add_number(sheet, UNIT_FRACTION, estimate.mean);
        sheet_add_number(sheet, UNIT_FRACTION, estimate.low);
        sheet_add_number(sheet, UNIT_FRACTION, estimate.high);
    }
    document_place_sheet(subject->document, sheet);
}

static void add_allocation_curves(const struct subject *subject)
{
    struct sheet *sheet = document_new_sheet(
        subject->document,
        (struct sheet){
            "gpu_packing", "Allocation against arrivals",
            "Both as a share of the cluster's GPUs. A line bends where pods begin to fail.",
            FORM_LINES});
    VECTOR(double) curves[MOST_CHARTED_VARIANTS] = {0};
    size_t points = 0;

    sheet_add_column(sheet, "arrived", "Asked for", COLUMN_PLAIN);
    for (size_t variant = 0; variant < subject->charted; variant++) {
        const char *name = subject_variant_name(subject, variant);

        sheet_add_column(sheet, name, name, COLUMN_PLAIN);
        FOR_EACH_RESULT (row, subject, "gpu_packing", variant, NULL_CELL)
            vector_push(&curves[variant], row_real(row, "allocated_ratio"));
        points = MAX(points, curves[variant].count);
    }
    for (size_t point = 0; point < points; point++) {
        sheet_add_number(sheet, UNIT_FRACTION, (double)point / PERCENT);
        for (size_t variant = 0; variant < subject->charted; variant++)
            sheet_add_number(sheet, UNIT_FRACTION,
                             point < curves[variant].count ? curves[variant].items[point] : NAN);
    }
    for (size_t variant = 0; variant < subject->charted; variant++)
        vector_free(&curves[variant]);
    document_place_sheet(subject->document, sheet);
}

static void add_idle_causes(const struct subject *subject)
{
    static const struct column causes[] = {
        {"gpu_usable_ratio", "usable"},
        {"gpu_small_pieces_ratio", "pieces too small"},
        {"gpu_stranded_ratio", "stranded"},
        {"gpu_wrong_model_ratio", "wrong model"},
    };
    struct sheet *sheet = document_new_sheet(
        subject->document,
        (struct sheet){"idle_gpus", "Idle GPUs by cause",
                       "At the end, as a typical GPU pod of the run would find them. Stranded ones "
                       "lack CPU or memory beside them. A wrong model "
                       "is any node that its selector or affinity rules out.",
                       FORM_BARS, PALETTE_PLACES});

    sheet_add_column(sheet, "variant", "Variant", COLUMN_PLAIN);
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        sheet_add_column(sheet, causes[i].name, causes[i].label, COLUMN_PLAIN);
    for (size_t variant = 0; variant < subject->charted; variant++) {
        subject_add_variant(subject, sheet, variant);
        for (size_t i = 0; i < COUNT_OF(causes); i++)
            sheet_add_number(sheet, UNIT_FRACTION, subject_mean(subject, variant, causes[i].name));
    }
    document_place_sheet(subject->document, sheet);
}

void add_gpu_section(const struct subject *subject)
{
    const struct measure *allocated = run_set_measure(subject->comparison->set, ALLOCATED);

    if (!allocated)
        return;
    document_begin_section(subject->document, "gpus", "GPUs");
    if (subject->seeds > 1)
        add_allocated(subject, allocated);
    add_allocation_curves(subject);
    add_idle_causes(subject);
}
