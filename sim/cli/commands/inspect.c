#include <inttypes.h>
#include <math.h>

#include "results/summary/summary.h"
#include "results/text/figures.h"
#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/playing/trace_flags.h"
#include "sim/traces/replay/profile.h"
#include "sim/traces/trace.h"

enum { MOST_CLASSES_SHOWN = 20 };

static void add_figure(struct table *table, const char *label, enum unit unit, double value)
{
    if (!value)
        return;
    table_add(table, label);
    format_value(table_cell(table), unit, value);
    table_end_row(table);
}

static void write_formats(const struct trace_contents *contents, struct text *out)
{
    FOR_EACH (part, contents->parts) {
        text_printf(out, "Format %s: %s\n", part->format->name, part->format->title);
        if (part->format->describe)
            part->format->describe(part->state, out);
    }
}

static void write_counts(const struct trace *trace, const struct trace_profile *profile,
                         struct text *out)
{
    struct table table = {.left_aligned = 1};

    add_figure(&table, "rows", UNIT_NUMBER, (double)trace->contents->row_count);
    add_figure(&table, "span", UNIT_NANOSECONDS, profile->pods ? (double)trace->end_ns : 0);
    add_figure(&table, "nodes at the start", UNIT_NUMBER, (double)trace->first_nodes.count);
    add_figure(&table, "later changes to nodes", UNIT_NUMBER, (double)trace->node_changes.count);
    add_figure(&table, "pods", UNIT_NUMBER, (double)profile->pods);
    add_figure(&table, "  in gangs", UNIT_NUMBER, (double)profile->pods_in_gangs);
    add_figure(&table, "  sharing a GPU", UNIT_NUMBER, (double)profile->pods_sharing_a_gpu);
    add_figure(&table, "  that never end", UNIT_NUMBER, (double)profile->pods_without_end);
    text_append(out, "\n");
    table_finish(&table, out);
}

static void add_headings(struct table *table, const char *const *headings)
{
    while (*headings)
        table_add(table, *headings++);
    table_end_row(table);
}

static void add_load(struct table *table, const char *label, double peak, double capacity)
{
    if (!peak)
        return;
    table_add(table, label);
    format_value(table_cell(table), UNIT_NUMBER, ceil(peak));
    format_value(table_cell(table), UNIT_NUMBER, round(capacity));
    format_value(table_cell(table), UNIT_FRACTION, capacity ? peak / capacity : NAN);
    table_end_row(table);
}

static void write_load(const struct trace_profile *profile, struct text *out)
{
    static const struct {
        const char *label;
        double unit;
    } amounts[AMOUNT_COUNT] = {
        [AMOUNT_CPU_MILLI] = {"CPUs", MILLI},
        [AMOUNT_MEMORY_BYTES] = {"memory, GiB", GIBIBYTE},
        [AMOUNT_GPU_MILLI] = {"GPUs", MILLI},
        [AMOUNT_DISK_BYTES] = {"disk, GiB", GIBIBYTE},
        [AMOUNT_RDMA_PERCENT] = {"RDMA, % of a card", 1},
    };
    struct table table = {.left_aligned = 1};

    add_headings(&table, NAMES("if no pod waits", "peak", "capacity", "load"));
    add_load(&table, "pods", profile->peak.pods, profile->capacity.pods);
    for (size_t i = 0; i < AMOUNT_COUNT; i++)
        add_load(&table, amounts[i].label, profile->peak.amounts[i] / amounts[i].unit,
                 profile->capacity.amounts[i] / amounts[i].unit);
    text_append(out, "\n");
    table_finish(&table, out);
}

static void write_classes(const struct trace_profile *profile, struct text *out)
{
    struct table table = {.left_aligned = 1};
    size_t shown = MIN(profile->classes.count, (size_t)MOST_CLASSES_SHOWN);

    add_headings(&table, NAMES("priority class", "priority", "pods"));
    for (size_t i = 0; i < shown; i++) {
        const struct class_profile *class = &profile->classes.items[i];

        table_add(&table, *class->name ? class->name : "(none)");

        struct text *priorities = table_cell(&table);

        text_printf(priorities, "%d", class->lowest);
        if (class->highest != class->lowest)
            text_printf(priorities, " to %d", class->highest);
        format_value(table_cell(&table), UNIT_NUMBER, (double)class->pods);
        table_end_row(&table);
    }
    text_append(out, "\n");
    table_finish(&table, out);
    if (shown < profile->classes.count)
        text_printf(out, "and %zu lower classes\n", profile->classes.count - shown);
}

static void write_notes(const struct trace *trace, struct text *out)
{
    struct notes notes = {0};

    trace_copy_notes(trace, &notes);
    text_append(out, "\n");
    for (enum note_category category = NOTE_INFO; category <= NOTE_ROWS_DROPPED; category++) {
        FOR_EACH (note, notes) {
            if ((*note)->category != category)
                continue;
            summary_write_note(note_category_name(category), (*note)->text, (*note)->count,
                               (*note)->first_at, out);
            text_append(out, "\n");
        }
    }
    notes_free(&notes);
}

static void write_advice(const struct trace_profile *profile, struct text *out)
{
    if (profile->peak_fullness > 1) {
        text_append(out, "\nThe peak is over the capacity, so pods will queue.\n");
        return;
    }
    text_append(out, "\nThe peak fits the cluster, so few pods will queue, if any.\n");
    if (profile->nodes_to_queue)
        text_printf(out, "For a queue, cut the cluster:      --nodes %" PRId64 "\n",
                    profile->nodes_to_queue);
    if (profile->speedup_to_queue)
        text_printf(out, "For a queue, hasten the arrivals:  --speedup %g\n",
                    profile->speedup_to_queue);
}

static bool print_trace(const struct trace *trace, struct error *error)
{
    struct trace_profile profile;
    struct text out = {0};

    if (trace_profile_measure(trace, &profile, error)) {
        write_formats(trace->contents, &out);
        if (trace->contents->row_count)
            write_counts(trace, &profile, &out);
        if (profile.pods) {
            write_load(&profile, &out);
            write_classes(&profile, &out);
        }
        write_notes(trace, &out);
        if (profile.peak_fullness)
            write_advice(&profile, &out);
        print_text(&out, stdout);
    }
    trace_profile_free(&profile);
    return !error_is_set(error);
}

static bool inspect(const struct arguments *arguments, struct error *error)
{
    struct scenario *scenario = load_trace_with_flags(arguments, error);
    bool done = scenario && value_require(scenario->root, "trace", error) &&
                print_trace(scenario->trace, error);

    scenario_free(scenario);
    return done;
}

const struct command inspect_command = {
    .name = "inspect",
    .operands = "TRACE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Describe a trace, and say how to load it enough to queue",
    .details = "It shows the span, the peak load, the priorities and what becomes of every row,\n"
               "under the same flags as `replay` takes. Nothing is run or stored.\n",
    .examples = "  schedsim inspect nodes.csv pods.csv\n"
                "  schedsim inspect clusterdata-2011-2/ --sample 10%\n",
    .flags = {trace_flags,
              FLAGS({"--set", "KEY=VALUE", "change a setting, as in `replay`", .repeats = true})},
    .run = inspect,
};
