#include "sim/manifests/pods/template_digest.h"

#include <string.h>

#include "core/api/workload.h"
#include "core/base/hash.h"
#include "sim/values/scalar.h"

#define CONTAINERS NAMES("containers", "initContainers")
#define PROBES NAMES("livenessProbe", "readinessProbe", "startupProbe")
#define PULL_POLICY_KEY "imagePullPolicy"

/* Those that the API server fills in, and the zeros that it leaves out. */
static const struct field_default {
    const char *key;
    const char *text;
    const char *const *parents; /* the keys of the maps, or of the lists of maps, that have it */
} defaults[] = {
    {"dnsPolicy", "ClusterFirst", NAMES("spec")},
    {"restartPolicy", "Always", NAMES("spec")},
    {"schedulerName", "default-scheduler", NAMES("spec")},
    {"terminationGracePeriodSeconds", "30", NAMES("spec")},
    {"hostNetwork", "false", NAMES("spec")},
    {"hostPID", "false", NAMES("spec")},
    {"hostIPC", "false", NAMES("spec")},
    {"volumeMode", "Filesystem", NAMES("spec")},
    {"terminationMessagePath", "/dev/termination-log", CONTAINERS},
    {"terminationMessagePolicy", "File", CONTAINERS},
    {"stdin", "false", CONTAINERS},
    {"stdinOnce", "false", CONTAINERS},
    {"tty", "false", CONTAINERS},
    {"protocol", "TCP", NAMES("ports")},
    {"hostPort", "0", NAMES("ports")},
    {"initialDelaySeconds", "0", PROBES},
    {"timeoutSeconds", "1", PROBES},
    {"periodSeconds", "10", PROBES},
    {"successThreshold", "1", PROBES},
    {"failureThreshold", "3", PROBES},
    {"path", "/", NAMES("httpGet")},
    {"scheme", "HTTP", NAMES("httpGet")},
    {"apiVersion", "v1", NAMES("fieldRef")},
    {"divisor", "0", NAMES("resourceFieldRef")},
    {"defaultMode", "420", NAMES("configMap", "secret", "downwardAPI", "projected")},
    {"expirationSeconds", "3600", NAMES("serviceAccountToken")},
    {"readOnly", "false", NAMES("volumeMounts", "persistentVolumeClaim", "nfs")},
    {"iscsiInterface", "default", NAMES("iscsi")},
};

static uint64_t digest_of_text(const char *text)
{
    return *text ? hash_string(text) : 0;
}

static uint64_t digest_of_number(int64_t number)
{
    return hash_word((uint64_t)number + 1);
}

static bool is_spelt(const struct value *value, const char *text)
{
    const struct value wanted = {.text = text, .type = VALUE_STRING};
    int64_t number = 0;
    int64_t wanted_number = 0;

    if (value->type == VALUE_BOOLEAN)
        return strcmp(text, scalar_is_true(value->text) ? "true" : "false") == 0;
    if (value->type == VALUE_NUMBER && scalar_to_integer(value, &number) &&
        scalar_to_integer(&wanted, &wanted_number))
        return number == wanted_number;
    return strcmp(value->text, text) == 0;
}

static const char *default_pull_policy(const char *image)
{
    size_t length = strcspn(image, "@");
    size_t tag = length;

    while (tag > 0 && !strchr(":/", image[tag - 1]))
        tag--;
    if (tag == 0 || image[tag - 1] == '/')
        return length && !image[length] ? "Always" : "IfNotPresent";
    return length - tag == strlen("latest") && strncmp(image + tag, "latest", length - tag) == 0
               ? "Always"
               : "IfNotPresent";
}

static bool has_its_default(const struct value *member, const struct value *map, const char *parent)
{
    if (strcmp(member->key, PULL_POLICY_KEY) == 0)
        return is_spelt(member, default_pull_policy(value_text(value_get(map, "image"), "")));
    for (const struct field_default *each = defaults; each < defaults + COUNT_OF(defaults);
         each++) {
        if (*each->key == *member->key && strcmp(each->key, member->key) == 0)
            return names_include(each->parents, parent) && is_spelt(member, each->text);
    }
    return false;
}

static uint64_t digest_of_scalar(const struct value *value, const struct value *map,
                                 const char *parent)
{
    int64_t number = 0;

    if (names_include(NAMES("labels", "annotations", "nodeSelector", "matchLabels"), parent))
        return strcmp(value->key, TEMPLATE_HASH_LABEL) == 0 ? 0 : hash_string(value->text);
    if (has_its_default(value, map, parent))
        return 0;
    if ((names_include(NAMES("requests", "limits", "overhead", "allocatable"), parent) ||
         names_include(NAMES("sizeLimit", "divisor"), value->key)) &&
        quantity_parse_exact(value->text, &number) == PARSE_OK)
        return digest_of_number(number);
    if (value->type == VALUE_BOOLEAN)
        return digest_of_number(scalar_is_true(value->text));
    if (value->type == VALUE_NUMBER && scalar_to_integer(value, &number))
        return digest_of_number(number);
    return digest_of_text(value->text);
}

/* `key` is the value's own, or that of the list that it is in. Nothing has the digest 0. */
static uint64_t digest_of(const struct value *value, const char *key)
{
    uint64_t digest = 0;

    if (value_is_scalar(value))
        return hash_string(value->text);
    FOR_EACH (item, value_items(value)) {
        if (value->type == VALUE_LIST) {
            digest = hash_word(digest) + digest_of(item, key);
            continue;
        }

        /* The API server keeps the deprecated serviceAccount equal to its successor. */
        bool is_alias = strcmp(item->key, "serviceAccount") == 0 && strcmp(key, "spec") == 0;

        if (item->type == VALUE_NULL || (is_alias && value_get(value, "serviceAccountName")))
            continue;

        uint64_t part =
            value_is_scalar(item) ? digest_of_scalar(item, value, key) : digest_of(item, item->key);

        /* An empty selector takes all, and an absent one nothing. */
        if (part || names_include(NAMES("labelSelector", "namespaceSelector"), item->key))
            digest += hash_word(hash_string(is_alias ? "serviceAccountName" : item->key) ^ part);
    }
    return digest;
}

uint64_t template_digest(const struct value *template)
{
    if (!template)
        return 0;
    return digest_of(template, template->key ? template->key : "");
}
