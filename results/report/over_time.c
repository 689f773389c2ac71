/* Queue depth and utilisation: the samples of every run, averaged on one grid of time. */
#include <math.h>

#include "results/report/sections.h"

enum { POINTS = 120 };

/* The places come first. */
enum quantity { WAITING = PLACE_COUNT, NODES, CPU, MEMORY, GPU, QUANTITY_COUNT };

/* Its name in the query `samples`. */
static const char *column_of(int quantity)
{
    static const char *const columns[QUANTITY_COUNT] = {[WAITING] = "waiting",
                                                        [NODES] = "nodes",
                                                        [CPU] = "cpu",
                                                        [MEMORY] = "memory",
                                                        [GPU] = "gpu"};

    return quantity < PLACE_COUNT ? place_name(quantity) : columns[quantity];
}

/* Integrals over time. */
struct history {
    double sums[QUANTITY_COUNT][POINTS];
    double covered_ns[QUANTITY_COUNT][POINTS];
};

struct histories {
    const struct subject *subject;
    double step_ns;
    struct history of[MOST_CHARTED_VARIANTS];
};

static void add_sample(struct history *history, double step_ns, sqlite3_stmt *row)
{
    double start = fmax(row_real(row, "start_ns") / step_ns, 0);
    double end = row_real(row, "end_ns") / step_ns;

    for (int point = (int)fmin(start, POINTS); point < POINTS && point < end; point++) {
        double overlap_ns = (fmin(end, point + 1) - fmax(start, point)) * step_ns;

        for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
            double value = row_real(row, column_of(quantity));

            if (!isnan(value)) {
                history->sums[quantity][point] += value * overlap_ns;
                history->covered_ns[quantity][point] += overlap_ns;
            }
        }
    }
}

/* NAN where no run has a value. */
static double mean_at(const struct history *history, int quantity, int point)
{
    double covered_ns = history->covered_ns[quantity][point];

    return covered_ns > 0 ? history->sums[quantity][point] / covered_ns : NAN;
}

static struct sheet *new_time_sheet(const struct subject *subject, struct sheet model)
{
    struct sheet *sheet = document_new_sheet(subject->document, model);

    sheet_add_column(sheet, "time_ns", "Time", COLUMN_PLAIN);
    return sheet;
}

static void add_time(const struct histories *histories, struct sheet *sheet, int point)
{
    sheet_add_number(sheet, UNIT_NANOSECONDS, round(point * histories->step_ns));
}

/* A line for each variant. It leaves out a quantity that is never there, and a fixed node count. */
static void add_lines(const struct histories *histories, enum quantity quantity, struct sheet model)
{
    const double least_change = 0.01;
    const struct subject *subject = histories->subject;
    struct sheet *sheet = new_time_sheet(subject, model);
    double low = INFINITY;
    double high = -INFINITY;

    sheet->form = FORM_LINES;
    for (size_t variant = 0; variant < subject->charted; variant++) {
        const char *name = subject_variant_name(subject, variant);

        sheet_add_column(sheet, name, name, COLUMN_PLAIN);
    }
    for (int point = 0; point < POINTS; point++) {
        add_time(histories, sheet, point);
        for (size_t variant = 0; variant < subject->charted; variant++) {
            double mean = mean_at(&histories->of[variant], (int)quantity, point);

            sheet_add_number(sheet, quantity >= CPU ? UNIT_FRACTION : UNIT_NUMBER, mean);
            low = fmin(low, mean);
            high = fmax(high, mean);
        }
    }
    if (quantity == NODES ? high - low > least_change : high > 0)
        document_place_sheet(subject->document, sheet);
}

static void add_place_columns(struct sheet *sheet)
{
    for (enum place place = 0; place < PLACE_COUNT; place++)
        sheet_add_column(sheet, place_name(place), place_name(place), COLUMN_PLAIN);
}

static void add_queue_areas(const struct histories *histories, size_t variant)
{
    const struct subject *subject = histories->subject;
    struct document *document = subject->document;
    struct sheet *sheet = new_time_sheet(
        subject, (struct sheet){document_printf(document, "queues_%zu", variant + 1),
                                document_printf(document, "Queues under %s",
                                                subject_variant_name(subject, variant)),
                                "Waiting pods, by where they are.", FORM_AREAS, PALETTE_PLACES});

    add_place_columns(sheet);
    for (int point = 0; point < POINTS; point++) {
        for (size_t other = 0; other < subject->charted; other++)
            sheet->least_top =
                fmax(sheet->least_top, mean_at(&histories->of[other], WAITING, point));
        add_time(histories, sheet, point);
        for (int place = 0; place < PLACE_COUNT; place++)
            sheet_add_number(sheet, UNIT_NUMBER, mean_at(&histories->of[variant], place, point));
    }
    document_place_sheet(document, sheet);
}

static void add_wait_parts(const struct histories *histories)
{
    const struct subject *subject = histories->subject;
    struct sheet *sheet = document_new_sheet(
        subject->document,
        (struct sheet){"wait_parts", "Where the waiting goes",
                       "Summed over all pods, for the whole run.", FORM_BARS, PALETTE_PLACES});

    sheet_add_column(sheet, "variant", "Variant", COLUMN_PLAIN);
    add_place_columns(sheet);
    for (size_t variant = 0; variant < subject->charted; variant++) {
        double runs = (double)subject->comparison->variants.items[variant].runs.count;

        subject_add_variant(subject, sheet, variant);
        for (int place = 0; place < PLACE_COUNT; place++) {
            double sum_ns = 0;

            for (int point = 0; point < POINTS; point++)
                sum_ns += histories->of[variant].sums[place][point];
            sheet_add_number(sheet, UNIT_NANOSECONDS, round(sum_ns / runs));
        }
    }
    document_place_sheet(subject->document, sheet);
}

static void add_charts(const struct histories *histories)
{
    const struct subject *subject = histories->subject;
    const char *requested = "As a share of what the nodes offer.";

    if (subject->variants > 1)
        add_lines(histories, WAITING,
                  (struct sheet){"waiting", "Queue depth", "Pods without a node."});
    add_wait_parts(histories);
    add_lines(histories, CPU, (struct sheet){"cpu_utilization", "CPU requested", requested});
    add_lines(histories, MEMORY,
              (struct sheet){"memory_utilization", "Memory requested", requested});
    add_lines(histories, GPU, (struct sheet){"gpu_utilization", "GPUs requested", requested});
    add_lines(histories, NODES, (struct sheet){"nodes", "Nodes", "In the cluster."});
    for (size_t variant = 0; variant < subject->charted; variant++)
        add_queue_areas(histories, variant);
}

void add_over_time_section(const struct subject *subject)
{
    const struct run_set *set = subject->comparison->set;
    struct histories *histories = NEW(struct histories);

    histories->subject = subject;
    FOR_EACH (run, set->runs)
        histories->step_ns =
            fmax(histories->step_ns, run_value(run, run_set_measure(set, "sim_ns")) / POINTS);
    document_begin_section(subject->document, "over-time", "Over time");
    if (histories->step_ns > 0) {
        for (size_t variant = 0; variant < subject->charted; variant++) {
            FOR_EACH_RESULT (row, subject, "samples", variant, NULL_CELL)
                add_sample(&histories->of[variant], histories->step_ns, row);
        }
        document_add_paragraph(
            subject->document,
            document_printf(
                subject->document,
                "Each point is the mean of the next %s. A pod in the active queue waits "
                "for the scheduler, one in backoff for a timer, and one in the pool of "
                "unschedulable pods for an event.",
                document_value(subject->document, UNIT_NANOSECONDS, histories->step_ns)));
        add_charts(histories);
    } else {
        document_add_paragraph(subject->document, "No simulated time passed.");
    }
    free(histories);
}
