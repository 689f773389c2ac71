/*
 * A NodePool of karpenter.sh/v1, or of v1beta1. Karpenter checks some rules only after the API
 * server has stored the object, so a dump may break them; there they give a warning.
 */
#include "sim/manifests/addons/karpenter_pool.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

#include "core/base/clock.h"
#include "core/base/hash.h"
#include "sim/manifests/apply.h"
#include "sim/manifests/readers.h"
#include "sim/values/scalar.h"

#define DEFAULT_EXPIRY_NS (720 * HOUR_NS)
#define GO_DURATION "^(([0-9]+[smh])+|0)$"
#define WINDOW_DURATION "^([0-9]+[hm]|[0-9]+h[0-9]+m)(0s)?$"
#define TEMPLATE_FIELDS                                                                        \
    NAMES("requirements", "taints", "startupTaints", "nodeClassRef", "expireAfter", "kubelet", \
          "terminationGracePeriod", "resources")

enum {
    DECIMAL = 10,
    HEAVIEST = 100,
    MOST_BUDGETS = 50,
    MOST_MIN_VALUES = 50,
    LONGEST_LABEL_WORD = 63,
    DEFAULT_PERCENT = 10
};
enum { ALL_REASONS = (1 << BUDGET_REASON_COUNT) - 1 };
enum { AT_LEAST = SELECT_LESS_THAN + 1, AT_MOST };

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;

    regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB);

    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;

    regfree(&compiled);
    return found;
}

static bool is_of_beta(const struct karpenter_pool *pool)
{
    return strstr(value_text(value_get(pool->meta.manifest, "apiVersion"), ""), "beta");
}

static bool refuse_unless_dumped(struct decoder *decoder, const struct karpenter_pool *pool,
                                 const struct value *place, const char *cause, struct error *error)
{
    if (!manifest_is_dumped(pool->meta.manifest))
        return error_at(error, value_origin(place), "%s", cause);
    notes_add(decoder->notes, NOTE_WARNING, value_origin(place), 1, "NodePool %s: %s",
              pool->meta.name, cause);
    return true;
}

/* One that is longer than any run never passes. */
static bool read_duration(const struct value *value, bool may_be_never, int64_t *out_ns,
                          struct error *error)
{
    const char *text = value_text(value, "");

    if (!value)
        return true;
    if (!matches(GO_DURATION, text) && !(may_be_never && strcmp(text, "Never") == 0))
        return value_refuse(value, error, "whole hours, minutes and seconds, such as 1h30m%s",
                            may_be_never ? ", or Never" : "");
    if (duration_parse(text, out_ns) != PARSE_OK)
        *out_ns = NEVER;
    return true;
}

static const char *current_name_of(const char *key)
{
    for (const struct label_alias *alias = label_aliases; alias->key; alias++) {
        if (strcmp(key, alias->key) == 0)
            return alias->current_key;
    }
    return key;
}

static bool is_label_word(const char *text)
{
    size_t length = strlen(text);

    for (size_t i = 0; i < length; i++) {
        if (!isalnum((unsigned char)text[i]) && (!i || i == length - 1 || !strchr("-_.", text[i])))
            return false;
    }
    return length <= LONGEST_LABEL_WORD;
}

/* A value such as `m5.*` or `c,m` would quietly match nothing. */
static bool check_label_value(struct decoder *decoder, const struct karpenter_pool *pool,
                              const struct value *value, struct error *error)
{
    return is_label_word(value_text(value, "")) ||
           refuse_unless_dumped(decoder, pool, value,
                                "a label's value has up to 63 letters and digits, and only - _ . "
                                "between them",
                                error);
}

static bool check_key(const struct value *place, const char *key, struct error *error)
{
    const char *slash = strchr(key, '/');
    const char *name = slash ? slash + 1 : key;

    return (*name && is_label_word(name) && (!slash || matches("^[a-z0-9][-a-z0-9.]*/", key))) ||
           error_at(error, value_origin(place), "\"%s\" is no key such as example.com/name", key);
}

static bool check_label_key(struct decoder *decoder, const struct karpenter_pool *pool,
                            const struct value *place, const char *key, struct error *error)
{
    if (!check_key(place, key, error))
        return false;
    return strcmp(key, CAPACITY_TYPE_LABEL) == 0 ||
           !matches("^((.*\\.)?karpenter\\.sh/.*|kubernetes\\.io/hostname)$", key) ||
           refuse_unless_dumped(decoder, pool, place,
                                "only Karpenter may set kubernetes.io/hostname, and the labels of "
                                "karpenter.sh other than capacity-type",
                                error);
}

static bool read_bound(const struct value *item, int test, struct pool_requirement *requirement,
                       struct error *error)
{
    const struct value *values = value_get(item, "values");
    const char *text = value_text(value_items(values).items, "");

    if (requirement->values.count != 1 || !matches("^\\+?[0-9]+$", text))
        return error_at(error, value_origin(item),
                        "the operator %s takes one whole number that is not negative",
                        value_text(value_get(item, "operator"), ""));
    requirement->bound = MIN(strtoll(text, NULL, DECIMAL), LARGEST_AMOUNT);
    requirement->bound += (test == AT_MOST) - (test == AT_LEAST);
    requirement->test =
        test == AT_MOST || test == SELECT_LESS_THAN ? SELECT_LESS_THAN : SELECT_GREATER_THAN;
    return true;
}

static bool check_values(struct decoder *decoder, const struct karpenter_pool *pool,
                         const struct value *item, const struct pool_requirement *requirement,
                         struct error *error)
{
    bool names_a_capacity_type = false;

    if (!requirement->values.count)
        return error_at(error, value_origin(item), "the operator In needs values");
    if ((int64_t)requirement->values.count < requirement->min_values)
        return error_at(error, value_origin(item), "minValues is above the number of values");
    FOR_EACH (value, requirement->values)
        names_a_capacity_type |= names_include(NAMES("on-demand", "spot", "reserved"),
                                               symbol_text(decoder->catalog, *value));
    return names_a_capacity_type ||
           strcmp(symbol_text(decoder->catalog, requirement->key), CAPACITY_TYPE_LABEL) != 0 ||
           refuse_unless_dumped(decoder, pool, item,
                                "a capacity type is on-demand, spot or reserved", error);
}

static bool read_requirement(struct decoder *decoder, const struct value *item, const void *pool,
                             void *out, struct error *error)
{
    struct pool_requirement *requirement = out;
    int test = 0;

    if (!manifest_expect_fields(decoder, item, NAMES("key", "operator", "values", "minValues"),
                                error) ||
        !manifest_require_symbol(decoder, item, "key", &requirement->key, error) ||
        !value_require(item, "operator", error) ||
        !value_read_choice(value_get(item, "operator"),
                           NAMES("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"),
                           &test, error) ||
        !manifest_read_symbols(decoder, value_get(item, "values"), &requirement->values, error) ||
        !value_read_integer(value_get(item, "minValues"), 1, MOST_MIN_VALUES,
                            &requirement->min_values, error))
        return false;

    const char *key = current_name_of(symbol_text(decoder->catalog, requirement->key));

    requirement->key = symbol_intern(decoder->catalog, key);
    if (!check_label_key(decoder, pool, item, key, error))
        return false;
    if (test >= SELECT_GREATER_THAN)
        return read_bound(item, test, requirement, error);
    requirement->test = (enum selector_operator)test;
    FOR_EACH (value, value_items(value_get(item, "values"))) {
        if (!check_label_value(decoder, pool, value, error))
            return false;
    }
    return test != SELECT_IN || check_values(decoder, pool, item, requirement, error);
}

static bool read_window(struct decoder *decoder, const struct karpenter_pool *pool,
                        const struct value *item, struct node_budget *budget, struct error *error)
{
    const struct value *schedule = value_get(item, "schedule");
    const struct value *duration = value_get(item, "duration");

    budget->duration_ns = NEVER;
    if (!schedule != !duration)
        return error_at(error, value_origin(item), "a budget's schedule and duration go together");
    if (!schedule)
        return true;
    if (!matches(WINDOW_DURATION, value_text(duration, "")))
        return value_refuse(duration, error, "whole hours and minutes, such as 1h30m");
    if (cron_parse(value_text(schedule, ""), &budget->schedule) && !budget->schedule.every_ns)
        return read_duration(duration, false, &budget->duration_ns, error);
    budget->nodes = (struct count_or_percent){0};
    budget->reasons = ALL_REASONS;
    return refuse_unless_dumped(decoder, pool, schedule,
                                "this schedule is no cron schedule such as \"0 9 * * mon-fri\" or "
                                "@daily, so Karpenter would disrupt no node",
                                error);
}

static bool read_budget(struct decoder *decoder, const struct value *item, const void *pool,
                        void *out, struct error *error)
{
    struct node_budget *budget = out;
    const struct value *nodes = value_get(item, "nodes");
    const struct value *reasons = value_get(item, "reasons");
    const char *text = nodes ? value_text(nodes, "") : "10%";

    if (!manifest_expect_fields(decoder, item, NAMES("nodes", "reasons", "schedule", "duration"),
                                error) ||
        !value_expect(reasons, VALUE_LIST, error))
        return false;
    if (!matches("^((100|[0-9]{1,2})%|[0-9]+)$", text))
        return value_refuse(nodes, error, "a count, or a whole percentage up to 100%%");
    budget->nodes.value = (int32_t)MIN(strtoll(text, NULL, DECIMAL), INT32_MAX);
    budget->nodes.percent = strchr(text, '%');
    budget->reasons = reasons ? 0 : ALL_REASONS;
    FOR_EACH (written, value_items(reasons)) {
        int reason = 0;

        if (!value_read_choice(written, NAMES("Empty", "Drifted", "Underutilized"), &reason, error))
            return false;
        budget->reasons |= 1U << reason;
    }
    return read_window(decoder, pool, item, budget, error);
}

static bool read_disruption(struct decoder *decoder, const struct value *disruption,
                            struct karpenter_pool *pool, struct error *error)
{
    static const struct node_budget default_budget = {{DEFAULT_PERCENT, true}, ALL_REASONS, NEVER};
    const struct value *budgets = value_get(disruption, "budgets");
    const struct value *written = value_get(disruption, "consolidationPolicy");
    const struct value *expiry = value_get(disruption, "expireAfter");
    bool is_old_default =
        is_of_beta(pool) && strcmp(value_text(written, ""), "WhenUnderutilized") == 0;
    int policy = WHEN_EMPTY_OR_UNDERUTILIZED;

    pool->consolidate_after_ns = 0;
    if (expiry && !is_of_beta(pool))
        return error_at(error, value_origin(expiry),
                        "in karpenter.sh/v1, expireAfter belongs in spec.template.spec");
    if (!manifest_expect_fields(
            decoder, disruption,
            NAMES("consolidationPolicy", "consolidateAfter", "budgets", "expireAfter"), error) ||
        !value_read_choice(is_old_default ? NULL : written,
                           NAMES("WhenEmptyOrUnderutilized", "WhenEmpty", "Balanced"), &policy,
                           error) ||
        !read_duration(value_get(disruption, "consolidateAfter"), true, &pool->consolidate_after_ns,
                       error) ||
        !read_duration(expiry, true, &pool->expire_after_ns, error) ||
        !MANIFEST_READ_SLICE(decoder, budgets, &pool->budgets, read_budget, pool, error))
        return false;
    pool->policy = (enum consolidation_policy)policy;
    if (!budgets) {
        pool->budgets.items = &default_budget;
        pool->budgets.count = 1;
    }
    return pool->budgets.count <= MOST_BUDGETS ||
           error_at(error, value_origin(budgets), "a NodePool has at most %d budgets",
                    MOST_BUDGETS);
}

static bool read_limits(struct decoder *decoder, const struct value *map,
                        struct karpenter_pool *pool, struct error *error)
{
    VECTOR(struct scalar) limits = {0};

    if (!value_expect(map, VALUE_MAP, error))
        return false;
    FOR_EACH (member, value_items(map)) {
        struct scalar limit = {symbol_intern(decoder->catalog, member->key)};
        const char *text = value_text(member, "");
        bool is_negative = *text == '-';
        enum parse_result result =
            quantity_parse(text + is_negative, limit.name == SYMBOL_CPU, &limit.amount);

        if (result == PARSE_MALFORMED && member->type != VALUE_NULL)
            value_refuse(member, error, "a quantity such as 1000 or 4000Gi");
        if (is_negative)
            limit.amount = 0;
        if (result == PARSE_OK || is_negative)
            vector_push(&limits, limit);
    }
    slice_intern(decoder->catalog, &pool->limits, limits.items, limits.count);
    vector_free(&limits);
    return !error_is_set(error);
}

/* Whatever the order of lists and maps. What is empty counts as absent, as do durations, which have
 * several spellings. */
static uint64_t digest_of(const struct value *value)
{
    const char *text = value_text(value, "");
    uint64_t sum = *text ? hash_string(text) : 0;

    FOR_EACH (item, value_items(value)) {
        uint64_t digest = digest_of(item);

        if (digest && !(item->key && names_include(NAMES("requirements", "expireAfter",
                                                         "terminationGracePeriod"),
                                                   item->key)))
            sum += hash_word(digest ^ hash_string(item->key ? item->key : ""));
    }
    return sum;
}

static bool read_taints(struct decoder *decoder, const struct value *spec,
                        struct karpenter_pool *pool, struct error *error)
{
    const struct value *lists[] = {value_get(spec, "taints"), value_get(spec, "startupTaints")};
    struct taints *taints[] = {&pool->taints, &pool->startup_taints};
    struct map seen = {0};

    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!manifest_read_taints(decoder, lists[i], taints[i], error))
            break;
        FOR_EACH (taint, *taints[i]) {
            check_key(lists[i], symbol_text(decoder->catalog, taint->key), error);
            if (map_put(&seen, (uint64_t)taint->key << 32 | taint->effect, &seen))
                refuse_unless_dumped(decoder, pool, lists[i],
                                     "a taint's key and effect may stand only once among the "
                                     "taints and startupTaints",
                                     error);
        }
    }
    map_free(&seen);
    return !error_is_set(error);
}

static bool read_template(struct decoder *decoder, const struct value *template,
                          struct karpenter_pool *pool, struct error *error)
{
    const struct value *spec = value_get(template, "spec");
    const struct value *labels = value_at(template, "metadata.labels");
    const struct value *annotations = value_at(template, "metadata.annotations");

    pool->expire_after_ns = DEFAULT_EXPIRY_NS;
    pool->termination_grace_ns = NEVER;
    pool->protects_nodes =
        strcmp(value_text(value_get(annotations, DO_NOT_DISRUPT_KEY), ""), "true") == 0;
    if (!manifest_expect_fields(decoder, template, NAMES("metadata", "spec"), error) ||
        !manifest_expect_fields(decoder, spec, TEMPLATE_FIELDS, error) ||
        !manifest_read_labels(decoder, labels, &pool->labels, error))
        return false;
    FOR_EACH (label, value_items(labels)) {
        if (!check_label_key(decoder, pool, label, label->key, error) ||
            !check_label_value(decoder, pool, label, error))
            return false;
    }
    manifest_note_not_modelled(decoder, value_get(spec, "kubelet"),
                               "a NodePool's kubelet settings");
    return read_taints(decoder, spec, pool, error) &&
           MANIFEST_READ_SLICE(decoder, value_get(spec, "requirements"), &pool->requirements,
                               read_requirement, pool, error) &&
           read_duration(value_get(spec, "expireAfter"), true, &pool->expire_after_ns, error) &&
           read_duration(value_get(spec, "terminationGracePeriod"), false,
                         &pool->termination_grace_ns, error);
}

/* A change to the spec is taken to mend it. */
static void read_readiness(struct decoder *decoder, struct field manifest,
                           struct karpenter_pool *pool)
{
    const struct value *ready =
        manifest_find_item(value_at(manifest.value, "status.conditions"), "type", "Ready");

    pool->is_unready = field_get(manifest, "status").mention &&
                       strcmp(value_text(value_get(ready, "status"), ""), "False") == 0;
    if (pool->is_unready)
        notes_add(decoder->notes, NOTE_WARNING, value_origin(ready), 1,
                  "NodePool %s launches nothing, since it is not Ready: %s", pool->meta.name,
                  value_text(value_get(ready, "message"), "its status says so"));
}

static bool read_pool(struct decoder *decoder, struct field manifest, void *object,
                      struct error *error)
{
    struct karpenter_pool *pool = as_editable_karpenter_pool(object);
    const struct value *spec = value_get(manifest.value, "spec");
    const struct value *template = value_get(spec, "template");
    const struct value *replicas = value_get(spec, "replicas");

    if (field_get(manifest, "spec").mention || field_get(manifest, "status").mention)
        read_readiness(decoder, manifest, pool);
    if (!field_get(manifest, "spec").mention)
        return true;
    pool->weight = 0;
    pool->is_idle = !template || replicas;
    if (!manifest_expect_fields(decoder, manifest.value, OBJECT_FIELDS, error) ||
        !manifest_expect_fields(decoder, spec,
                                NAMES("template", "disruption", "limits", "weight", "replicas"),
                                error) ||
        !value_read_integer(value_get(spec, "weight"), 1, HEAVIEST, &pool->weight, error) ||
        !read_limits(decoder, value_get(spec, "limits"), pool, error) ||
        !read_template(decoder, template, pool, error) ||
        !read_disruption(decoder, value_get(spec, "disruption"), pool, error))
        return false;
    pool->template_digest =
        digest_of(template) + hash_word((uint64_t)pool->expire_after_ns +
                                        hash_word((uint64_t)pool->termination_grace_ns));
    manifest_note_not_modelled(decoder, replicas,
                               "a NodePool's replicas: it launches no node and removes none");
    if (!template)
        notes_add(decoder->notes, NOTE_WARNING, value_origin(manifest.value), 1,
                  "NodePool %s has no spec.template, so only its budgets count", pool->meta.name);
    return true;
}

DEFINE_DECODER(karpenter_pool, karpenter_pool, read_pool);
