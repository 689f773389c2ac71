/*
 * A score from measured load, in the manner of scheduler-plugins' Trimaran: a pod goes where the
 * least CPU is in use, whatever has been requested. Pods too new to show in a node's metrics count
 * with their requests.
 */
#include <schedsim/plugin.h>
#include <stdlib.h>

enum { DECIMAL = 10, DEFAULT_LAG_SECONDS = 60, LONGEST_LAG_SECONDS = 3600 };
enum { PER_MILLE = 1000, BEST_SCORE = 100 };
#define SECOND_NS INT64_C(1000000000)

/* The cycle's state. */
struct outlook {
    int64_t measured_ns; /* the metrics show the pods that started by then */
};

/* Negative if the argument is bad. */
static int64_t lag_ns(schedsim *run)
{
    const char *text = schedsim_field(run, schedsim_args(run), "metricsLagSeconds");
    char *end = NULL;
    int64_t seconds = text ? strtoll(text, &end, DECIMAL) : DEFAULT_LAG_SECONDS;

    return (text && (end == text || *end)) || seconds < 0 || seconds > LONGEST_LAG_SECONDS
               ? -1
               : seconds * SECOND_NS;
}

static enum schedsim_verdict configure(schedsim *run)
{
    if (lag_ns(run) < 0)
        return schedsim_refuse(run, SCHEDSIM_ERROR, "metricsLagSeconds must be from 0 to %d",
                               LONGEST_LAG_SECONDS);
    return SCHEDSIM_PASS;
}

static enum schedsim_verdict pre_score(schedsim *run, const schedsim_object *pod)
{
    (void)pod;
    if (!schedsim_object_at(run, "NodeMetrics", 0))
        return SCHEDSIM_NOT_CONCERNED;

    struct outlook *outlook = schedsim_new_cycle_state(run, sizeof *outlook);

    outlook->measured_ns = schedsim_now_ns(run) - lag_ns(run);
    return SCHEDSIM_PASS;
}

/* A pod may say what it really uses. */
static int64_t expected_cpu(schedsim *run, const schedsim_object *pod)
{
    int64_t milli = schedsim_pod_request(run, pod, "cpu");

    schedsim_read_amount(schedsim_annotation(run, pod, "example.com/expected-cpu"), "cpu", &milli);
    return milli;
}

/* The node's load with the pod, in thousandths of its CPUs, and 1000 at most. */
static int score(schedsim *run, const schedsim_object *pod, const schedsim_object *node)
{
    const struct outlook *outlook = schedsim_cycle_state(run);
    const char *name = schedsim_name(run, node);
    const char *usage =
        schedsim_field(run, schedsim_find(run, "NodeMetrics", NULL, name), "usage.cpu");
    int64_t capacity = schedsim_node_allocatable(run, node, "cpu");
    int64_t load = 0;
    const schedsim_object *placed;

    if (usage && !schedsim_read_amount(usage, "cpu", &load))
        schedsim_refuse(run, SCHEDSIM_ERROR, "the metrics of %s are unreadable", name);
    for (size_t i = 0; (placed = schedsim_pod_on(run, node, i)); i++) {
        if (!usage || schedsim_pod_start_ns(run, placed) > outlook->measured_ns)
            load += expected_cpu(run, placed);
    }
    load += expected_cpu(run, pod);
    return load >= capacity ? PER_MILLE : (int)(load * PER_MILLE / capacity);
}

/* The least loaded node gets 100, and the most loaded 0. */
static void normalize_score(schedsim *run, const schedsim_object *pod,
                            const schedsim_object *const *nodes, int64_t *scores, size_t count)
{
    int64_t least = PER_MILLE;
    int64_t most = 0;

    (void)run, (void)pod, (void)nodes;
    for (size_t i = 0; i < count; i++) {
        least = scores[i] < least ? scores[i] : least;
        most = scores[i] > most ? scores[i] : most;
    }
    for (size_t i = 0; i < count; i++)
        scores[i] = most > least ? (most - scores[i]) * BEST_SCORE / (most - least) : 0;
}

const struct schedsim_plugin schedsim_plugin = {
    .version = SCHEDSIM_PLUGIN_VERSION,
    .name = "MeasuredLoad",
    .cluster_kinds = (const char *const[]){"NodeMetrics", NULL},
    .args = (const char *const[]){"metricsLagSeconds", NULL},
    .configure = configure,
    .pre_score = pre_score,
    .score = score,
    .normalize_score = normalize_score,
    .weight = 5,
};
