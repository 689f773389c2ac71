/* Reads a test case's opcodes, under one workload's params, into steps. */
#include "sim/manifests/manifest.h"
#include "sim/traces/perf/opcode_reader.h"

#define DEFAULT_NODE                                                    \
    "{kind: Node, metadata: {generateName: node-}, status: {capacity: " \
    "{cpu: 4, memory: 32Gi, pods: 110}, conditions: [{type: Ready, status: 'True'}]}}"
#define DEFAULT_POD                                                                  \
    "{kind: Pod, metadata: {generateName: pod-}, spec: {containers: [{name: pause, " \
    "image: registry.k8s.io/pause, resources: {limits: {cpu: 100m, memory: 500Mi}}}]}}"
#define DEFAULT_NAMESPACE "{kind: Namespace}"
#define DELAYED_CLASS                                                 \
    "{kind: StorageClass, metadata: {name: " PERF_STORAGE_CLASS "}, " \
    "provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}"

#define COUNTED "opcode", "count", "countParam", "countMultiplierParam"
#define CREATE_PODS_KEYS                                                                          \
    NAMES(COUNTED, "namespace", "podTemplatePath", "templateParams", "collectMetrics",            \
          "skipWaitToCompletion", "steadyState", "steadyStateParam", "duration", "durationParam", \
          "persistentVolumeTemplatePath", "persistentVolumeClaimTemplatePath",                    \
          "persistentVolumeBound")

enum { DEFAULT_CHURN_INTERVAL_MS = 500, LONGEST_CHURN_INTERVAL_MS = 24 * 60 * 60 * 1000 };

static const struct value *csi_node_of(struct opcode_reader *reader, const struct value *strategy)
{
    struct text plugins = {0};
    struct text text = {0};
    struct json_writer json = json_begin(&text, JSON_COMPACT);

    FOR_EACH (plugin, value_items(value_get(strategy, "migratedPlugins")))
        text_printf(&plugins, "%s%s", plugins.count ? "," : "", value_text(plugin, ""));
    json_open_object(&json, NULL);
    json_string(&json, "kind", "CSINode");
    json_open_object(&json, "metadata");
    json_open_object(&json, "annotations");
    json_string(&json, "storage.alpha.kubernetes.io/migrated-plugins", text_string(&plugins));
    json_close_object(&json);
    json_close_object(&json);
    json_open_object(&json, "spec");
    json_open_array(&json, "drivers");
    FOR_EACH (driver, value_items(value_get(strategy, "csiNodeAllocatable"))) {
        json_open_object(&json, NULL);
        json_string(&json, "name", driver->key);
        json_value(&json, "allocatable", driver);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_close_object(&json);
    json_end(&json);

    const struct value *manifest = perf_builtin_template(reader->reading, text.items).manifest;

    text_free(&plugins);
    text_free(&text);
    return manifest;
}

static bool read_allocatable_strategy(struct opcode_reader *reader, const struct value *strategy,
                                      struct perf_step *step)
{
    const struct value *drivers = value_get(strategy, "csiNodeAllocatable");

    step->allocatable = value_get(strategy, "nodeAllocatable");
    if (!value_check_keys(strategy,
                          NAMES("nodeAllocatable", "csiNodeAllocatable", "migratedPlugins"),
                          reader->error) ||
        !value_expect(step->allocatable, VALUE_MAP, reader->error) ||
        !value_expect(drivers, VALUE_MAP, reader->error))
        return false;
    step->csi_node = csi_node_of(reader, strategy);
    return true;
}

static bool read_label_strategy(struct opcode_reader *reader, const struct value *strategy,
                                bool has_values, struct perf_step *step)
{
    struct error *error = reader->error;

    if (!value_check_keys(
            strategy, has_values ? NAMES("labelKey", "labelValues") : NAMES("labelKey"), error) ||
        !value_read_string(value_require(strategy, "labelKey", error), &step->label_key, error))
        return false;
    step->label_values = has_values ? value_require(strategy, "labelValues", error) : NULL;
    return !step->label_values ||
           (step->label_values->type == VALUE_LIST && step->label_values->count) ||
           value_refuse(step->label_values, error, "a list of one or more values");
}

static bool create_nodes(struct opcode_reader *reader)
{
    struct perf_step step = opcode_draft(reader, PERF_CREATE);
    const struct value *allocatable = value_get(reader->op, "nodeAllocatableStrategy");
    const struct value *in_turn = value_get(reader->op, "labelNodePrepareStrategy");
    const struct value *labelling =
        in_turn ? in_turn : value_get(reader->op, "uniqueNodeLabelStrategy");

    step.prepares_nodes = true;
    return opcode_read_count(reader, &step.count) &&
           opcode_use_template(reader, &step, value_get(reader->op, "nodeTemplatePath"), "Node",
                               DEFAULT_NODE) &&
           (allocatable ? read_allocatable_strategy(reader, allocatable, &step)
                        : !labelling || read_label_strategy(reader, labelling, in_turn, &step)) &&
           opcode_add(reader, &step);
}

static bool create_namespaces(struct opcode_reader *reader)
{
    struct perf_step step = opcode_draft(reader, PERF_CREATE);

    return opcode_read_count(reader, &step.count) &&
           value_read_string(value_require(reader->op, "prefix", reader->error), &step.name_prefix,
                             reader->error) &&
           opcode_use_template(reader, &step, value_get(reader->op, "namespaceTemplatePath"),
                               "Namespace", DEFAULT_NAMESPACE) &&
           opcode_add(reader, &step);
}

static bool set_measuring(struct opcode_reader *reader, struct perf_step step, bool measures)
{
    if (reader->is_measuring == measures)
        return error_at(reader->error, step.origin, "metrics are %s",
                        measures ? "being collected already" : "not being collected");
    reader->is_measuring = measures;
    step.action = measures ? PERF_START_MEASURING : PERF_STOP_MEASURING;
    step.template_count = 0;
    return opcode_add(reader, &step);
}

static bool read_volumes(struct opcode_reader *reader, struct perf_step *step)
{
    const struct value *claim = value_get(reader->op, "persistentVolumeClaimTemplatePath");
    struct perf_step class = {.action = PERF_CREATE, .origin = step->origin, .count = 1};
    bool is_bound = true;

    if (!claim)
        return true;
    if (!opcode_read_flag(reader, "persistentVolumeBound", &is_bound) ||
        !perf_load_template(reader->reading, claim, "PersistentVolumeClaim", &step->claim) ||
        !perf_load_template(
            reader->reading,
            value_require(reader->op, "persistentVolumeTemplatePath", reader->error),
            "PersistentVolume", &step->volume))
        return false;
    step->leaves_claims_unbound = !is_bound;
    if (is_bound || reader->has_delayed_class)
        return true;
    reader->has_delayed_class = true;
    return opcode_use_template(reader, &class, NULL, NULL, DELAYED_CLASS) &&
           opcode_add(reader, &class);
}

static bool read_pods(struct opcode_reader *reader, struct perf_step *step, bool *measures)
{
    const struct value *path = value_get(reader->op, "podTemplatePath");
    bool is_steady = false;

    if (!path)
        path = value_get(reader->benchmark->test_case, "defaultPodTemplatePath");
    *step = opcode_draft(reader, PERF_CREATE);
    if (!opcode_read_count(reader, &step->count) ||
        !opcode_read_flag(reader, "collectMetrics", measures) ||
        !value_read_bool(opcode_setting(reader, "steadyState", "steadyStateParam"), &is_steady,
                         reader->error))
        return false;
    if (step->is_in_background && (*measures || is_steady))
        return error_at(reader->error, step->origin,
                        "skipWaitToCompletion goes with neither collectMetrics nor steadyState");
    if (is_steady && (!step->duration_ns || !step->count))
        return error_at(reader->error, step->origin, "steadyState needs a duration and a count");
    step->action = is_steady ? PERF_CYCLE_PODS : PERF_CREATE;
    return opcode_use_template(reader, step, path, "Pod", DEFAULT_POD) &&
           read_volumes(reader, step);
}

static bool add_pods(struct opcode_reader *reader, const struct perf_step *step, bool measures)
{
    struct perf_step wait = {PERF_AWAIT_PODS, step->origin, step->count,
                             .namespace = step->namespace};

    return (!measures || set_measuring(reader, *step, true)) && opcode_add(reader, step) &&
           (step->is_in_background || step->action == PERF_CYCLE_PODS ||
            opcode_add(reader, &wait)) &&
           (!measures || set_measuring(reader, *step, false));
}

static bool create_pods(struct opcode_reader *reader)
{
    struct perf_step step;
    bool measures = false;

    if (!read_pods(reader, &step, &measures))
        return false;
    if (!step.namespace)
        step.namespace = opcode_numbered(reader, "namespace", reader->position);
    return add_pods(reader, &step, measures);
}

static bool create_pod_sets(struct opcode_reader *reader)
{
    const char *prefix = "";
    struct perf_step step;
    bool measures = false;
    int64_t sets = 0;

    if (!opcode_read_count(reader, &sets) ||
        !value_read_string(value_get(reader->op, "namespacePrefix"), &prefix, reader->error))
        return false;
    reader->op = value_require(reader->op, "createPodsOp", reader->error);
    if (!reader->op || !value_check_keys(reader->op, CREATE_PODS_KEYS, reader->error) ||
        !read_pods(reader, &step, &measures))
        return false;
    if (sets * step.count > MOST_LIVE_OBJECTS)
        return error_at(reader->error, step.origin, "these sets have more than %d pods in all",
                        MOST_LIVE_OBJECTS);
    for (int64_t i = 0; i < sets; i++) {
        step.namespace = opcode_numbered(reader, prefix, i);
        if (!add_pods(reader, &step, measures))
            return false;
    }
    reader->position += sets - 1;
    return true;
}

static bool delete_pods(struct opcode_reader *reader)
{
    struct perf_step step = opcode_draft(reader, PERF_DELETE_PODS);

    return value_require(reader->op, "namespace", reader->error) &&
           opcode_read_rate(reader, "deletePodsPerSecond", &step) && opcode_add(reader, &step);
}

static bool write_any(struct opcode_reader *reader, enum perf_action action)
{
    struct perf_step step = opcode_draft(reader, action);

    step.count = 1;
    return opcode_read_count(reader, &step.count) &&
           opcode_read_rate(reader, "updatePerSecond", &step) &&
           opcode_use_template(reader, &step,
                               value_require(reader->op, "templatePath", reader->error), NULL,
                               NULL) &&
           opcode_add(reader, &step);
}

static bool create_any(struct opcode_reader *reader)
{
    return write_any(reader, PERF_CREATE);
}

static bool update_any(struct opcode_reader *reader)
{
    return write_any(reader, PERF_UPDATE);
}

static bool churn(struct opcode_reader *reader)
{
    struct perf_step step = opcode_draft(reader, PERF_CHURN);
    struct error *error = reader->error;
    const struct value *paths = value_require(reader->op, "templatePaths", error);
    int64_t interval_ms = 0;
    int mode = 0;

    if (!paths || !value_expect(paths, VALUE_LIST, error) ||
        !value_read_choice(value_require(reader->op, "mode", error), NAMES("create", "recreate"),
                           &mode, error) ||
        !value_read_integer(value_get(reader->op, "number"), 0, MOST_PERF_OBJECTS, &step.count,
                            error) ||
        !value_read_integer(value_get(reader->op, "intervalMilliseconds"), 0,
                            LONGEST_CHURN_INTERVAL_MS, &interval_ms, error))
        return false;
    step.recreates = mode;
    if (step.recreates && !step.count)
        return error_at(error, step.origin, "the mode recreate needs a number");
    step.is_in_background = true;
    step.interval_ns = (interval_ms ? interval_ms : DEFAULT_CHURN_INTERVAL_MS) * MILLISECOND_NS;
    if (!step.namespace)
        step.namespace = opcode_numbered(reader, "namespace", reader->position);
    step.templates = arena_alloc(reader->reading->arena, paths->count * sizeof *step.templates);
    FOR_EACH (path, *paths) {
        if (!perf_load_template(reader->reading, path, NULL,
                                &step.templates[step.template_count++]))
            return false;
    }
    return opcode_add(reader, &step);
}

static bool barrier(struct opcode_reader *reader)
{
    struct perf_step step = opcode_draft(reader, PERF_BARRIER);
    int stage = 0;

    value_read_choice(value_get(reader->op, "stageRequirement"), NAMES("Scheduled", "Attempted"),
                      &stage, reader->error);
    step.awaits_attempts = stage;
    return opcode_add(reader, &step);
}

static bool sleep_for(struct opcode_reader *reader)
{
    struct perf_step step = opcode_draft(reader, PERF_SLEEP);

    return opcode_add(reader, &step);
}

static bool start_collecting(struct opcode_reader *reader)
{
    return value_require(reader->op, "namespaces", reader->error) &&
           set_measuring(reader, opcode_draft(reader, PERF_START_MEASURING), true);
}

static bool stop_collecting(struct opcode_reader *reader)
{
    return set_measuring(reader, opcode_draft(reader, PERF_STOP_MEASURING), false);
}

/* There is no Go program to profile. */
static bool pass_over(struct opcode_reader *reader)
{
    (void)reader;
    return true;
}

static bool refuse_dra(struct opcode_reader *reader)
{
    return perf_refuse_dra(reader->reading, value_origin(reader->op),
                           value_text(value_get(reader->op, "opcode"), ""));
}

static const struct opcode {
    const char *name;
    bool (*read)(struct opcode_reader *reader);
    const char *const *keys; /* NULL for any */
} opcodes[] = {
    {"createNodes", create_nodes,
     NAMES(COUNTED, "nodeTemplatePath", "templateParams", "nodeAllocatableStrategy",
           "labelNodePrepareStrategy", "uniqueNodeLabelStrategy")},
    {"createNamespaces", create_namespaces, NAMES(COUNTED, "prefix", "namespaceTemplatePath")},
    {"createPods", create_pods, CREATE_PODS_KEYS},
    {"createPodSets", create_pod_sets, NAMES(COUNTED, "namespacePrefix", "createPodsOp")},
    {"createPodGroups", create_any, NAMES(COUNTED, "namespace", "templatePath", "templateParams")},
    {"createAny", create_any, NAMES(COUNTED, "namespace", "templatePath", "templateParams")},
    {"updateAny", update_any,
     NAMES(COUNTED, "namespace", "templatePath", "templateParams", "updatePerSecond",
           "subresources")},
    {"deletePods", delete_pods,
     NAMES("opcode", "namespace", "labelSelector", "deletePodsPerSecond", "skipWaitToCompletion")},
    {"churn", churn,
     NAMES("opcode", "mode", "number", "intervalMilliseconds", "namespace", "templatePaths")},
    {"barrier", barrier, NAMES("opcode", "namespaces", "labelSelector", "stageRequirement")},
    {"sleep", sleep_for, NAMES("opcode", "duration", "durationParam")},
    {"startCollectingMetrics", start_collecting,
     NAMES("opcode", "name", "namespaces", "labelSelector")},
    {"stopCollectingMetrics", stop_collecting, NAMES("opcode")},
    {"startCollectingProfile", pass_over},
    {"stopCollectingProfile", pass_over},
    {"createResourceDriver", refuse_dra},
    {"createResourceClaims", refuse_dra},
    {"allocResourceClaims", refuse_dra},
};

static bool read_opcode(struct opcode_reader *reader)
{
    const char *names[COUNT_OF(opcodes) + 1] = {0};
    int chosen = -1;

    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        names[i] = opcodes[i].name;
    if (!value_read_choice(value_require(reader->op, "opcode", reader->error), names, &chosen,
                           reader->error) ||
        chosen < 0)
        return false;
    return (!opcodes[chosen].keys ||
            value_check_keys(reader->op, opcodes[chosen].keys, reader->error)) &&
           opcodes[chosen].read(reader);
}

bool perf_read_opcodes(struct reading *reading)
{
    struct benchmark *benchmark = reading->state;
    struct opcode_reader reader = {reading, benchmark, reading->error};
    const struct value *ops =
        value_require(benchmark->test_case, "workloadTemplate", reading->error);

    if (!ops || !value_expect(ops, VALUE_LIST, reading->error))
        return false;
    FOR_EACH (op, *ops) {
        reader.op = op;
        if (!read_opcode(&reader))
            return false;
        reader.position++;
    }
    return true;
}
