#include "results/text/figures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/base/clock.h"

/* In the order of their lines. docs/results.md defines each. */
static const struct figure figures[] = {
    {"workloads_short", "workloads left short", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"workloads_down", "workloads with an outage", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"pods", "pods to schedule", PREFER_NEITHER, SHOW_ALWAYS},
    {"pods_preplaced", "pods placed already", PREFER_NEITHER, SHOW_ON_REQUEST},
    {"pods_resubmitted", "pods resubmitted", PREFER_NEITHER, SHOW_UNLESS_ZERO},
    {"pods_bound", "pods bound", PREFER_HIGHER, SHOW_ALWAYS},
    {"pods_waiting", "pods still waiting", PREFER_LOWER, SHOW_ALWAYS},
    {"pods_stuck", "pods stuck without a node", PREFER_LOWER, SHOW_IN_COMPARISONS},
    {"pods_refused", "pods refused by admission", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"pods_held", "pods suspended or queued", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"hold_mean_ns", "mean wait for admission", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"queue_admissions", "jobs admitted by Kueue", PREFER_NEITHER, SHOW_ALWAYS},
    {"queue_wait_mean_ns", "their mean wait for quota", PREFER_LOWER, SHOW_ALWAYS},
    {"queue_preemptions", "jobs preempted by Kueue", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"queue_timeouts", "jobs not ready in time", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"queue_fairness_ratio", "fairness among queues", PREFER_NEITHER, SHOW_IN_COMPARISONS},
    {"pods_abandoned", "pods deleted while waiting", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"latency_p50_ns", "latency p50", PREFER_LOWER, SHOW_ALWAYS},
    {"latency_p90_ns", "latency p90", PREFER_LOWER, SHOW_ALWAYS},
    {"latency_p99_ns", "latency p99", PREFER_LOWER, SHOW_ALWAYS},
    {"latency_max_ns", "latency max", PREFER_LOWER, SHOW_ALWAYS},
    {"latency_mean_ns", "latency mean", PREFER_LOWER, SHOW_IN_COMPARISONS},
    {"wait_mean_ns", "mean wait, unbound pods too", PREFER_LOWER, SHOW_IN_COMPARISONS},
    {"wait_total_ns", "summed wait", PREFER_LOWER, SHOW_IN_COMPARISONS},
    {"real_latency_p50_ns", "real latency p50", PREFER_NEITHER, SHOW_ALWAYS},
    {"real_latency_p90_ns", "real latency p90", PREFER_NEITHER, SHOW_ALWAYS},
    {"real_latency_p99_ns", "real latency p99", PREFER_NEITHER, SHOW_ALWAYS},
    {"real_latency_max_ns", "real latency max", PREFER_NEITHER, SHOW_ALWAYS},
    {"real_latency_mean_ns", "real latency mean", PREFER_NEITHER, SHOW_ON_REQUEST},
    {"real_placements", "pods with a real node", PREFER_NEITHER, SHOW_ALWAYS},
    {"real_placements_matched", "pods on their real node", PREFER_NEITHER, SHOW_ALWAYS},
    {"perf_throughput", "measured pods a second", PREFER_HIGHER, SHOW_ALWAYS},
    {"perf_threshold", "threshold for that", PREFER_NEITHER, SHOW_ALWAYS},
    {"attempts", "attempts", PREFER_LOWER, SHOW_ALWAYS},
    {"failed_attempts", "failed attempts", PREFER_LOWER, SHOW_ALWAYS},
    {"attempt_errors", "attempts ended by errors", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"wasted_retries", "wasted retries", PREFER_LOWER, SHOW_ALWAYS},
    {"requeues", "requeues", PREFER_NEITHER, SHOW_ALWAYS},
    {"requeues_avoided", "requeues avoided", PREFER_NEITHER, SHOW_ALWAYS},
    {"missed_wakeups", "missed wake-ups", PREFER_LOWER, SHOW_ALWAYS},
    {"missed_never_woken", "missed and never woken", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"missed_until_flush", "missed until the flush", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"missed_delay_ns", "delay from missed wake-ups", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"hint_calls", "hint calls", PREFER_NEITHER, SHOW_IN_COMPARISONS},
    {"hint_ns", "time in hints", PREFER_LOWER, SHOW_IN_COMPARISONS},
    {"in_flight_events_peak", "in-flight events, peak", PREFER_LOWER, SHOW_IN_COMPARISONS},
    {"busy_ns", "scheduler busy time", PREFER_LOWER, SHOW_ALWAYS},
    {"api_calls", "API calls", PREFER_LOWER, SHOW_IN_COMPARISONS},
    {"client_throttled_ns", "API calls' wait for QPS", PREFER_LOWER, SHOW_IN_COMPARISONS},
    {"preemptors", "preemptors", PREFER_NEITHER, SHOW_UNLESS_ZERO},
    {"preemptor_wait_mean_ns", "preemptors' mean wait", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"victims", "preemption victims", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"victims_in_vain", "victims in vain", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"budgets_broken", "victims against a budget", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"preemption_loops", "preemption loops", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"lost_cpu_seconds", "work lost, CPU seconds", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"lost_gpu_seconds", "work lost, GPU seconds", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"lost_memory_gib_seconds", "work lost, GiB seconds", PREFER_LOWER, SHOW_ON_REQUEST},
    {"gang_idle_cpu_seconds", "idle in gangs, CPU seconds", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"gang_idle_gpu_seconds", "idle in gangs, GPU seconds", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"eviction_calls", "eviction calls", PREFER_NEITHER, SHOW_UNLESS_ZERO},
    {"evictions_refused", "evictions refused", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"drained_nodes", "nodes drained", PREFER_HIGHER, SHOW_ALWAYS},
    {"undrained_nodes", "nodes not drained", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"drain_ns", "time to drain them all", PREFER_LOWER, SHOW_ALWAYS},
    {"drain_blocked_ns", "drains blocked, summed", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"drain_worker_wait_mean_ns", "mean wait for a worker", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"drain_client_wait_mean_ns", "mean wait for drain QPS", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"drain_deletes", "pods deleted past budgets", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"wrong_pod_evictions", "wrong pods evicted", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"launched_nodes", "nodes launched", PREFER_LOWER, SHOW_ALWAYS},
    {"karpenter_launched_nodes", "nodes Karpenter launched", PREFER_NEITHER, SHOW_ALWAYS},
    {"removed_nodes", "nodes autoscalers removed", PREFER_NEITHER, SHOW_UNLESS_ZERO},
    {"node_cost", "cost of nodes", PREFER_LOWER, SHOW_ALWAYS},
    {"idle_node_cost", "idle cost", PREFER_LOWER, SHOW_ALWAYS},
    {"node_cost_per_hour", "cost an hour at the end", PREFER_NEITHER, SHOW_ALWAYS},
    {"disturbed_pods", "pods that drains removed", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"disturbed_unready_ns", "pod-time lost to drains", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"disturbed_most_moves", "most moves of one pod", PREFER_LOWER, SHOW_UNLESS_ZERO},
    {"made_up_prices", "types with made-up prices", PREFER_NEITHER, SHOW_ON_REQUEST},
    {"pool_node_hours", "node-hours in pools", PREFER_LOWER, SHOW_ALWAYS},
    {"cpu_utilization", "CPU requested", PREFER_NEITHER, SHOW_IN_COMPARISONS},
    {"memory_utilization", "memory requested", PREFER_NEITHER, SHOW_IN_COMPARISONS},
    {"gpu_utilization", "GPUs requested", PREFER_NEITHER, SHOW_IN_COMPARISONS},
    {"gpu_allocated_ratio", "GPUs allocated at the end", PREFER_NEITHER, SHOW_UNLESS_ZERO},
    {"gpu_small_pieces_ratio", "GPUs idle in small pieces", PREFER_NEITHER, SHOW_IN_COMPARISONS},
    {"gpu_stranded_ratio", "GPUs stranded", PREFER_NEITHER, SHOW_IN_COMPARISONS},
    {"gpu_wrong_model_ratio", "GPUs of the wrong model", PREFER_NEITHER, SHOW_IN_COMPARISONS},
    {"gpu_usable_ratio", "GPUs idle and usable", PREFER_NEITHER, SHOW_ON_REQUEST},
    {"devices", "devices", PREFER_NEITHER, SHOW_ALWAYS},
    {"devices_allocated_peak", "devices allocated at most", PREFER_NEITHER, SHOW_ALWAYS},
    {"devices_allocated", "devices allocated at the end", PREFER_NEITHER, SHOW_ALWAYS},
    {"device_utilization", "devices allocated on average", PREFER_NEITHER, SHOW_ALWAYS},
    {"last_bound_ns", "last binding at", PREFER_NEITHER, SHOW_ON_REQUEST},
    {"sim_ns", "simulated time", PREFER_NEITHER, SHOW_ALWAYS},
};

static bool ends_with(const char *name, const char *suffix)
{
    size_t length = strlen(name);

    return length >= strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

struct figure figure_named(const char *name)
{
    struct figure figure = {name, name, PREFER_NEITHER, SHOW_UNLESS_ZERO};
    size_t rank = 0;

    while (rank < COUNT_OF(figures) && strcmp(figures[rank].name, name) != 0)
        rank++;
    if (rank < COUNT_OF(figures))
        figure = figures[rank];
    figure.rank = rank;
    figure.unit = ends_with(name, "_ns")                                         ? UNIT_NANOSECONDS
                  : ends_with(name, "_utilization") || ends_with(name, "_ratio") ? UNIT_FRACTION
                                                                                 : UNIT_NUMBER;
    return figure;
}

/* Three significant digits, or all before the point, which go in groups of three. */
static void format_magnitude(struct text *text, double value, bool trims_whole)
{
    enum { DIGITS_BYTES = 320, MOST_DECIMALS = 6 };
    char digits[DIGITS_BYTES];
    int decimals = value == 0 ? 0 : 2 - (int)floor(log10(value));

    if (trims_whole && value == round(value))
        decimals = 0;
    snprintf(digits, sizeof digits, "%.*f", MIN(MAX(decimals, 0), MOST_DECIMALS), value);

    size_t whole = strcspn(digits, ".");

    for (size_t i = 0; digits[i]; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            text_append(text, ",");
        text_append_bytes(text, &digits[i], 1);
    }
}

static void format_duration(struct text *text, double duration_ns, double like_ns)
{
    static const struct {
        int64_t from_ns;
        int64_t size_ns;
        const char *name;
    } units[] = {
        {3 * DAY_NS, DAY_NS, " d"},
        {3 * HOUR_NS, HOUR_NS, " h"},
        {10 * MINUTE_NS, MINUTE_NS, " min"},
        {SECOND_NS, SECOND_NS, " s"},
        {MILLISECOND_NS, MILLISECOND_NS, " ms"},
        {MICROSECOND_NS, MICROSECOND_NS, " us"},
        {0, 1, " ns"},
    };
    size_t i = 0;

    while ((like_ns > 0 ? like_ns : duration_ns) < (double)units[i].from_ns)
        i++;
    format_magnitude(text, duration_ns / (double)units[i].size_ns, units[i].size_ns == 1);
    text_append(text, duration_ns > 0 ? units[i].name : "");
}

void format_value_like(struct text *text, enum unit unit, double value, double like_ns)
{
    if (!isfinite(value) || value < 0)
        text_append(text, "-");
    if (!isfinite(value))
        return;
    if (unit == UNIT_NANOSECONDS)
        format_duration(text, fabs(value), like_ns);
    else if (unit == UNIT_FRACTION)
        text_printf(text, "%.1f%%", 100 * fabs(value));
    else
        format_magnitude(text, fabs(value), true);
}

void format_value(struct text *text, enum unit unit, double value)
{
    format_value_like(text, unit, value, 0);
}

void format_change(struct text *text, enum unit unit, double value)
{
    if (value > 0 && isfinite(value))
        text_append(text, "+");
    format_value(text, unit, value);
}
