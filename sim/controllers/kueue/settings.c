#include "sim/controllers/kueue/settings.h"

#include "core/base/clock.h"
#include "sim/manifests/field.h"

#define DEFAULT_TIMEOUT_NS (30 * MINUTE_NS)
#define LABEL_PREFIX "label:"

#define SECTION_KEYS \
    NAMES("queueBy", "fairSharing", "waitForPodsReady", "manageJobsWithoutQueueName", "resources")

/* v1beta1 has a switch, off unless it is written; in v1beta2 the section itself is the switch. */
static bool read_enabled(const struct value *section, bool is_v1beta1, bool *enabled,
                         struct error *error)
{
    if (value_is_scalar(section))
        return value_read_bool(section, enabled, error);
    *enabled = section ? !is_v1beta1 : *enabled;
    return value_expect(section, VALUE_MAP, error) &&
           value_read_bool(value_get(section, "enable"), enabled, error);
}

static bool read_fair_sharing(const struct value *section, bool is_v1beta1,
                              struct kueue_settings *settings, struct error *error)
{
    const struct value *strategies = value_get(section, "preemptionStrategies");
    int first = AT_MOST_FINAL_SHARE;

    if (!read_enabled(section, is_v1beta1, &settings->fair_sharing, error) ||
        !value_expect(strategies, VALUE_LIST, error))
        return false;
    FOR_EACH (item, value_items(strategies)) {
        if (!value_read_choice(item, NAMES("LessThanOrEqualToFinalShare", "LessThanInitialShare"),
                               item == strategies->items ? &first : &(int){0}, error))
            return false;
    }
    settings->first_strategy = (enum fair_strategy)first;
    settings->has_second_strategy = value_items(strategies).count != 1;
    return true;
}

static bool read_requeuing(const struct value *strategy, struct pods_ready_settings *settings,
                           struct error *error)
{
    struct field field = field_of(strategy);

    settings->most_requeues = INT32_MAX;
    return value_expect(strategy, VALUE_MAP, error) &&
           field_read_either(field_get(field, "timestamp"), "Eviction", "Creation",
                             &settings->keeps_creation_time, error) &&
           value_read_integer(value_get(strategy, "backoffLimitCount"), 0, INT32_MAX,
                              &settings->most_requeues, error) &&
           field_read_seconds(field_get(field, "backoffBaseSeconds"), MINUTE_NS,
                              &settings->first_backoff_ns, error) &&
           field_read_seconds(field_get(field, "backoffMaxSeconds"), HOUR_NS,
                              &settings->longest_backoff_ns, error);
}

static bool read_pods_ready(const struct value *section, bool is_v1beta1,
                            struct pods_ready_settings *settings, struct error *error)
{
    bool enabled = !is_v1beta1;

    *settings = (struct pods_ready_settings){.is_written = section, .blocks_admission = is_v1beta1};
    if (!read_enabled(section, is_v1beta1, &enabled, error) ||
        !value_read_duration(value_get(section, "timeout"), &settings->timeout_ns, error))
        return false;
    settings->timeout_ns = settings->timeout_ns ? settings->timeout_ns : DEFAULT_TIMEOUT_NS;
    settings->recovery_ns = is_v1beta1 ? 0 : settings->timeout_ns;
    if (!value_read_duration(value_get(section, "recoveryTimeout"), &settings->recovery_ns,
                             error) ||
        !value_read_bool(value_get(section, "blockAdmission"), &settings->blocks_admission, error))
        return false;
    settings->timeout_ns = enabled ? settings->timeout_ns : NEVER;
    settings->recovery_ns = enabled && settings->recovery_ns ? settings->recovery_ns : NEVER;
    settings->blocks_admission &= enabled;
    return read_requeuing(value_get(section, "requeuingStrategy"), settings, error);
}

static bool read_queue_by(struct decoder *decoder, const struct value *value,
                          struct kueue_settings *settings, struct error *error)
{
    const char *text = value_text(value, "");

    if (strncmp(text, LABEL_PREFIX, strlen(LABEL_PREFIX)) == 0) {
        settings->queue_by = QUEUE_BY_LABEL;
        settings->queue_label = symbol_intern(decoder->catalog, text + strlen(LABEL_PREFIX));
    } else if (names_include(NAMES("user", "class"), text)) {
        settings->queue_label = symbol_intern(decoder->catalog, "user");
        settings->queue_by = strcmp(text, "class") == 0 ? QUEUE_BY_CLASS : QUEUE_BY_USER;
    } else if (value) {
        return value_refuse(value, error, "user, class or label:KEY");
    }
    return true;
}

static void note_left_out(struct decoder *decoder, const struct value *all)
{
    manifest_note_not_modelled(decoder, value_at(all, "resources.transformations"),
                               "Kueue's resource transformations: quota counts plain requests");
    manifest_note_not_modelled(decoder, value_at(all, "resources.deviceClassMappings"),
                               "Kueue's device class mappings: claims use no quota");
    manifest_note_not_modelled(decoder, value_get(all, "managedJobsNamespaceSelector"),
                               "Kueue's managedJobsNamespaceSelector: it manages every namespace");
    manifest_note_not_modelled(decoder, value_get(all, "featureGates"),
                               "Kueue's feature gates: all are at their defaults");
}

/* A Configuration has many keys that mean nothing here, but a scenario's unknown key is a mistake.
 */
static bool check_keys(const struct value *section, struct error *error)
{
    const struct {
        const struct value *map;
        const char *const *keys;
    } maps[] = {
        {value_get(section, "fairSharing"), NAMES("enable", "preemptionStrategies")},
        {value_get(section, "waitForPodsReady"),
         NAMES("enable", "timeout", "recoveryTimeout", "blockAdmission", "requeuingStrategy")},
        {value_at(section, "waitForPodsReady.requeuingStrategy"),
         NAMES("timestamp", "backoffLimitCount", "backoffBaseSeconds", "backoffMaxSeconds")},
        {value_get(section, "resources"), NAMES("excludeResourcePrefixes", "quotaCheckStrategy")},
    };

    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        if (maps[i].map && !value_is_scalar(maps[i].map) &&
            !value_check_keys(maps[i].map, maps[i].keys, error))
            return false;
    }
    return !section || value_check_keys(section, SECTION_KEYS, error);
}

bool kueue_settings_read(struct decoder *decoder, const struct value *configuration,
                         const struct value *section, struct kueue_settings *settings,
                         struct error *error)
{
    if (!check_keys(section, error))
        return false;

    const struct value *all =
        section ? value_merge(&decoder->arena, configuration, section) : configuration;
    bool is_v1beta1 = strstr(value_text(value_get(all, "apiVersion"), ""), "/v1beta1");

    *settings = (struct kueue_settings){.excluded_prefixes =
                                            value_at(all, "resources.excludeResourcePrefixes")};
    note_left_out(decoder, configuration);
    return read_fair_sharing(value_get(all, "fairSharing"), is_v1beta1, settings, error) &&
           read_pods_ready(value_get(all, "waitForPodsReady"), is_v1beta1, &settings->pods_ready,
                           error) &&
           value_read_bool(value_get(all, "manageJobsWithoutQueueName"),
                           &settings->manages_unlabelled_jobs, error) &&
           field_read_either(field_of(value_at(all, "resources.quotaCheckStrategy")),
                             "BlockUndeclared", "IgnoreUndeclared", &settings->ignores_undeclared,
                             error) &&
           value_expect(settings->excluded_prefixes, VALUE_LIST, error) &&
           read_queue_by(decoder, value_get(section, "queueBy"), settings, error);
}
