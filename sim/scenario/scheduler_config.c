#include "sim/scenario/scheduler_config.h"

#include <string.h>

#include "core/base/clock.h"
#include "sim/manifests/field.h"
#include "sim/scenario/config_checks.h"

enum { DEFAULT_PARALLELISM = 16, MOST_PROFILES = 64 };

#define CONFIG_KEYS                                                                              \
    NAMES("apiVersion", "kind", "profiles", "percentageOfNodesToScore",                          \
          "podInitialBackoffSeconds", "podMaxBackoffSeconds", "clientConnection", "parallelism", \
          "extenders", "leaderElection", "enableProfiling", "enableContentionProfiling",         \
          "delayCacheUntilActive")
/* In the order of enum extension_point. */
#define POINT_NAMES                                                                     \
    NAMES("multiPoint", "preEnqueue", "queueSort", "preFilter", "filter", "postFilter", \
          "preScore", "score", "reserve", "permit", "preBind", "bind", "postBind")

bool weighted_name_read(struct decoder *decoder, const struct value *item, const void *context,
                        void *out, struct error *error)
{
    struct weighted_name *name = out;

    (void)context;
    if (item->type != VALUE_MAP)
        return value_refuse(item, error, "a map such as {name: %s}", value_text(item, "NAME"));
    return value_check_keys(item, NAMES("name", "weight"), error) &&
           manifest_require_symbol(decoder, item, "name", &name->name, error) &&
           field_read_int32(field_of(value_get(item, "weight")), 0, 0, &name->weight, error);
}

static bool read_plugin_name(struct decoder *decoder, const struct value *item, const void *context,
                             void *out, struct error *error)
{
    struct weighted_name plugin = {0};
    bool ok = weighted_name_read(decoder, item, context, &plugin, error);

    *(symbol *)out = plugin.name;
    return ok;
}

static bool read_plugins(struct decoder *decoder, const struct value *plugins,
                         struct profile_config *profile, struct error *error)
{
    if (!value_check_keys(plugins, POINT_NAMES, error))
        return false;
    for (size_t point = 0; point < POINT_COUNT; point++) {
        const struct value *written = value_get(plugins, POINT_NAMES[point]);
        struct plugin_set *set = &profile->plugins[point];

        if (!value_check_keys(written, NAMES("enabled", "disabled"), error) ||
            !MANIFEST_READ_SLICE(decoder, value_get(written, "enabled"), &set->enabled,
                                 weighted_name_read, NULL, error) ||
            !MANIFEST_READ_SLICE(decoder, value_get(written, "disabled"), &set->disabled,
                                 read_plugin_name, NULL, error))
            return false;
    }
    return true;
}

static void note_other_queue_order(struct decoder *decoder, const struct value *plugins)
{
    FOR_EACH (item, value_items(value_at(plugins, "queueSort.enabled"))) {
        const char *name = value_text(value_get(item, "name"), "");

        if (strcmp(name, "PrioritySort") != 0)
            notes_add(decoder->notes, NOTE_NOT_MODELLED, value_origin(item), 1,
                      "the queue order of %s: pods are popped by priority, then by age", name);
    }
}

static bool read_percentage(const struct value *parent, int32_t *out, struct error *error)
{
    int64_t percentage = *out;
    bool ok = value_read_integer(value_get(parent, "percentageOfNodesToScore"), 0, WHOLE_PERCENT,
                                 &percentage, error);

    *out = (int32_t)percentage;
    return ok;
}

static bool add_profile(struct decoder *decoder, const struct value *value, bool is_only,
                        struct scheduler_config *config, struct error *error)
{
    struct profile_config profile = profile_config_default(decoder->catalog);

    profile.origin = value_origin(value);
    if (!value_check_keys(
            value, NAMES("schedulerName", "percentageOfNodesToScore", "plugins", "pluginConfig"),
            error) ||
        ((!is_only || value_get(value, "schedulerName")) &&
         !manifest_require_symbol(decoder, value, "schedulerName", &profile.scheduler_name,
                                  error)) ||
        !read_percentage(value, &profile.percentage_of_nodes, error) ||
        !read_plugins(decoder, value_get(value, "plugins"), &profile, error) ||
        !plugin_args_read(decoder, value_get(value, "pluginConfig"), &profile.args, error))
        return false;
    note_other_queue_order(decoder, value_get(value, "plugins"));
    FOR_EACH (other, config->profiles) {
        if (other->scheduler_name == profile.scheduler_name)
            return error_at(error, profile.origin, "two profiles have the schedulerName \"%s\"",
                            symbol_text(decoder->catalog, profile.scheduler_name));
    }
    vector_push(&config->profiles, profile);
    return true;
}

static bool read_profiles(struct decoder *decoder, const struct value *profiles,
                          struct scheduler_config *config, struct error *error)
{
    if (!manifest_expect_maps(profiles, error))
        return false;
    if (value_items(profiles).count > MOST_PROFILES)
        return error_at(error, value_origin(profiles), "more than %d profiles", MOST_PROFILES);
    if (value_items(profiles).count)
        config->profiles.count = 0;
    FOR_EACH (profile, value_items(profiles)) {
        if (!add_profile(decoder, profile, profiles->count == 1, config, error))
            return false;
    }
    return true;
}

static bool read_backoff(const struct value *value, struct scheduler_config *config,
                         struct error *error)
{
    const struct value *initial = value_get(value, "podInitialBackoffSeconds");
    const struct value *longest = value_get(value, "podMaxBackoffSeconds");
    int64_t initial_seconds = config->initial_backoff_ns / SECOND_NS;
    int64_t longest_seconds = config->max_backoff_ns / SECOND_NS;

    if (!value_read_integer(initial, 1, LONGEST_NS / SECOND_NS, &initial_seconds, error) ||
        !value_read_integer(longest, 1, LONGEST_NS / SECOND_NS, &longest_seconds, error))
        return false;
    config->initial_backoff_ns = initial_seconds * SECOND_NS;
    config->max_backoff_ns = longest_seconds * SECOND_NS;
    return initial_seconds <= longest_seconds ||
           error_at(error, value_origin(longest ? longest : initial),
                    "podMaxBackoffSeconds (%lld) must be at least podInitialBackoffSeconds (%lld)",
                    (long long)longest_seconds, (long long)initial_seconds);
}

/* Zero stands for the default, and a negative rate for no limit. */
bool client_read_qps(const struct value *value, double least, double most, double *qps,
                     struct error *error)
{
    static const double slowest_qps = 0.001;

    return value_read_real(value, least, most, qps, error) &&
           (*qps <= 0 || *qps >= slowest_qps ||
            value_refuse(value, error, "at least %g calls a second", slowest_qps));
}

static bool read_connection(const struct value *value, struct scheduler_config *config,
                            struct error *error)
{
    double qps = 0;
    int64_t burst = 0;

    if (!value_check_keys(value,
                          NAMES("qps", "burst", "kubeconfig", "contentType", "acceptContentTypes"),
                          error) ||
        !client_read_qps(value_get(value, "qps"), INT32_MIN, INT32_MAX, &qps, error) ||
        !value_read_integer(value_get(value, "burst"), 0, INT32_MAX, &burst, error))
        return false;
    config->client_qps = qps != 0 ? qps : config->client_qps;
    config->client_burst = burst ? burst : config->client_burst;
    return true;
}

static bool note_unmodelled(struct decoder *decoder, const struct value *value, struct error *error)
{
    const struct value *extenders = value_get(value, "extenders");
    int64_t parallelism = DEFAULT_PARALLELISM;

    if (!value_read_integer(value_get(value, "parallelism"), 1, INT32_MAX, &parallelism, error))
        return false;
    FOR_EACH (extender, value_items(extenders))
        notes_add(decoder->notes, NOTE_NOT_MODELLED, value_origin(extender), 1,
                  "scheduler extenders are not called: they neither filter nor score");
    if (parallelism != DEFAULT_PARALLELISM)
        manifest_note_not_modelled(
            decoder, value_get(value, "parallelism"),
            "parallelism has no effect: set model.costs for a faster or slower scheduler");
    return true;
}

bool scheduler_config_read(struct decoder *decoder, const struct value *value,
                           struct scheduler_config *config, struct error *error)
{
    int choice = 0;

    return value_read_choice(value_get(value, "kind"), NAMES("KubeSchedulerConfiguration"), &choice,
                             error) &&
           value_read_choice(value_get(value, "apiVersion"),
                             NAMES("kubescheduler.config.k8s.io/v1"), &choice, error) &&
           value_check_keys(value, CONFIG_KEYS, error) &&
           read_percentage(value, &config->percentage_of_nodes, error) &&
           read_backoff(value, config, error) &&
           read_connection(value_get(value, "clientConnection"), config, error) &&
           config_check_unused_parts(value, error) && note_unmodelled(decoder, value, error) &&
           read_profiles(decoder, value_get(value, "profiles"), config, error);
}
