#include "sim/drain/settings.h"

#include "sim/manifests/field.h"
#include "sim/scenario/scheduler_config.h"

#define DEFAULT_LATENCY_NS (20 * MILLISECOND_NS)

enum {
    KUBECTL_QPS = 5,
    KUBECTL_BURST = 10,
    KARPENTER_QPS = 200,
    KARPENTER_BURST = 300,
    LARGEST_SETTING = 1000000, /* of workers, nodes at once, QPS and burst */
};

#define SHARED_KEYS                                                                         \
    "at", "drain", "by", "maxConcurrent", "cordon", "replace", "thenAfter", "qps", "burst", \
        "callLatency"
#define KUBECTL_KEYS                                                                     \
    "ignoreDaemonSets", "deleteEmptyDirData", "force", "disableEviction", "gracePeriod", \
        "timeout", "then"
#define KARPENTER_KEYS "preset", "workers", "queueKey", "terminationGracePeriod"

/* Each in the order of its enum. */
static const char *const tool_names[] = {"kubectl", "karpenter", NULL};
static const char *const preset_names[] = {"singleWorker", "multiWorker", "current", NULL};
static const char *const cordon_names[] = {"all", "each", NULL};
static const char *const sequel_names[] = {"keep", "uncordon", "delete", NULL};

const char *drain_tool_name(enum drain_tool tool)
{
    return tool_names[tool];
}

const char *drain_cause_name(enum drain_cause cause)
{
    static const char *const names[DRAIN_CAUSE_COUNT] = {
        "event",   "empty",       "underutilized", "drifted",
        "expired", "interrupted", "deleted",       "scale-down",
    };

    return names[cause];
}

struct drain_settings drain_settings_of(enum drain_tool tool)
{
    struct drain_settings settings = {
        .tool = tool,
        .max_concurrent = {1},
        .client = {KUBECTL_QPS, KUBECTL_BURST, DEFAULT_LATENCY_NS},
        .grace_ns = -1,
        .timeout_ns = NEVER,
        .termination_grace_ns = NEVER,
    };

    if (tool == TOOL_KARPENTER) {
        settings.then = THEN_DELETE;
        settings.cordon = CORDON_EACH;
        settings.max_concurrent.value = LARGEST_SETTING;
        settings.client =
            (struct client_settings){KARPENTER_QPS, KARPENTER_BURST, DEFAULT_LATENCY_NS};
        settings.queue.preset = PRESET_CURRENT;
        settings.queue.workers = eviction_queue_default_workers(PRESET_CURRENT);
    }
    return settings;
}

static bool refuse_keys_of(enum drain_tool other, const char *const *keys,
                           const struct value *event, struct error *error)
{
    for (; *keys; keys++) {
        const struct value *value = value_get(event, *keys);

        if (value) {
            return error_at(error, value_origin(value), "`%s` needs `by: %s`", *keys,
                            tool_names[other]);
        }
    }
    return true;
}

static bool read_kubectl(const struct value *event, struct drain_settings *settings,
                         struct error *error)
{
    struct kubectl_flags *flags = &settings->flags;
    int then = THEN_KEEP;

    if (!refuse_keys_of(TOOL_KARPENTER, NAMES(KARPENTER_KEYS), event, error) ||
        !value_read_bool(value_get(event, "ignoreDaemonSets"), &flags->ignores_daemon_sets,
                         error) ||
        !value_read_bool(value_get(event, "deleteEmptyDirData"), &flags->deletes_empty_dir_data,
                         error) ||
        !value_read_bool(value_get(event, "force"), &flags->force, error) ||
        !value_read_bool(value_get(event, "disableEviction"), &settings->disables_eviction,
                         error) ||
        !value_read_duration(value_get(event, "gracePeriod"), &settings->grace_ns, error) ||
        !value_read_duration(value_get(event, "timeout"), &settings->timeout_ns, error) ||
        !value_read_choice(value_get(event, "then"), sequel_names, &then, error))
        return false;
    if (settings->timeout_ns == 0) /* as on kubectl's command line */
        settings->timeout_ns = NEVER;
    settings->then = then;
    settings->then_is_written = value_get(event, "then") != NULL;
    /* A rolling reboot needs the nodes that wait for their turn to take pods. */
    settings->cordon = then == THEN_UNCORDON ? CORDON_EACH : CORDON_ALL;
    return true;
}

static bool read_karpenter(const struct value *event, struct drain_settings *settings,
                           struct error *error)
{
    struct eviction_queue_config *queue = &settings->queue;
    int preset = PRESET_CURRENT;
    int keyed_by_name = 0;

    if (!refuse_keys_of(TOOL_KUBECTL, NAMES(KUBECTL_KEYS), event, error) ||
        !value_read_choice(value_get(event, "preset"), preset_names, &preset, error) ||
        !value_read_choice(value_get(event, "queueKey"), NAMES("uid", "name"), &keyed_by_name,
                           error) ||
        !value_read_duration(value_get(event, "terminationGracePeriod"),
                             &settings->termination_grace_ns, error))
        return false;
    queue->preset = preset;
    queue->keyed_by_name = keyed_by_name;
    queue->workers = eviction_queue_default_workers(preset);
    return value_read_integer(value_get(event, "workers"), 1, LARGEST_SETTING, &queue->workers,
                              error);
}

static bool read_concurrency(const struct value *value, struct count_or_percent *most,
                             struct error *error)
{
    int64_t count = most->value;

    if (strchr(value_text(value, ""), '%'))
        return field_read_count_or_percent(field_of(value), most, error) &&
               (most->value > 0 || value_refuse(value, error, "above 0%%"));
    if (!value_read_integer(value, 1, LARGEST_SETTING, &count, error))
        return false;
    most->value = (int32_t)count;
    return true;
}

/* The keys of both tools, over the defaults of the one in use. */
static bool read_shared(const struct value *event, struct drain_settings *settings,
                        struct error *error)
{
    struct client_settings *client = &settings->client;
    const struct value *replace = value_get(event, "replace");
    bool replaces = false;
    int cordon = settings->cordon;

    if (!read_concurrency(value_get(event, "maxConcurrent"), &settings->max_concurrent, error) ||
        !value_read_choice(value_get(event, "cordon"), cordon_names, &cordon, error) ||
        !value_read_bool(replace, &replaces, error) ||
        !value_read_duration(value_get(event, "thenAfter"), &settings->then_after_ns, error) ||
        !client_read_qps(value_get(event, "qps"), 0, LARGEST_SETTING, &client->qps, error) ||
        !value_read_integer(value_get(event, "burst"), 1, LARGEST_SETTING, &client->burst, error) ||
        !value_read_duration(value_get(event, "callLatency"), &client->latency_ns, error))
        return false;
    settings->cordon = cordon;
    if (replace)
        settings->replace = replaces ? REPLACE_ALWAYS : REPLACE_NEVER;
    else if (settings->then == THEN_UNCORDON)
        settings->replace = REPLACE_NEVER;
    return true;
}

bool drain_settings_read(const struct value *event, struct drain_settings *settings,
                         struct error *error)
{
    int tool = TOOL_KUBECTL;

    if (!value_check_keys(event, NAMES(SHARED_KEYS, KUBECTL_KEYS, KARPENTER_KEYS), error) ||
        !value_read_choice(value_get(event, "by"), tool_names, &tool, error))
        return false;
    *settings = drain_settings_of(tool);
    settings->origin = value_origin(event);
    return (tool == TOOL_KUBECTL ? read_kubectl : read_karpenter)(event, settings, error) &&
           read_shared(event, settings, error);
}
