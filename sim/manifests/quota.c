/* ResourceQuota and LimitRange. A quota's status is not read: its use is counted from the objects.
 */
#include "core/api/quota.h"

#include <string.h>

#include "sim/manifests/readers.h"

#define STORAGE_CLASS_INFIX ".storageclass.storage.k8s.io/"

/* In the order of their enums. */
#define SCOPES                                                                             \
    NAMES("Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass", \
          "CrossNamespacePodAffinity", "VolumeAttributesClass")
#define OPERATORS NAMES("In", "NotIn", "Exists", "DoesNotExist")
#define LIMIT_TYPES NAMES("Container", "Pod", "PersistentVolumeClaim")
#define RANGE_MAPS NAMES("min", "max", "default", "defaultRequest", "maxLimitRequestRatio")

/* What follows `prefix`, or NULL if the text does not start so. */
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* `resource` is `pods` or `jobs.batch`. */
static void count_objects(const char *resource, struct hard_limit *limit)
{
    limit->measure = QUOTA_NOTHING;
    for (enum kind kind = 0; kind < KIND_FIRST_CUSTOM; kind++) {
        const struct kind_descriptor *descriptor = kind_descriptor(kind);
        const char *group = after(resource, descriptor->plural);

        if (group && (!*group || *group == '.') &&
            names_include(descriptor->groups, *group ? group + 1 : "core")) {
            limit->measure = QUOTA_OBJECTS;
            limit->kind = kind;
        }
    }
}

static bool is_standard_compute(const char *name)
{
    return names_include(NAMES("cpu", "memory", "ephemeral-storage"), name);
}

static void read_claim_measure(struct catalog *catalog, const char *name, struct hard_limit *limit)
{
    const char *infix = strstr(name, STORAGE_CLASS_INFIX);
    struct text class = {0};

    limit->kind = KIND_CLAIM;
    limit->measure = strstr(name, "requests.storage") ? QUOTA_STORAGE : QUOTA_OBJECTS;
    if (infix) {
        text_append_bytes(&class, name, (size_t)(infix - name));
        limit->storage_class = symbol_intern(catalog, text_string(&class));
    }
    text_free(&class);
}

/* False for a name that the API server refuses. */
static bool read_measure(struct catalog *catalog, const char *name, struct hard_limit *limit)
{
    const char *requested = after(name, "requests.");
    const char *limited = after(name, "limits.");
    const char *resource = requested ? requested : name;

    if (strcmp(name, "pods") == 0) {
        limit->measure = QUOTA_LIVE_PODS;
    } else if (after(name, "count/")) {
        count_objects(after(name, "count/"), limit);
    } else if (strcmp(name, "requests.storage") == 0 || strstr(name, STORAGE_CLASS_INFIX)) {
        read_claim_measure(catalog, name, limit);
    } else if (is_standard_compute(resource) || after(resource, "hugepages-") ||
               (requested && strchr(requested, '/'))) {
        limit->measure = QUOTA_REQUESTS;
        limit->resource = symbol_intern(catalog, resource);
    } else if (limited && is_standard_compute(limited)) {
        limit->measure = QUOTA_LIMITS;
        limit->resource = symbol_intern(catalog, limited);
    } else {
        count_objects(name, limit);
        return strchr(name, '/') ||
               names_include(NAMES("services", "services.loadbalancers", "services.nodeports",
                                   "replicationcontrollers", "resourcequotas", "secrets",
                                   "configmaps", "persistentvolumeclaims"),
                             name);
    }
    return true;
}

static bool read_hard_limit(struct decoder *decoder, const struct value *member,
                            struct hard_limit *limit, struct error *error)
{
    *limit = (struct hard_limit){.name = symbol_intern(decoder->catalog, member->key),
                                 .kind = KIND_POD,
                                 .resource = SYMBOL_ABSENT};
    if (!read_measure(decoder->catalog, member->key, limit))
        return error_at(error, value_origin(member),
                        "a quota cannot limit \"%s\": use a name such as requests.cpu, "
                        "limits.memory, pods, requests.nvidia.com/gpu or count/jobs.batch",
                        member->key);
    if (strstr(member->key, "deviceclass.resource.k8s.io/") ||
        after(member->key, "count/resourceclaims."))
        manifest_note_not_modelled(decoder, member,
                                   "a quota of devices or ResourceClaims: it holds no pod back");
    return value_read_quantity(member, limit->resource == SYMBOL_CPU, &limit->amount, error);
}

static bool read_hard_limits(struct decoder *decoder, const struct value *map,
                             struct resource_quota *quota, struct error *error)
{
    VECTOR(struct hard_limit) limits = {0};
    struct hard_limit limit;

    if (value_items(map).count > MOST_RESOURCE_KINDS)
        return error_at(error, value_origin(map), "more than %d kinds of resource",
                        MOST_RESOURCE_KINDS);
    FOR_EACH (member, value_items(map)) {
        if (member->type != VALUE_NULL && read_hard_limit(decoder, member, &limit, error))
            vector_push(&limits, limit);
    }
    slice_intern(decoder->catalog, &quota->hard, limits.items, limits.count);
    vector_free(&limits);
    return !error_is_set(error);
}

/* An item of `scopes`, or of the selector's expressions. */
static bool read_scope_term(struct decoder *decoder, const struct value *item,
                            struct scope_term *term, struct error *error)
{
    bool is_name = value_is_scalar(item);
    int scope = 0;
    int test = SELECT_EXISTS;

    if (!value_read_choice(is_name ? item : value_require(item, "scopeName", error), SCOPES, &scope,
                           error) ||
        !value_read_choice(is_name ? NULL : value_require(item, "operator", error), OPERATORS,
                           &test, error))
        return false;
    *term = (struct scope_term){(enum quota_scope)scope, (enum selector_operator)test};
    return manifest_read_symbols(decoder, value_get(item, "values"), &term->values, error) &&
           !error_is_set(error);
}

static bool read_scopes(struct decoder *decoder, const struct value *spec,
                        struct resource_quota *quota, struct error *error)
{
    const struct value *lists[] = {value_get(spec, "scopes"),
                                   value_at(spec, "scopeSelector.matchExpressions")};
    VECTOR(struct scope_term) terms = {0};
    struct scope_term term;

    for (size_t i = 0; i < COUNT_OF(lists) && value_expect(lists[i], VALUE_LIST, error); i++) {
        FOR_EACH (item, value_items(lists[i])) {
            if (read_scope_term(decoder, item, &term, error))
                vector_push(&terms, term);
        }
    }
    slice_intern(decoder->catalog, &quota->scopes, terms.items, terms.count);
    vector_free(&terms);
    return !error_is_set(error);
}

static bool read_resource_quota(struct decoder *decoder, struct field manifest, void *object,
                                struct error *error)
{
    struct resource_quota *quota = as_editable_resource_quota(object);
    struct field spec = field_get(manifest, "spec");
    const struct value *hard = value_get(spec.value, "hard");

    return !spec.mention ||
           (manifest_expect_fields(decoder, manifest.value, OBJECT_FIELDS, error) &&
            manifest_expect_fields(decoder, spec.value, NAMES("hard", "scopes", "scopeSelector"),
                                   error) &&
            manifest_expect_fields(decoder, value_get(spec.value, "scopeSelector"),
                                   NAMES("matchExpressions"), error) &&
            value_expect(hard, VALUE_MAP, error) && read_hard_limits(decoder, hard, quota, error) &&
            read_scopes(decoder, spec.value, quota, error));
}

DEFINE_DECODER(resource_quota, resource_quota, read_resource_quota);

struct range_list {
    VECTOR_OF(struct resource_range);
};

/* The quantity of `resource` in the first of the item's maps that has one. */
static const struct value *first_written(const struct value *item, const char *const *maps,
                                         const char *resource)
{
    const struct value *found = NULL;

    for (; *maps && !found; maps++)
        found = value_get(value_get(item, *maps), resource);
    return found;
}

/* A container's default limit is the maximum, and its default request that, or else the minimum. */
static bool read_range(struct decoder *decoder, const struct value *item, const char *resource,
                       struct resource_range *range, struct error *error)
{
    const struct value *limit = first_written(item, NAMES("default", "max"), resource);
    const struct value *request =
        first_written(item, NAMES("defaultRequest", "default", "max", "min"), resource);
    int64_t checked = 0;

    range->resource = symbol_intern(decoder->catalog, resource);
    range->min = range->max = range->max_ratio = NOT_WRITTEN;
    if (range->type == LIMIT_CONTAINER) {
        range->default_limit = symbol_intern(decoder->catalog, value_text(limit, ""));
        range->default_request = symbol_intern(decoder->catalog, value_text(request, ""));
    }
    return value_read_exact_quantity(limit, &checked, error) &&
           value_read_exact_quantity(request, &checked, error) &&
           value_read_exact_quantity(first_written(item, NAMES("min"), resource), &range->min,
                                     error) &&
           value_read_exact_quantity(first_written(item, NAMES("max"), resource), &range->max,
                                     error) &&
           value_read_exact_quantity(first_written(item, NAMES("maxLimitRequestRatio"), resource),
                                     &range->max_ratio, error);
}

static bool read_limit_item(struct decoder *decoder, const struct value *item,
                            struct range_list *ranges, struct error *error)
{
    const struct value *type_name = value_require(item, "type", error);
    int type = 0;

    /* Other systems add types of their own, such as openshift.io/Image. */
    if (!type_name || strchr(value_text(type_name, ""), '/'))
        return type_name != NULL;
    if (!value_read_choice(type_name, LIMIT_TYPES, &type, error) ||
        !manifest_expect_fields(
            decoder, item,
            NAMES("type", "min", "max", "default", "defaultRequest", "maxLimitRequestRatio"),
            error))
        return false;
    for (const char *const *map = RANGE_MAPS; *map; map++) {
        if (!value_expect(value_get(item, *map), VALUE_MAP, error))
            return false;
        FOR_EACH (member, value_items(value_get(item, *map))) {
            struct resource_range range = {.type = (enum limit_type)type};

            if (first_written(item, RANGE_MAPS, member->key) != member)
                continue;
            if (ranges->count == MOST_RESOURCE_KINDS)
                return error_at(error, value_origin(member), "more than %d kinds of resource",
                                MOST_RESOURCE_KINDS);
            if ((type != LIMIT_CLAIM && !manifest_check_resource_name(member, error)) ||
                !read_range(decoder, item, member->key, &range, error))
                return false;
            vector_push(ranges, range);
        }
    }
    return true;
}

static bool read_limit_range(struct decoder *decoder, struct field manifest, void *object,
                             struct error *error)
{
    struct field spec = field_get(manifest, "spec");
    const struct value *items = value_get(spec.value, "limits");
    struct range_list ranges = {0};

    if (!spec.mention)
        return true;
    if (!manifest_expect_fields(decoder, manifest.value, OBJECT_FIELDS, error) ||
        !manifest_expect_fields(decoder, spec.value, NAMES("limits"), error) ||
        !manifest_expect_maps(items, error))
        return false;
    FOR_EACH (item, value_items(items)) {
        if (!read_limit_item(decoder, item, &ranges, error))
            break;
    }
    slice_intern(decoder->catalog, &as_editable_limit_range(object)->ranges, ranges.items,
                 ranges.count);
    vector_free(&ranges);
    return !error_is_set(error);
}

DEFINE_DECODER(limit_range, limit_range, read_limit_range);
