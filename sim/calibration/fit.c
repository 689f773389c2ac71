#include "sim/calibration/fit.h"

#include <math.h>
#include <string.h>

#include "core/base/clock.h"

#define POINT(name) "extension_point=\"" name "\""
#define SUCCESS "status=\"Success\""

/* Upstream's defaults for how many nodes it looks for, in scheduling and in preemption. */
enum {
    LEAST_NODES_SOUGHT = 100,
    LEAST_PERCENT_SOUGHT = 5,
    MOST_PERCENT_SOUGHT = 50,
    NODES_PER_PERCENT = 125,
    CANDIDATE_PERCENT = 10,
};

enum { FEW_ATTEMPTS = 100, COMMENT_COLUMN = 28 };

/* No cost is anywhere near this, so a quotient above it comes from a damaged scrape. */
#define LONGEST_COST_SECONDS 3600.0

static struct sample_selector stage(const char *point, const char *status)
{
    return (struct sample_selector){"framework_extension_point_duration_seconds", {point, status}};
}

static double seconds_in(const struct scrape *scrape, const char *point)
{
    return scrape_sum(scrape, stage(point, NULL), "_sum");
}

static double at_least_sought(double nodes, double percent)
{
    return fmin(nodes, fmax(LEAST_NODES_SOUGHT, floor(nodes * percent / 100)));
}

/*
 * The nodes that a stage has seen: the count of its busiest plugin. Old releases lack the
 * counter, and there it is what an attempt looks for by default, or every node if it fails.
 */
static double nodes_seen(const struct scrape *scrape, const char *point, double nodes)
{
    double counted =
        scrape_peak(scrape, (struct sample_selector){"plugin_evaluation_total", {point}}, "plugin");
    double percent =
        fmax(LEAST_PERCENT_SOUGHT, MOST_PERCENT_SOUGHT - floor(nodes / NODES_PER_PERCENT));
    double passes = scrape_sum(scrape, stage(point, NULL), "_count");
    double failures = fmin(passes, scrape_sum(scrape, stage(POINT("PostFilter"), NULL), "_count"));
    bool filters = strcmp(point, POINT("Filter")) == 0;

    if (counted > 0)
        return counted;
    if (!filters)
        return passes * at_least_sought(nodes, percent);
    return (passes - failures) * at_least_sought(nodes, percent) + failures * nodes;
}

/* PreFilters of the two plugins that walk every node, when they do not skip. */
struct topology_work {
    double seconds; /* of the cycles that upstream samples */
    double calls;
    double all_calls;
};

static struct topology_work topology_work(const struct scrape *scrape)
{
    static const char *const plugins[] = {"plugin=\"PodTopologySpread\"",
                                          "plugin=\"InterPodAffinity\""};
    struct topology_work work = {0};

    for (size_t i = 0; i < COUNT_OF(plugins); i++) {
        struct sample_selector runs = {"plugin_execution_duration_seconds",
                                       {POINT("PreFilter"), plugins[i], SUCCESS}};
        struct sample_selector all = {"plugin_evaluation_total", {POINT("PreFilter"), plugins[i]}};

        work.seconds += scrape_sum(scrape, runs, "_sum");
        work.calls += scrape_sum(scrape, runs, "_count");
        work.all_calls += scrape_sum(scrape, all, "");
    }
    return work;
}

struct cost {
    const char *key;
    double seconds; /* not finite if the scrape does not show it */
    const char *basis;
};

static void write_cost(const struct cost *cost, struct text *yaml)
{
    size_t start = yaml->count;

    if (!(cost->seconds >= 0 && cost->seconds < LONGEST_COST_SECONDS)) {
        text_printf(yaml, "    # %s: not measured, so it keeps its default\n", cost->key);
        return;
    }
    text_printf(yaml, "    %s: %.3fus", cost->key, cost->seconds * SECOND_NS / MICROSECOND_NS);
    text_printf(yaml, "%*s # %s\n", MAX(COMMENT_COLUMN - (int)(yaml->count - start), 0), "",
                cost->basis);
}

static void write_costs(const struct scrape *scrape, double nodes, double algorithm_seconds,
                        double attempts, struct text *yaml)
{
    struct topology_work topology = topology_work(scrape);
    double topology_call = topology.all_calls > 0 ? topology.seconds / topology.calls : NAN;
    double filtering = seconds_in(scrape, POINT("Filter"));
    double scoring = seconds_in(scrape, POINT("PreScore")) + seconds_in(scrape, POINT("Score"));
    double explained = filtering + scoring + seconds_in(scrape, POINT("PostFilter")) +
                       (isfinite(topology_call) ? topology_call * topology.all_calls : 0);
    const struct cost costs[] = {
        {"attempt", fmax(algorithm_seconds - explained, 0) / attempts,
         "the algorithm's time that the other costs leave unexplained"},
        {"filter", filtering / nodes_seen(scrape, POINT("Filter"), nodes),
         "Filter, for each node examined"},
        {"score", scoring / nodes_seen(scrape, POINT("Score"), nodes),
         "PreScore and Score, for each node scored"},
        {"topology", topology_call / nodes, "a spread or affinity PreFilter, for each node"},
        {"dryRunEmpty",
         scrape_mean(scrape, stage(POINT("PostFilter"), "status=\"Unschedulable\"")) / nodes,
         "a PostFilter that found no victims, for each node"},
        {"dryRun",
         scrape_mean(scrape, stage(POINT("PostFilter"), SUCCESS)) /
             at_least_sought(nodes, CANDIDATE_PERCENT),
         "a PostFilter that found victims, for each candidate sought"},
        {"hint",
         scrape_mean(scrape, (struct sample_selector){"queueing_hint_execution_duration_seconds"}),
         "the mean queueing hint"},
        {"apiCall", scrape_median(scrape, stage(POINT("Bind"), SUCCESS)),
         "the median Bind, with any wait for the client's rate limit"},
        {"watch", NAN},
    };

    text_append(yaml, "model:\n  costs:\n");
    for (size_t i = 0; i < COUNT_OF(costs); i++)
        write_cost(&costs[i], yaml);
}

/* The gauge has been renamed, and a release may serve both names. */
static double cluster_size(const struct scrape *scrape)
{
    const char *of_nodes = "type=\"nodes\"";

    return fmax(
        scrape_sum(scrape, (struct sample_selector){"cache_size", {of_nodes}}, ""),
        scrape_sum(scrape, (struct sample_selector){"scheduler_cache_size", {of_nodes}}, ""));
}

bool fit_costs(const struct scrape *scrape, int64_t nodes, struct origin origin, struct text *yaml,
               struct error *error)
{
    struct sample_selector algorithm = {"scheduling_algorithm_duration_seconds"};
    double attempts = scrape_sum(scrape, algorithm, "_count");
    double size = nodes ? (double)nodes : cluster_size(scrape);

    if (!(attempts > 0 && seconds_in(scrape, POINT("Filter")) > 0))
        return error_at(error, origin,
                        "has no timings of extension points: expected the /metrics of a leading "
                        "kube-scheduler that has tried some pods");
    if (!(size >= 1))
        return error_at(error, origin, "does not give the number of nodes; add --nodes");
    text_printf(yaml, "# Fitted to %.0f attempts on %.0f nodes.%s\n", attempts, size,
                attempts < FEW_ATTEMPTS ? " So few give only a rough fit." : "");
    write_costs(scrape, size, scrape_sum(scrape, algorithm, "_sum"), attempts, yaml);
    return true;
}
