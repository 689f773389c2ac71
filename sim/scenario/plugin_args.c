/* A profile's pluginConfig. */
#include <string.h>

#include "sim/extensions/libraries.h"
#include "sim/manifests/field.h"
#include "sim/scenario/config_checks.h"
#include "sim/scenario/scheduler_config.h"

enum { HEAVIEST_RESOURCE = 100, HIGHEST_SHAPE_SCORE = 10, HEAVIEST_HARD_AFFINITY = 100 };

#define ARGS(...) NAMES("apiVersion", "kind", __VA_ARGS__)

/* Leaves the default if the key is absent. */
static bool read_up_to(const struct value *map, const char *key, int32_t most, int32_t *out,
                       struct error *error)
{
    int64_t number = *out;
    bool ok = value_read_integer(value_get(map, key), 0, most, &number, error);

    *out = (int32_t)number;
    return ok;
}

static bool read_resource(struct decoder *decoder, const struct value *item, const void *heaviest,
                          void *out, struct error *error)
{
    struct weighted_name *resource = out;

    if (!weighted_name_read(decoder, item, NULL, resource, error) ||
        !read_up_to(item, "weight", *(const int32_t *)heaviest, &resource->weight, error))
        return false;
    resource->weight = MAX(resource->weight, 1);
    return true;
}

static bool read_resources(struct decoder *decoder, const struct value *parent, int32_t heaviest,
                           struct weighted_names *resources, struct error *error)
{
    struct weighted_names written = {0};

    if (!MANIFEST_READ_SLICE(decoder, value_get(parent, "resources"), &written, read_resource,
                             &heaviest, error))
        return false;
    if (written.count > MOST_SCALARS_PER_POD)
        return error_at(error, value_origin(parent), "more than %d resources",
                        MOST_SCALARS_PER_POD);
    if (written.count)
        *resources = written;
    return true;
}

static bool read_point(struct decoder *decoder, const struct value *item, const void *context,
                       void *out, struct error *error)
{
    struct utilization_point *point = out;

    (void)decoder;
    (void)context;
    return value_check_keys(item, NAMES("utilization", "score"), error) &&
           read_up_to(item, "utilization", WHOLE_PERCENT, &point->utilization, error) &&
           read_up_to(item, "score", HIGHEST_SHAPE_SCORE, &point->score, error);
}

static bool read_ratio(struct decoder *decoder, const struct value *strategy,
                       struct plugin_args *args, struct error *error)
{
    const struct value *ratio = value_get(strategy, "requestedToCapacityRatio");
    const struct value *shape = value_get(ratio, "shape");

    if (!value_check_keys(ratio, NAMES("shape"), error) ||
        !MANIFEST_READ_SLICE(decoder, shape, &args->fit.shape, read_point, NULL, error))
        return false;
    for (size_t i = 1; i < args->fit.shape.count; i++) {
        if (args->fit.shape.items[i].utilization <= args->fit.shape.items[i - 1].utilization)
            return error_at(error, value_origin(&shape->items[i]),
                            "utilization must rise from each point of the shape to the next");
    }
    return args->fit.shape.count || args->fit.strategy != REQUESTED_TO_CAPACITY_RATIO ||
           error_at(error, value_origin(strategy),
                    "RequestedToCapacityRatio needs points in requestedToCapacityRatio.shape");
}

static bool read_fit(struct decoder *decoder, const struct value *value, struct plugin_args *args,
                     struct error *error)
{
    const struct value *strategy = value_get(value, "scoringStrategy");
    const struct value *groups = value_get(value, "ignoredResourceGroups");
    int type = LEAST_ALLOCATED;

    if (!value_check_keys(strategy, NAMES("type", "resources", "requestedToCapacityRatio"),
                          error) ||
        (strategy && !value_require(strategy, "type", error)) ||
        !value_read_choice(value_get(strategy, "type"),
                           NAMES("LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"),
                           &type, error) ||
        !manifest_read_symbols(decoder, value_get(value, "ignoredResources"),
                               &args->fit.ignored_resources, error) ||
        !manifest_read_symbols(decoder, groups, &args->fit.ignored_resource_groups, error))
        return false;
    FOR_EACH (group, value_items(groups)) {
        if (!config_check_qualified_name(group, error))
            return false;
        if (strchr(group->text, '/'))
            return value_refuse(group, error, "a resource group, which has no slash");
    }
    FOR_EACH (resource, value_items(value_get(value, "ignoredResources"))) {
        if (!config_check_qualified_name(resource, error))
            return false;
    }
    args->fit.strategy = (enum scoring_strategy)type;
    return read_resources(decoder, strategy, HEAVIEST_RESOURCE, &args->fit.resources, error) &&
           read_ratio(decoder, strategy, args, error);
}

/* The first item of a list that has the `name` of an earlier one is an error. */
static bool check_names_differ(const struct value *list, struct error *error)
{
    FOR_EACH (item, value_items(list)) {
        const char *name = value_text(value_get(item, "name"), "");

        if (manifest_find_item(list, "name", name) != item)
            return error_at(error, value_origin(item), "%s lists \"%s\" twice", list->key, name);
    }
    return true;
}

static bool read_balanced(struct decoder *decoder, const struct value *value,
                          struct plugin_args *args, struct error *error)
{
    return read_resources(decoder, value, 1, &args->balanced_resources, error) &&
           check_names_differ(value_get(value, "resources"), error);
}

static bool read_node_affinity(struct decoder *decoder, const struct value *value,
                               struct plugin_args *args, struct error *error)
{
    const struct value *added = value_get(value, "addedAffinity");

    return value_check_keys(added,
                            NAMES("requiredDuringSchedulingIgnoredDuringExecution",
                                  "preferredDuringSchedulingIgnoredDuringExecution"),
                            error) &&
           manifest_read_node_affinity(decoder, added, &args->added_affinity, error);
}

static bool read_spread(struct decoder *decoder, const struct value *value,
                        struct plugin_args *args, struct error *error)
{
    const struct value *constraints = value_get(value, "defaultConstraints");
    bool listed = false;

    if (!field_read_either(field_of(value_get(value, "defaultingType")), "System", "List", &listed,
                           error) ||
        !manifest_read_spread(decoder, constraints, (struct labels){0}, &args->spread.defaults,
                              error))
        return false;
    FOR_EACH (constraint, value_items(constraints)) {
        if (value_get(constraint, "labelSelector"))
            return error_at(error, value_origin(constraint),
                            "a default constraint takes no labelSelector: each pod's is deduced");
        if (!value_check_keys(constraint, SPREAD_CONSTRAINT_FIELDS, error) ||
            !config_check_qualified_name(value_get(constraint, "topologyKey"), error))
            return false;
    }
    args->spread.system_defaults = !listed;
    return listed || !args->spread.defaults.count ||
           error_at(error, value_origin(constraints),
                    "defaultConstraints need defaultingType: List");
}

static bool read_pod_affinity(struct decoder *decoder, const struct value *value,
                              struct plugin_args *args, struct error *error)
{
    (void)decoder;
    return read_up_to(value, "hardPodAffinityWeight", HEAVIEST_HARD_AFFINITY,
                      &args->affinity.hard_weight, error) &&
           value_read_bool(value_get(value, "ignorePreferredTermsOfExistingPods"),
                           &args->affinity.ignores_preferred_terms_of_existing_pods, error);
}

static bool read_preemption(struct decoder *decoder, const struct value *value,
                            struct plugin_args *args, struct error *error)
{
    (void)decoder;
    return read_up_to(value, "minCandidateNodesPercentage", WHOLE_PERCENT,
                      &args->preemption.min_candidate_percentage, error) &&
           read_up_to(value, "minCandidateNodesAbsolute", INT32_MAX,
                      &args->preemption.min_candidates, error) &&
           (args->preemption.min_candidate_percentage || args->preemption.min_candidates ||
            error_at(error, value_origin(value),
                     "minCandidateNodesPercentage and minCandidateNodesAbsolute cannot both be 0"));
}

static bool read_volume_binding(struct decoder *decoder, const struct value *value,
                                struct plugin_args *args, struct error *error)
{
    const struct value *timeout = value_get(value, "bindTimeoutSeconds");

    manifest_note_not_modelled(
        decoder, value_get(value, "shape"),
        "VolumeBinding's shape is ignored: where capacity is scored, the default shape is used");
    return value_read_integer(timeout, 0, INT64_MAX, &(int64_t){0}, error) &&
           field_read_seconds(field_of(timeout), args->bind_timeout_ns, &args->bind_timeout_ns,
                              error);
}

static bool read_service_affinity(struct decoder *decoder, const struct value *value,
                                  struct plugin_args *args, struct error *error)
{
    manifest_note_not_modelled(decoder, value_get(value, "antiAffinityLabelsPreference"),
                               "ServiceAffinity's antiAffinityLabelsPreference is ignored");
    return manifest_read_symbols(decoder, value_get(value, "affinityLabels"), &args->service_labels,
                                 error);
}

static const struct args_format {
    const char *plugin;
    const char *const *keys;
    /* NULL where they are timeouts that a simulated plugin never meets. */
    bool (*read)(struct decoder *decoder, const struct value *value, struct plugin_args *args,
                 struct error *error);
} formats[] = {
    {"NodeResourcesFit", ARGS("scoringStrategy", "ignoredResources", "ignoredResourceGroups"),
     read_fit},
    {"NodeResourcesBalancedAllocation", ARGS("resources"), read_balanced},
    {"NodeAffinity", ARGS("addedAffinity"), read_node_affinity},
    {"PodTopologySpread", ARGS("defaultingType", "defaultConstraints"), read_spread},
    {"InterPodAffinity", ARGS("hardPodAffinityWeight", "ignorePreferredTermsOfExistingPods"),
     read_pod_affinity},
    {"DefaultPreemption", ARGS("minCandidateNodesPercentage", "minCandidateNodesAbsolute"),
     read_preemption},
    {"VolumeBinding", ARGS("bindTimeoutSeconds", "shape"), read_volume_binding},
    {"DynamicResources", ARGS("filterTimeout", "bindingTimeout"), NULL},
    {"ServiceAffinity", ARGS("affinityLabels", "antiAffinityLabelsPreference"),
     read_service_affinity},
};

static bool check_args(const struct args_format *format, const struct value *value,
                       struct error *error)
{
    struct text kind = {0};

    text_printf(&kind, "%sArgs", format->plugin);

    bool ok = value_check_keys(value, format->keys, error) &&
              value_read_choice(value_get(value, "kind"), NAMES(kind.items), &(int){0}, error) &&
              config_check_types(value, error);

    text_free(&kind);
    return ok;
}

/* kube-scheduler accepts arguments for any name, since it may be that of a plugin from outside. */
static bool read_item(struct decoder *decoder, const struct value *item, struct plugin_args *args,
                      struct error *error)
{
    const char *known[COUNT_OF(formats) + 1] = {0};
    const struct value *value = value_get(item, "args");
    const char *name = "";

    if (!value_check_keys(item, NAMES("name", "args"), error) ||
        !value_require(item, "name", error) ||
        !value_read_string(value_get(item, "name"), &name, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(formats[i].plugin, name) == 0)
            return check_args(&formats[i], value, error) &&
                   (!formats[i].read || formats[i].read(decoder, value, args, error));
        known[i] = formats[i].plugin;
    }

    const struct schedsim_plugin *loaded = library_plugin_named(name);
    const char *nearest = names_nearest(known, name);

    if (loaded && loaded->args) {
        value = value_with(&decoder->arena, value, "apiVersion", NULL);
        return value_check_keys(value_with(&decoder->arena, value, "kind", NULL), loaded->args,
                                error);
    }
    if (nearest)
        notes_add(decoder->notes, NOTE_WARNING, value_origin(item), 1,
                  "the arguments of %s are ignored; did you mean %s?", name, nearest);
    else
        notes_add(decoder->notes, NOTE_NOT_MODELLED, value_origin(item), 1,
                  "the arguments of %s are ignored", name);
    return true;
}

bool plugin_args_read(struct decoder *decoder, const struct value *plugin_config,
                      struct plugin_args *args, struct error *error)
{
    if (!manifest_expect_maps(plugin_config, error))
        return false;
    args->written = plugin_config;
    FOR_EACH (item, value_items(plugin_config)) {
        if (!read_item(decoder, item, args, error))
            return false;
    }
    return check_names_differ(plugin_config, error);
}
