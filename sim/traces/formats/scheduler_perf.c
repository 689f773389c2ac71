/* A performance-config.yaml of Kubernetes' scheduler_perf: its test cases, and choosing one. */
#include <float.h>
#include <string.h>

#include "sim/traces/perf/benchmark.h"
#include "sim/traces/reading/contents.h"

#define LARGEST_CONFIG_BYTES (16 * MEBIBYTE)

#define CASE_KEYS                                                                            \
    NAMES("name", "featureGates", "schedulerConfigPath", "defaultPodTemplatePath", "labels", \
          "workloadTemplate", "workloads", "metricsCollectorConfig",                         \
          "defaultThresholdMetricSelector")
#define WORKLOAD_KEYS \
    NAMES("name", "labels", "params", "featureGates", "threshold", "thresholdMetricSelector")
#define MODELLED_GATES \
    NAMES("SchedulerPopFromBackoffQ", "SchedulerAsyncPreemption", "WorkloadAwarePreemption")
/* The gates of what the simulator always does. */
#define GATES_ALWAYS_ON                                                                  \
    NAMES("GenericWorkload", "GangScheduling", "NodeInclusionPolicyInPodTopologySpread", \
          "MatchLabelKeysInPodTopologySpread", "MatchLabelKeysInPodAffinity",            \
          "PodSchedulingReadiness", "InPlacePodVerticalScaling", "SidecarContainers")

static const char *name_of(const struct value *item)
{
    return value_text(value_get(item, "name"), "");
}

static bool recognises(const struct stream *stream)
{
    return strstr(stream_head(stream), "workloadTemplate") && strstr(stream_head(stream), "opcode");
}

static bool check_list(const struct value *list, const char *const *keys, struct error *error)
{
    if (!list || !value_expect(list, VALUE_LIST, error))
        return false;
    FOR_EACH (item, *list) {
        if (!value_check_keys(item, keys, error) || !value_require(item, "name", error))
            return false;
    }
    return list->count || value_refuse(list, error, "a list that is not empty");
}

static bool read_config(struct reading *reading, struct stream *stream)
{
    struct benchmark *benchmark = reading->state;
    struct error *error = reading->error;
    struct text text = {0};

    if (benchmark->file)
        return error_at(error, stream_origin(stream), "name one scheduler_perf configuration");
    benchmark->file = stream_origin(stream).file;
    if (stream_read_rest(stream, LARGEST_CONFIG_BYTES, &text, error))
        benchmark->cases = document_only(
            document_parse(reading->arena, benchmark->file, text_string(&text), text.count, error),
            error);
    text_free(&text);
    benchmark->cases = perf_fold_fields(reading->arena, benchmark->cases);
    if (!check_list(benchmark->cases, CASE_KEYS, error))
        return false;
    FOR_EACH (test_case, *benchmark->cases) {
        if (!check_list(value_require(test_case, "workloads", error), WORKLOAD_KEYS, error))
            return false;
    }
    return true;
}

/* The item that the key of `trace` names, or the only one; or NULL. */
static const struct value *choose(struct reading *reading, const struct value *list,
                                  const char *key)
{
    VECTOR(const char *) names = {0};
    int chosen = list->count == 1 ? 0 : -1;

    FOR_EACH (item, *list)
        vector_push(&names, name_of(item));
    vector_push(&names, NULL);

    bool known =
        value_read_choice(value_get(reading->section, key), names.items, &chosen, reading->error);

    vector_free(&names);
    return known && chosen >= 0 ? &list->items[chosen] : NULL;
}

bool perf_refuse_dra(struct reading *reading, struct origin origin, const char *use)
{
    const struct benchmark *benchmark = reading->state;

    return error_at(
        reading->error, origin,
        "the test case %s needs Dynamic Resource Allocation (%s), which is not modelled",
        name_of(benchmark->test_case), use);
}

/* Puts the gate in `*scheduler`, the scenario's section. */
static bool read_gate(struct reading *reading, const struct value *gate,
                      const struct value **scheduler)
{
    struct arena *arena = reading->arena;
    bool on = false;

    if (!value_read_bool(gate, &on, reading->error))
        return false;
    if (on && (strcmp(gate->key, "DynamicResourceAllocation") == 0 ||
               strncmp(gate->key, "DRA", strlen("DRA")) == 0))
        return perf_refuse_dra(reading, value_origin(gate), gate->key);
    if (strcmp(gate->key, "SchedulerQueueingHints") == 0)
        *scheduler = value_with(arena, *scheduler, "requeue",
                                value_of_text(arena, on ? "hints" : "events", gate));
    else if (names_include(MODELLED_GATES, gate->key))
        *scheduler =
            value_with(arena, *scheduler, "featureGates",
                       value_with(arena, value_get(*scheduler, "featureGates"), gate->key, gate));
    else if (on != names_include(GATES_ALWAYS_ON, gate->key))
        notes_add(reading->notes, NOTE_NOT_MODELLED, value_origin(gate), 1,
                  "the feature gate %s=%s has no effect", gate->key, on ? "true" : "false");
    return true;
}

/* The scenario's `scheduler` section; NULL with an error. */
static const struct value *read_scheduler(struct reading *reading)
{
    const struct benchmark *benchmark = reading->state;
    const struct value *path = value_get(benchmark->test_case, "schedulerConfigPath");
    const struct value *gates = value_get(benchmark->test_case, "featureGates");
    const struct value *own_gates = value_get(benchmark->workload, "featureGates");
    struct perf_template config = {0};
    struct text client = {0};

    if (!value_expect(gates, VALUE_MAP, reading->error) ||
        !value_expect(own_gates, VALUE_MAP, reading->error) ||
        (path && !perf_load_template(reading, path, NULL, &config)))
        return NULL;
    text_printf(&client, "{clientConnection: {qps: %d, burst: %d}}", PERF_CALLS_PER_SECOND,
                PERF_CALLS_PER_SECOND);

    const struct value *rate = perf_builtin_template(reading, client.items).manifest;
    const struct value *scheduler = value_with(reading->arena, NULL, "config",
                                               value_merge(reading->arena, config.manifest, rate));

    text_free(&client);
    if (own_gates)
        gates = value_merge(reading->arena, gates, own_gates);
    FOR_EACH (gate, value_items(gates)) {
        if (!read_gate(reading, gate, &scheduler))
            return NULL;
    }
    return scheduler;
}

/* scheduler_perf runs no kubelets, and of the controllers only one that binds volumes. */
static const struct value *model_of(struct reading *reading)
{
    const struct benchmark *benchmark = reading->state;

    FOR_EACH (step, benchmark->steps) {
        if (step->leaves_claims_unbound)
            return perf_builtin_template(reading, "{model: {kubelet: false}}").manifest;
    }
    return perf_builtin_template(reading, "{model: {kubelet: false, controllers: false}}").manifest;
}

static bool read_threshold(struct reading *reading)
{
    struct benchmark *benchmark = reading->state;
    const struct value *threshold = value_get(benchmark->workload, "threshold");
    const struct value *selector = value_get(benchmark->workload, "thresholdMetricSelector");

    if (!selector)
        selector = value_get(benchmark->test_case, "defaultThresholdMetricSelector");
    if (!threshold || (value_is_scalar(threshold) &&
                       (!selector || strcmp(name_of(selector), "SchedulingThroughput") == 0)))
        return value_read_real(threshold, 0, DBL_MAX, &benchmark->threshold, reading->error);
    notes_add(reading->notes, NOTE_NOT_MODELLED, value_origin(threshold), 1,
              "a threshold by topic, or on another metric than throughput, is not compared");
    return true;
}

static bool finish(struct reading *reading)
{
    struct benchmark *benchmark = reading->state;

    if (reading->contents->parts.count > 1)
        return error_at(reading->error, (struct origin){benchmark->file},
                        "a scheduler_perf configuration runs alone: name this file and no other");
    benchmark->test_case = choose(reading, benchmark->cases, "testCase");
    if (benchmark->test_case)
        benchmark->workload =
            choose(reading, value_get(benchmark->test_case, "workloads"), "workload");
    if (!benchmark->workload)
        return !error_is_set(reading->error);

    const struct value *scheduler = read_scheduler(reading);

    if (!scheduler || !perf_read_opcodes(reading) || !read_threshold(reading))
        return false;
    benchmark->settings = value_with(reading->arena, model_of(reading), "scheduler", scheduler);
    notes_add(reading->notes, NOTE_INFO, (struct origin){0}, 1, "test case %s, workload %s",
              name_of(benchmark->test_case), name_of(benchmark->workload));
    return true;
}

static void destroy(void *state)
{
    vector_free(&((struct benchmark *)state)->steps);
}

static const struct value *settings(const void *state)
{
    return ((const struct benchmark *)state)->settings;
}

static struct source *open_benchmark(const void *state, const struct replay_options *options,
                                     struct decoder *decoder, struct error *error)
{
    const struct benchmark *benchmark = state;
    const struct value *test_case =
        benchmark->test_case ? benchmark->test_case : benchmark->cases->items;
    const struct trace_window *window = &options->window;

    if (!benchmark->workload) {
        error_at(
            error, (struct origin){benchmark->file},
            "choose what to run, such as --test-case %s --workload %s; `schedsim inspect` lists "
            "all",
            name_of(test_case), name_of(value_get(test_case, "workloads")->items));
        return NULL;
    }
    if (window->from_ns || window->to_ns != NEVER || window->speedup != 1)
        notes_add(decoder->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "from, to and speedup do nothing to a scheduler_perf workload");
    return perf_player_open(benchmark, options->until_idle, decoder, error);
}

static void describe_workload(const struct value *workload, struct text *text)
{
    const struct value *threshold = value_get(workload, "threshold");

    text_printf(text, "  --workload %s ", name_of(workload));
    FOR_EACH (label, value_items(value_get(workload, "labels")))
        text_printf(text, " [%s]", value_text(label, ""));
    if (value_is_scalar(threshold))
        text_printf(text, " threshold %s", threshold->text);
    text_append(text, "\n");
}

static void describe(const void *state, struct text *text)
{
    const struct benchmark *benchmark = state;

    FOR_EACH (test_case, *benchmark->cases) {
        if (benchmark->test_case && benchmark->test_case != test_case)
            continue;
        text_printf(text, "\n--test-case %s\n", name_of(test_case));
        FOR_EACH (workload, *value_get(test_case, "workloads"))
            describe_workload(workload, text);
    }
}

const struct trace_format scheduler_perf_format = {
    .name = "scheduler-perf",
    .title = "benchmarks of Kubernetes' scheduler_perf",
    .keys = NAMES("testCase", "workload"),
    .state_size = sizeof(struct benchmark),
    .recognises = recognises,
    .read = read_config,
    .finish = finish,
    .destroy = destroy,
    .settings = settings,
    .open = open_benchmark,
    .describe = describe,
};
