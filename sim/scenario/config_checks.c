#include "sim/scenario/config_checks.h"

#include <string.h>

#include "core/base/clock.h"
#include "sim/manifests/field.h"

#define EXTENDER_KEYS                                                                        \
    NAMES("urlPrefix", "filterVerb", "preemptVerb", "prioritizeVerb", "weight", "bindVerb",  \
          "enableHTTPS", "tlsConfig", "httpTimeout", "nodeCacheCapable", "managedResources", \
          "ignorable")
#define TLS_KEYS                                                                            \
    NAMES("insecure", "serverName", "certFile", "keyFile", "caFile", "certData", "keyData", \
          "caData")

enum { LEASE_SECONDS = 15, RENEW_SECONDS = 10, RETRY_SECONDS = 2 };

/* Go's decoder converts nothing. */
static const struct {
    enum value_type type;
    const char *wanted;
    const char *const *keys;
} typed_keys[] = {
    {VALUE_NUMBER, "a number without quotes",
     NAMES("parallelism", "percentageOfNodesToScore", "podInitialBackoffSeconds",
           "podMaxBackoffSeconds", "qps", "burst", "weight", "utilization", "maxSkew",
           "hardPodAffinityWeight", "minCandidateNodesPercentage", "minCandidateNodesAbsolute",
           "bindTimeoutSeconds")},
    {VALUE_BOOLEAN, "true or false, without quotes",
     NAMES("enableProfiling", "enableContentionProfiling", "delayCacheUntilActive", "leaderElect",
           "enableHTTPS", "nodeCacheCapable", "ignorable", "ignoredByScheduler", "insecure",
           "ignorePreferredTermsOfExistingPods")},
    {VALUE_STRING, "a string", NAMES("schedulerName", "kubeconfig", "contentType", "urlPrefix")},
};

static bool check_go_duration(const struct value *value, struct error *error)
{
    const char *text = value_text(value, "");
    bool has_unit = *text && strchr("smh", text[strlen(text) - 1]) && !strchr(text, 'd');

    if (!has_unit && (value->type != VALUE_STRING || strcmp(text, "0") != 0))
        return value_refuse(value, error, "a duration such as 15s or 1m30s");
    return value_read_duration(value, &(int64_t){0}, error);
}

bool config_check_types(const struct value *value, struct error *error)
{
    FOR_EACH (item, value_items(value)) {
        const char *key = item->key ? item->key : "";

        if (item->type == VALUE_NULL || strcmp(key, "args") == 0)
            continue;
        for (size_t i = 0; i < COUNT_OF(typed_keys); i++) {
            if (item->type != typed_keys[i].type && names_include(typed_keys[i].keys, key))
                return value_refuse(item, error, "%s", typed_keys[i].wanted);
        }
        if (names_include(NAMES("leaseDuration", "renewDeadline", "retryPeriod", "httpTimeout",
                                "filterTimeout", "bindingTimeout"),
                          key) &&
            !check_go_duration(item, error))
            return false;
        if (!config_check_types(item, error))
            return false;
    }
    return true;
}

bool config_check_qualified_name(const struct value *value, struct error *error)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    const char *text = value_text(value, "");

    return !value ||
           (*text && !text[strspn(text, letters)] && strchr(text, '/') == strrchr(text, '/')) ||
           value_refuse(value, error, "a name such as example.com/name");
}

static bool check_managed_resources(const struct value *extenders, const struct value *extender,
                                    struct error *error)
{
    const struct value *resources = value_get(extender, "managedResources");

    if (!manifest_expect_maps(resources, error))
        return false;
    FOR_EACH (resource, value_items(resources)) {
        const char *name = value_text(value_get(resource, "name"), "");

        if (!value_check_keys(resource, NAMES("name", "ignoredByScheduler"), error) ||
            !config_check_qualified_name(value_get(resource, "name"), error))
            return false;
        if (!strchr(name, '/') || strstr(name, "kubernetes.io/") ||
            strstr(name, "requests.") == name)
            return error_at(
                error, value_origin(resource),
                "an extender manages extended resources only, such as example.com/fpga");
        for (const struct value *other = extenders->items; other <= extender; other++) {
            const struct value *first =
                manifest_find_item(value_get(other, "managedResources"), "name", name);

            if (first && (other != extender || first != resource))
                return error_at(error, value_origin(resource), "%s is managed twice", name);
        }
    }
    return true;
}

static bool check_extenders(const struct value *extenders, struct error *error)
{
    int binders = 0;

    if (!manifest_expect_maps(extenders, error))
        return false;
    FOR_EACH (extender, value_items(extenders)) {
        int64_t weight = 0;

        if (!value_check_keys(extender, EXTENDER_KEYS, error) ||
            !value_check_keys(value_get(extender, "tlsConfig"), TLS_KEYS, error) ||
            !value_read_integer(value_get(extender, "weight"), INT64_MIN, INT64_MAX, &weight,
                                error) ||
            !check_managed_resources(extenders, extender, error))
            return false;
        if (weight <= 0 && *value_text(value_get(extender, "prioritizeVerb"), ""))
            return error_at(error, value_origin(extender),
                            "an extender with a prioritizeVerb needs a weight above 0");
        if (*value_text(value_get(extender, "bindVerb"), "") && ++binders > 1)
            return error_at(error, value_origin(extender), "only one extender may have a bindVerb");
    }
    return true;
}

/* Zero stands for the default. */
static int64_t read_period_ns(const struct value *election, const char *key, int64_t usual_seconds,
                              struct error *error)
{
    int64_t period_ns = 0;

    value_read_duration(value_get(election, key), &period_ns, error);
    return period_ns ? period_ns : usual_seconds * SECOND_NS;
}

static bool check_leader_election(const struct value *election, struct error *error)
{
    bool elects = true;

    if (!value_check_keys(election,
                          NAMES("leaderElect", "leaseDuration", "renewDeadline", "retryPeriod",
                                "resourceLock", "resourceName", "resourceNamespace"),
                          error) ||
        !value_read_bool(value_get(election, "leaderElect"), &elects, error) || !elects)
        return !error_is_set(error);

    int64_t lease_ns = read_period_ns(election, "leaseDuration", LEASE_SECONDS, error);
    int64_t renew_ns = read_period_ns(election, "renewDeadline", RENEW_SECONDS, error);
    int64_t retry_ns = read_period_ns(election, "retryPeriod", RETRY_SECONDS, error);

    if (lease_ns <= renew_ns || renew_ns <= retry_ns)
        error_at(error, value_origin(election),
                 "leaseDuration must be longer than renewDeadline, and that than retryPeriod");
    return !error_is_set(error) && field_read_choice(field_of(value_get(election, "resourceLock")),
                                                     NAMES("leases"), &(int){0}, error);
}

static bool name_the_same(const struct value *a, const struct value *b)
{
    return value_items(a).count + value_items(b).count == 0 || value_equal(a, b);
}

static bool check_common_queue_sort(const struct value *profiles, struct error *error)
{
    FOR_EACH (profile, value_items(profiles)) {
        for (const char *const *path =
                 NAMES("plugins.queueSort.enabled", "plugins.queueSort.disabled");
             *path; path++) {
            if (!name_the_same(value_at(profiles->items, *path), value_at(profile, *path)))
                return error_at(error, value_origin(profile),
                                "plugins.queueSort must be the same in all profiles");
        }
    }
    return true;
}

static bool check_none_removed(const struct value *plugins, struct error *error)
{
    FOR_EACH (plugin, value_items(plugins)) {
        const char *name = value_text(value_get(plugin, "name"), "");

        for (const char *const *removed =
                 NAMES("AzureDiskLimits", "CinderLimits", "EBSLimits", "GCEPDLimits");
             *removed; removed++) {
            if (strcmp(name, *removed) == 0)
                return error_at(error, value_origin(plugin),
                                "kube-scheduler has removed %s; NodeVolumeLimits does its work",
                                name);
        }
    }
    return true;
}

/* A removed plugin may still be disabled. */
static bool check_removed_plugins(const struct value *profiles, struct error *error)
{
    FOR_EACH (profile, value_items(profiles)) {
        if (!check_none_removed(value_get(profile, "pluginConfig"), error))
            return false;
        FOR_EACH (point, value_items(value_get(profile, "plugins"))) {
            if (!check_none_removed(value_get(point, "enabled"), error))
                return false;
        }
    }
    return true;
}

bool config_check_unused_parts(const struct value *config, struct error *error)
{
    return config_check_types(config, error) &&
           check_extenders(value_get(config, "extenders"), error) &&
           check_leader_election(value_get(config, "leaderElection"), error) &&
           check_removed_plugins(value_get(config, "profiles"), error) &&
           check_common_queue_sort(value_get(config, "profiles"), error);
}
