/*
 * A NodePool of karpenter.sh/v1, or of v1beta1. Karpenter checks some rules only after the API
 * server has stored the object, so a dump may break them; there they give a warning.
 */
#include "sim/manifests/addons/karpenter_pool.h"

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
    static const char *const renamed[][2] = {
        {"failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"},
        {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"},
        {"beta.kubernetes.io/arch", ARCH_LABEL},
        {"beta.kubernetes.io/os", OS_LABEL},
        {"beta.kubernetes.io/instance-type", INSTANCE_TYPE_LABEL},
    };

    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (strcmp(key, renamed[i][0]) == 0)
            return renamed[i][1];
    }
    return key;
}

static bool check_label_key(struct decoder *decoder, const struct karpenter_pool *pool,
                            const struct value *place, const char *key, struct error *error)
{
    return strcmp(key, CAPACITY_TYPE_LABEL) == 0 ||
           !matches("^(karpenter\\.sh/.*|kubernetes\\.io/hostname)$", key) ||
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
    bool is_of_beta = strcmp(value_text(written, ""), "WhenUnderutilized") == 0 &&
                      strstr(value_text(value_get(pool->meta.manifest, "apiVersion"), ""), "beta");
    int policy = WHEN_EMPTY_OR_UNDERUTILIZED;

    pool->consolidate_after_ns = 0;
    if (!manifest_expect_fields(
            decoder, disruption,
            NAMES("consolidationPolicy", "consolidateAfter", "budgets", "expireAfter"), error) ||
        !value_read_choice(is_of_beta ? NULL : written,
                           NAMES("WhenEmptyOrUnderutilized", "WhenEmpty", "Balanced"), &policy,
                           error) ||
        !read_duration(value_get(disruption, "consolidateAfter"), true, &pool->consolidate_after_ns,
                       error) ||
        !read_duration(value_get(disruption, "expireAfter"), true, &pool->expire_after_ns, error) ||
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

static bool read_template(struct decoder *decoder, const struct value *template,
                          struct karpenter_pool *pool, struct error *error)
{
    const struct value *spec = value_get(template, "spec");
    const struct value *labels = value_at(template, "metadata.labels");
    const struct value *annotations = value_at(template, "metadata.annotations");
    struct taints startup_taints = {0};

    pool->expire_after_ns = DEFAULT_EXPIRY_NS;
    pool->termination_grace_ns = NEVER;
    pool->protects_nodes =
        strcmp(value_text(value_get(annotations, DO_NOT_DISRUPT_KEY), ""), "true") == 0;
    if (!manifest_expect_fields(decoder, template, NAMES("metadata", "spec"), error) ||
        !manifest_expect_fields(decoder, spec, TEMPLATE_FIELDS, error) ||
        !manifest_read_labels(decoder, labels, &pool->labels, error))
        return false;
    FOR_EACH (label, value_items(labels)) {
        if (!check_label_key(decoder, pool, label, label->key, error))
            return false;
    }
    manifest_note_not_modelled(decoder, value_get(spec, "kubelet"),
                               "a NodePool's kubelet settings");
    return manifest_read_taints(decoder, value_get(spec, "taints"), &pool->taints, error) &&
           manifest_read_taints(decoder, value_get(spec, "startupTaints"), &startup_taints,
                                error) &&
           MANIFEST_READ_SLICE(decoder, value_get(spec, "requirements"), &pool->requirements,
                               read_requirement, pool, error) &&
           read_duration(value_get(spec, "expireAfter"), true, &pool->expire_after_ns, error) &&
           read_duration(value_get(spec, "terminationGracePeriod"), false,
                         &pool->termination_grace_ns, error);
}

static bool read_pool(struct decoder *decoder, struct field manifest, void *object,
                      struct error *error)
{
    struct karpenter_pool *pool = as_editable_karpenter_pool(object);
    const struct value *spec = value_get(manifest.value, "spec");
    const struct value *template = value_get(spec, "template");
    const struct value *replicas = value_get(spec, "replicas");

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
