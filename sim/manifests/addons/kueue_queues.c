/* Kueue's flavours, queues, cohorts and priority classes. A patch reads the whole spec again. */
#include "sim/manifests/addons/kueue.h"
#include "sim/manifests/readers.h"
#include "sim/values/scalar.h"

/* In the order of enum stop_policy. */
#define STOP_POLICIES NAMES("None", "Hold", "HoldAndDrain")

#define QUEUE_FIELDS                                                                         \
    NAMES("resourceGroups", "cohortName", "cohort", "queueingStrategy", "namespaceSelector", \
          "flavorFungibility", "preemption", "admissionChecks", "admissionChecksStrategy",   \
          "stopPolicy", "fairSharing", "admissionScope", "concurrentAdmissionPolicy")

static bool read_resource_flavor(struct decoder *decoder, struct field manifest, void *object,
                                 struct error *error)
{
    struct resource_flavor *flavor = as_editable_resource_flavor(object);
    const struct value *spec = value_get(manifest.value, "spec");

    if (!field_get(manifest, "spec").mention)
        return true;
    manifest_note_not_modelled(decoder, value_get(spec, "topologyName"),
                               "Kueue's topology-aware scheduling: quota alone admits a job");
    return manifest_expect_fields(decoder, spec,
                                  NAMES("nodeLabels", "nodeTaints", "tolerations", "topologyName"),
                                  error) &&
           manifest_read_labels(decoder, value_get(spec, "nodeLabels"), &flavor->node_labels,
                                error) &&
           manifest_read_taints(decoder, value_get(spec, "nodeTaints"), &flavor->node_taints,
                                error) &&
           manifest_read_tolerations(decoder, value_get(spec, "tolerations"), &flavor->tolerations,
                                     error);
}

DEFINE_DECODER(resource_flavor, resource_flavor, read_resource_flavor);

static bool read_quota(struct decoder *decoder, const struct value *item, const void *context,
                       void *out, struct error *error)
{
    const struct resource_group *group = context;
    struct flavor_quota *quota = out;

    if (!manifest_expect_fields(decoder, item,
                                NAMES("name", "nominalQuota", "borrowingLimit", "lendingLimit"),
                                error) ||
        !manifest_require_symbol(decoder, item, "name", &quota->resource, error) ||
        !value_require(item, "nominalQuota", error))
        return false;
    if (!symbols_contain(group->resources, quota->resource))
        return error_at(error, value_origin(item), "%s is not among the coveredResources",
                        symbol_text(decoder->catalog, quota->resource));

    bool milli = kueue_counts_thousandths(quota->resource);

    quota->borrowing_limit = quota->lending_limit = NOT_WRITTEN;
    return value_read_quantity(value_get(item, "nominalQuota"), milli, &quota->nominal, error) &&
           value_read_quantity(value_get(item, "borrowingLimit"), milli, &quota->borrowing_limit,
                               error) &&
           value_read_quantity(value_get(item, "lendingLimit"), milli, &quota->lending_limit,
                               error);
}

static bool read_flavor_quotas(struct decoder *decoder, const struct value *item,
                               const void *context, void *out, struct error *error)
{
    const struct resource_group *group = context;
    struct flavor_quotas *flavor = out;

    return manifest_expect_fields(decoder, item, NAMES("name", "resources"), error) &&
           manifest_require_symbol(decoder, item, "name", &flavor->flavor, error) &&
           MANIFEST_READ_SLICE(decoder, value_get(item, "resources"), &flavor->quotas, read_quota,
                               group, error) &&
           (flavor->quotas.count == group->resources.count ||
            error_at(error, value_origin(item),
                     "a flavor needs one quota for each of the coveredResources"));
}

static bool expect_at_most(const struct value *list, size_t most, struct error *error)
{
    return value_items(list).count <= most ||
           error_at(error, value_origin(list), "%s may have %zu items", list->key, most);
}

static bool read_group(struct decoder *decoder, const struct value *item, const void *context,
                       void *out, struct error *error)
{
    struct resource_group *group = out;
    const struct value *resources = value_require(item, "coveredResources", error);
    const struct value *flavors = value_require(item, "flavors", error);

    (void)context;
    return resources && flavors &&
           manifest_expect_fields(decoder, item, NAMES("coveredResources", "flavors"), error) &&
           expect_at_most(resources, MOST_RESOURCES_PER_GROUP, error) &&
           expect_at_most(flavors, MOST_FLAVORS_PER_GROUP, error) &&
           manifest_read_symbols(decoder, resources, &group->resources, error) &&
           MANIFEST_READ_SLICE(decoder, flavors, &group->flavors, read_flavor_quotas, group,
                               error) &&
           (group->flavors.count || value_refuse(flavors, error, "a list of one or more"));
}

static bool check_quota(const struct cluster_queue *queue, const struct flavor_quota *quota,
                        const struct value *place, struct error *error)
{
    if (queue->cohort == SYMBOL_EMPTY &&
        (quota->borrowing_limit != NOT_WRITTEN || quota->lending_limit != NOT_WRITTEN))
        return error_at(error, value_origin(place),
                        "a borrowingLimit or lendingLimit needs a cohort to borrow in");
    return queue->meta.kind == KIND_COHORT || quota->lending_limit <= quota->nominal ||
           error_at(error, value_origin(place), "a lendingLimit may not pass the nominalQuota");
}

/* As Kueue's webhook does. */
static bool check_groups(const struct decoder *decoder, const struct cluster_queue *queue,
                         const struct value *place, struct error *error)
{
    struct map seen[2] = {0}; /* resources, and flavours */
    symbol twice = SYMBOL_ABSENT;

    FOR_EACH (group, queue->groups) {
        FOR_EACH (resource, group->resources)
            twice = map_put(&seen[0], *resource, seen) ? *resource : twice;
        FOR_EACH (flavor, group->flavors) {
            twice = map_put(&seen[1], flavor->flavor, seen) ? flavor->flavor : twice;
            FOR_EACH (quota, flavor->quotas)
                check_quota(queue, quota, place, error);
        }
    }
    map_free(&seen[0]);
    map_free(&seen[1]);
    if (twice != SYMBOL_ABSENT)
        error_at(error, value_origin(place), "%s stands twice in the resourceGroups",
                 symbol_text(decoder->catalog, twice));
    return !error_is_set(error);
}

static bool read_share(struct decoder *decoder, const struct value *spec,
                       const struct value *parent, struct cluster_queue *queue, struct error *error)
{
    const struct value *groups = value_get(spec, "resourceGroups");
    int64_t weight = THOUSANDTHS;
    bool ok =
        field_read_symbol(decoder, field_of(parent), SYMBOL_EMPTY, &queue->cohort, error) &&
        manifest_expect_fields(decoder, value_get(spec, "fairSharing"), NAMES("weight"), error) &&
        value_read_exact_quantity(value_at(spec, "fairSharing.weight"), &weight, error) &&
        expect_at_most(groups, MOST_RESOURCE_GROUPS, error) &&
        MANIFEST_READ_SLICE(decoder, groups, &queue->groups, read_group, NULL, error);

    queue->weight = (double)weight / THOUSANDTHS;
    return ok && check_groups(decoder, queue, groups, error);
}

static bool read_preemption(struct decoder *decoder, const struct value *preemption,
                            struct cluster_queue *queue, struct error *error)
{
    struct field field = field_of(preemption);
    struct field borrowing = field_get(field, "borrowWithinCohort");
    int within = 0;
    int reclaim = 0;

    if (!manifest_expect_fields(
            decoder, preemption,
            NAMES("withinClusterQueue", "reclaimWithinCohort", "borrowWithinCohort"), error) ||
        !manifest_expect_fields(decoder, borrowing.value, NAMES("policy", "maxPriorityThreshold"),
                                error) ||
        !field_read_choice(field_get(field, "withinClusterQueue"),
                           NAMES("Never", "LowerPriority", "LowerOrNewerEqualPriority"), &within,
                           error) ||
        !field_read_choice(field_get(field, "reclaimWithinCohort"),
                           NAMES("Never", "LowerPriority", "Any"), &reclaim, error) ||
        !field_read_either(field_get(borrowing, "policy"), "Never", "LowerPriority",
                           &queue->preempts_while_borrowing, error) ||
        !field_read_int32(field_get(borrowing, "maxPriorityThreshold"), INT32_MIN, INT32_MAX,
                          &queue->borrowing_threshold, error))
        return false;
    queue->within_queue = (enum preemption_policy)within;
    queue->reclaim = reclaim > PREEMPT_LOWER ? PREEMPT_ANY : (enum preemption_policy)reclaim;
    return !queue->preempts_while_borrowing || queue->reclaim != PREEMPT_NEVER ||
           error_at(error, value_origin(borrowing.value),
                    "borrowWithinCohort needs a reclaimWithinCohort other than Never");
}

static bool read_fungibility(struct decoder *decoder, const struct value *fungibility,
                             struct cluster_queue *queue, struct error *error)
{
    int borrowing = 1;
    int preempting = 0;

    if (!manifest_expect_fields(decoder, fungibility,
                                NAMES("whenCanBorrow", "whenCanPreempt", "preference"), error) ||
        !value_read_choice(value_get(fungibility, "whenCanBorrow"),
                           NAMES("TryNextFlavor", "MayStopSearch", "Borrow"), &borrowing, error) ||
        !value_read_choice(value_get(fungibility, "whenCanPreempt"),
                           NAMES("TryNextFlavor", "MayStopSearch", "Preempt"), &preempting, error))
        return false;
    queue->borrowing_tries_next = borrowing == 0;
    queue->preempting_tries_next = preempting == 0;
    return field_read_either(field_of(value_get(fungibility, "preference")),
                             "BorrowingOverPreemption", "PreemptionOverBorrowing",
                             &queue->prefers_preempting, error);
}

static bool read_stop_policy(const struct value *spec, enum stop_policy *out, struct error *error)
{
    int policy = STOP_NONE;
    bool ok = value_read_choice(value_get(spec, "stopPolicy"), STOP_POLICIES, &policy, error);

    *out = (enum stop_policy)policy;
    return ok;
}

static void note_queue_features(struct decoder *decoder, const struct value *spec)
{
    static const char checks[] = "Kueue's admission checks, as for MultiKueue or provisioning: "
                                 "they pass at once";
    const struct value *mode = value_at(spec, "admissionScope.admissionMode");

    manifest_note_not_modelled(decoder, value_get(spec, "admissionChecks"), checks);
    manifest_note_not_modelled(decoder, value_at(spec, "admissionChecksStrategy.admissionChecks"),
                               checks);
    manifest_note_not_modelled(decoder, value_get(spec, "concurrentAdmissionPolicy"),
                               "Kueue's concurrent admission: a job keeps its flavor");
    if (strcmp(value_text(mode, ""), "UsageBasedAdmissionFairSharing") == 0)
        manifest_note_not_modelled(decoder, mode,
                                   "Kueue's admission fair sharing: jobs go by priority and age");
}

static bool read_cluster_queue(struct decoder *decoder, struct field manifest, void *object,
                               struct error *error)
{
    struct cluster_queue *queue = as_editable_cluster_queue(object);
    const struct value *spec = value_get(manifest.value, "spec");
    const struct value *cohort = value_get(spec, "cohortName");

    if (!field_get(manifest, "spec").mention)
        return true;
    note_queue_features(decoder, spec);
    return manifest_expect_fields(decoder, spec, QUEUE_FIELDS, error) &&
           read_share(decoder, spec, cohort ? cohort : value_get(spec, "cohort"), queue, error) &&
           manifest_read_selector(decoder, value_get(spec, "namespaceSelector"),
                                  &queue->namespace_selector, error) &&
           field_read_either(field_of(value_get(spec, "queueingStrategy")), "BestEffortFIFO",
                             "StrictFIFO", &queue->strict, error) &&
           read_stop_policy(spec, &queue->stop, error) &&
           read_preemption(decoder, value_get(spec, "preemption"), queue, error) &&
           read_fungibility(decoder, value_get(spec, "flavorFungibility"), queue, error);
}

DEFINE_DECODER(cluster_queue, cluster_queue, read_cluster_queue);

static bool read_cohort(struct decoder *decoder, struct field manifest, void *object,
                        struct error *error)
{
    const struct value *spec = value_get(manifest.value, "spec");
    const struct value *parent = value_get(spec, "parentName");

    return !field_get(manifest, "spec").mention ||
           (manifest_expect_fields(decoder, spec,
                                   NAMES("parentName", "parent", "resourceGroups", "fairSharing"),
                                   error) &&
            read_share(decoder, spec, parent ? parent : value_get(spec, "parent"),
                       as_editable_cluster_queue(object), error));
}

DEFINE_DECODER(cohort, cluster_queue, read_cohort);

static bool read_local_queue(struct decoder *decoder, struct field manifest, void *object,
                             struct error *error)
{
    struct local_queue *queue = as_editable_local_queue(object);
    const struct value *spec = value_get(manifest.value, "spec");

    return !field_get(manifest, "spec").mention ||
           (value_require(manifest.value, "spec", error) &&
            manifest_expect_fields(decoder, spec,
                                   NAMES("clusterQueue", "stopPolicy", "fairSharing"), error) &&
            manifest_require_symbol(decoder, spec, "clusterQueue", &queue->cluster_queue, error) &&
            read_stop_policy(spec, &queue->stop, error));
}

DEFINE_DECODER(local_queue, local_queue, read_local_queue);

static bool read_workload_priority_class(struct decoder *decoder, struct field manifest,
                                         void *object, struct error *error)
{
    return manifest_expect_fields(decoder, manifest.value,
                                  NAMES("apiVersion", "kind", "metadata", "value", "description"),
                                  error) &&
           field_read_int32(field_get(manifest, "value"), INT32_MIN, 0,
                            &as_editable_workload_priority_class(object)->value, error);
}

DEFINE_DECODER(workload_priority_class, workload_priority_class, read_workload_priority_class);

/* Its manifest is read by sim/controllers/kueue/settings.c, together with the scenario's own
 * section. */
static bool read_configuration(struct decoder *decoder, struct field manifest, void *object,
                               struct error *error)
{
    (void)decoder;
    (void)object;
    return value_expect(manifest.value, VALUE_MAP, error);
}

DEFINE_DECODER(kueue_configuration, object, read_configuration);
