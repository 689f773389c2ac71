/* The nodes of a replay: a choice among the recorded machines, or a cluster sized to the load. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/base/hash.h"
#include "sim/traces/replay/replay.h"

/*
 * How full a sized cluster is at the peak. The scheduler spreads pods, so within these bounds the
 * average node keeps room for the largest one, which would otherwise starve.
 */
#define LEAST_FULLNESS 0.5
#define MOST_FULLNESS 0.8

enum { NODE_NAME_BYTES = 32 };

static const int64_t usual_node_size[AMOUNT_COUNT] = {
    [AMOUNT_CPU_MILLI] = INT64_C(64) * MILLI,
    [AMOUNT_MEMORY_BYTES] = 256 * GIBIBYTE,
    [AMOUNT_GPU_MILLI] = INT64_C(8) * MILLI,
    [AMOUNT_DISK_BYTES] = 4096 * GIBIBYTE,
    [AMOUNT_RDMA_PERCENT] = 100,
};

static void add_first_node(struct trace *trace, const struct machine *machine)
{
    vector_push(&trace->first_nodes, machine);
    map_put(&trace->first_nodes_by_name, hash_string(machine->texts[MACHINE_NAME]),
            (void *)machine);
}

static double wanted_count(const struct replay_options *options, double whole)
{
    if (options->node_count >= 0)
        return (double)options->node_count;
    return MAX(round(whole * options->node_share), 1);
}

static int compare_kinds(const void *left, const void *right)
{
    const struct machine_row *a = *(const struct machine_row *const *)left;
    const struct machine_row *b = *(const struct machine_row *const *)right;
    int order = COMPARE(a->machine.amounts[AMOUNT_GPU_MILLI], b->machine.amounts[AMOUNT_GPU_MILLI]);

    for (size_t i = 0; !order && i < AMOUNT_COUNT; i++)
        order = COMPARE(a->machine.amounts[i], b->machine.amounts[i]);
    if (!order)
        order = strcmp(a->machine.texts[MACHINE_GPU_MODEL], b->machine.texts[MACHINE_GPU_MODEL]);
    return order ? order : COMPARE(a->number, b->number);
}

/*
 * Takes machines at even steps from a list sorted by size, so that the mix of kinds is kept. The
 * last step is the largest machine, which the largest pods may need.
 */
static bool *choose_machines(const struct trace_contents *contents, size_t wanted)
{
    VECTOR(const struct machine_row *) by_kind = {0};
    bool *chosen = memory_zeroed(contents->machine_count, sizeof *chosen);

    FOR_EACH (row, contents->machine_rows) {
        if (row->number == by_kind.count)
            vector_push(&by_kind, row);
    }
    vector_sort(&by_kind, compare_kinds);
    for (size_t i = 0; i < wanted && i < by_kind.count; i++)
        chosen[by_kind.items[(i + 1) * by_kind.count / wanted - 1]->number] = true;
    vector_free(&by_kind);
    return chosen;
}

static const char *why_left_out(const struct trace *trace, const struct machine_row *row,
                                const bool *chosen)
{
    int64_t end_ns = trace->until_ns == NEVER ? trace->end_ns : trace->until_ns;

    if (!chosen[row->number])
        return "machine left out of the cluster";
    if (trace_window_time_ns(&trace->options.window, row->machine.at_ns) > end_ns)
        return "machine event after the end of the run";
    return NULL;
}

static void follow_machines(struct trace *trace, const bool *chosen)
{
    VECTOR(const struct machine *) at_start = {0};

    vector_extend(&at_start, trace->contents->machine_count);
    FOR_EACH (row, trace->contents->machine_rows) {
        const char *cause = why_left_out(trace, row, chosen);

        replay_count_rows(trace, row->machine.from, cause, "machines");
        if (!cause && row->machine.at_ns > trace->options.window.from_ns)
            vector_push(&trace->node_changes, &row->machine);
        else if (!cause)
            at_start.items[row->number] = &row->machine;
    }
    FOR_EACH (machine, at_start) {
        if (*machine && (*machine)->change != MACHINE_REMOVE)
            add_first_node(trace, *machine);
    }
    vector_free(&at_start);
}

static bool cut_machines(struct trace *trace, bool replaced, struct error *error)
{
    size_t count = trace->contents->machine_count;
    double sampled = (double)count * trace->options.sample;
    size_t wanted = replaced ? 0 : (size_t)wanted_count(&trace->options, sampled);

    if (wanted > count)
        return error_at(error, value_origin(trace->options.nodes),
                        "the trace has only %zu machines; for more, give nodeSize too", count);
    if (wanted && wanted < count)
        notes_add(&trace->notes, NOTE_INFO, (struct origin){0}, 1,
                  "the cluster is cut to %zu of %zu machines, in the same mix", wanted, count);

    bool *chosen = choose_machines(trace->contents, wanted);

    follow_machines(trace, chosen);
    free(chosen);
    return true;
}

/* The user's size, or the format's, or a usual one doubled until the largest pod fits twice. */
static int64_t choose_size(const struct trace *trace, const struct peak_load *peak,
                           enum amount amount)
{
    int64_t size = usual_node_size[amount];

    if (trace->options.node_size[amount])
        return trace->options.node_size[amount];
    if (trace->contents->defaults.node_size[amount])
        return trace->contents->defaults.node_size[amount];
    if (amount > AMOUNT_MEMORY_BYTES && !peak->largest[amount])
        return 0;
    while (size < 2 * peak->largest[amount])
        size *= 2;
    return size;
}

static double count_for_peak(const struct trace *trace, const struct peak_load *peak,
                             const struct machine *machine)
{
    double count = peak->peak.pods / (double)trace->options.pods_per_node / MOST_FULLNESS;

    for (enum amount i = 0; i < AMOUNT_COUNT; i++) {
        double size = (double)machine->amounts[i];
        double usable = MIN(size - (double)peak->largest[i], size * MOST_FULLNESS);

        if (size)
            count = MAX(count, peak->peak.amounts[i] / MAX(usable, size * LEAST_FULLNESS));
    }
    return MAX(ceil(count), 1);
}

static void note_sized_cluster(struct trace *trace, const struct machine *machine, const char *why)
{
    notes_add(&trace->notes, NOTE_INFO, (struct origin){0}, 1,
              "the cluster is %zu node%s of %g CPUs, %g GiB and %g GPUs, %s (trace.nodes, "
              "trace.nodeSize)",
              trace->first_nodes.count, trace->first_nodes.count == 1 ? "" : "s",
              (double)machine->amounts[AMOUNT_CPU_MILLI] / MILLI,
              (double)machine->amounts[AMOUNT_MEMORY_BYTES] / GIBIBYTE,
              (double)machine->amounts[AMOUNT_GPU_MILLI] / MILLI, why);
}

static bool size_cluster(struct trace *trace, struct error *error)
{
    const struct replay_options *options = &trace->options;
    double stated = (double)trace->contents->defaults.node_count * options->sample;
    bool is_stated = stated && !options->node_size[AMOUNT_CPU_MILLI];
    struct machine machine = {0};
    struct peak_load peak;

    /* At the recorded pace, so that a speedup raises the load. */
    if (!replay_measure_peak_load(trace, 1, &peak, error))
        return false;
    for (enum amount i = 0; i < AMOUNT_COUNT; i++)
        machine.amounts[i] = choose_size(trace, &peak, i);
    for (size_t i = 0; i < MACHINE_TEXT_COUNT; i++)
        machine.texts[i] = "";

    double count =
        wanted_count(options, is_stated ? stated : count_for_peak(trace, &peak, &machine));

    if (count > MOST_TRACE_NODES)
        return error_at(error, value_origin(trace->contents->options.section),
                        "the trace needs more than %d nodes; set trace.sample or trace.nodeSize",
                        MOST_TRACE_NODES);
    for (int i = 0; i < (int)count; i++) {
        char name[NODE_NAME_BYTES];

        snprintf(name, sizeof name, "node-%04d", i);
        machine.texts[MACHINE_NAME] = arena_copy_string(&trace->arena, name, strlen(name));
        add_first_node(trace, arena_copy(&trace->arena, &machine, sizeof machine));
    }
    trace->is_sized = true;
    note_sized_cluster(trace, &machine,
                       options->nodes ? "as asked"
                       : is_stated    ? "as the trace states"
                                      : "sized from peak load");
    return true;
}

bool replay_plan_nodes(struct trace *trace, struct error *error)
{
    const struct trace_contents *contents = trace->contents;
    const struct replay_options *options = &trace->options;
    bool has_size = false;

    for (size_t i = 0; i < AMOUNT_COUNT; i++)
        has_size |= options->node_size[i] > 0;
    if (contents->machine_count && !cut_machines(trace, has_size, error))
        return false;
    if (options->node_count == 0 || !contents->task_count)
        return true;

    bool has_nodes = contents->machine_count || contents_has_operations(contents);

    return (has_nodes && !has_size) || size_cluster(trace, error);
}
