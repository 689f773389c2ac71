/* The owners of pods: Deployments, ReplicaSets, StatefulSets, DaemonSets and Jobs. */
#include <string.h>

#include "core/api/workload.h"
#include "core/base/clock.h"
#include "sim/manifests/pods/template_digest.h"
#include "sim/manifests/readers.h"

enum { DEFAULT_BACKOFF_LIMIT = 6, DEFAULT_ROLLING_PERCENT = 25 };

static bool read_template(struct decoder *decoder, struct field template, struct workload *workload,
                          struct error *error)
{
    if (!template.mention)
        return true;

    const struct pod_shape *old = workload->template;
    bool edits = old && !template.before && template.mention == MENTION_IN_PART;
    struct pod_shape draft = edits ? *old : shape_draft(workload->meta.namespace);

    /* No admission acts on a template, so the manifest is the whole truth where there is one. */
    if (!manifest_read_shape(decoder, edits ? template : field_of(template.value), &draft,
                             &workload->pod_duration_ns, error))
        return false;
    draft.owner = (struct owner){0};
    workload->revision = template_digest(template.value);
    workload->pod_template = template.value;
    workload->pod_spec = value_get(template.value, "spec");
    workload->template = template.value ? shape_intern(decoder->catalog, &draft) : NULL;
    shape_release(old);
    return field_read_symbol(decoder, field_get(field_get(template, "spec"), "nodeName"),
                             SYMBOL_EMPTY, &workload->template_node, error);
}

/* A ReplicationController's selector is a plain map, and is its template's labels by default. */
static bool read_selector(struct decoder *decoder, struct field selector, struct workload *workload,
                          struct error *error)
{
    struct labels labels = workload->template ? workload->template->labels : (struct labels){0};

    if (!selector.mention)
        return true;
    if (workload->meta.kind != KIND_REPLICATION_CONTROLLER)
        return manifest_read_selector(decoder, selector.value, &workload->selector, error);
    if (selector.value && !manifest_read_labels(decoder, selector.value, &labels, error))
        return false;
    workload->selector = labels.count
                             ? selector_with_labels(decoder->catalog, (struct selector){0}, labels)
                             : selector_of_nothing();
    return true;
}

static bool read_limit(struct field field, struct count_or_percent fallback,
                       struct count_or_percent *out, struct error *error)
{
    if (!field_read_count_or_percent(field, out, error))
        return false;
    if (!out->set)
        *out = fallback;
    return true;
}

static bool read_update_policy(struct decoder *decoder, struct field spec,
                               struct workload *workload, struct error *error)
{
    const struct count_or_percent quarter = {DEFAULT_ROLLING_PERCENT, true, true};
    const struct count_or_percent one = {1, false, true};
    bool deploys = workload->meta.kind == KIND_DEPLOYMENT;
    struct update_policy *update = &workload->update;
    struct field strategy = field_get(spec, deploys ? "strategy" : "updateStrategy");
    struct field rolling = field_get(strategy, "rollingUpdate");
    struct field surge = field_get(rolling, "maxSurge");
    bool other = update->strategy != UPDATE_ROLLING;

    if (!manifest_expect_fields(decoder, strategy.value, NAMES("type", "rollingUpdate"), error) ||
        !manifest_expect_fields(decoder, rolling.value,
                                NAMES("maxSurge", "maxUnavailable", "partition"), error) ||
        !field_read_either(field_get(strategy, "type"), "RollingUpdate",
                           deploys ? "Recreate" : "OnDelete", &other, error) ||
        !read_limit(surge, deploys ? quarter : (struct count_or_percent){0}, &update->max_surge,
                    error))
        return false;
    update->strategy = !other ? UPDATE_ROLLING : deploys ? UPDATE_RECREATE : UPDATE_ON_DELETE;
    return read_limit(field_get(rolling, "maxUnavailable"), deploys ? quarter : one,
                      &update->max_unavailable, error) &&
           field_read_int32(field_get(rolling, "partition"), 0, 0, &update->partition, error) &&
           field_read_bool(field_get(spec, "paused"), &update->paused, error);
}

static bool read_stateful_set(struct field spec, struct workload *workload, struct error *error)
{
    struct field start = field_get(field_get(spec, "ordinals"), "start");

    return field_read_either(field_get(spec, "podManagementPolicy"), "OrderedReady", "Parallel",
                             &workload->parallel, error) &&
           field_read_int32(start, 0, 0, &workload->first_ordinal, error) &&
           (workload->first_ordinal <= INT32_MAX - MOST_REPLICAS ||
            value_refuse(start.value, error, "at most %d", INT32_MAX - MOST_REPLICAS)) &&
           manifest_expect_maps(value_get(spec.value, "volumeClaimTemplates"), error);
}

/* Exit codes are not simulated, so only a rule about disruptions can ever apply. */
static void read_failure_policy(struct field policy, struct job_policy *job)
{
    if (!policy.mention)
        return;
    job->on_disruption = DISRUPTION_COUNTS;
    job->waits_for_failure |= policy.value != NULL;
    FOR_EACH (rule, value_items(value_get(policy.value, "rules"))) {
        const char *action = value_text(value_get(rule, "action"), "");
        const struct value *condition =
            manifest_find_item(value_get(rule, "onPodConditions"), "type", "DisruptionTarget");

        if (!condition ||
            strcasecmp(value_text(value_get(condition, "status"), "True"), "True") != 0)
            continue;
        if (strcmp(action, "Ignore") == 0)
            job->on_disruption = DISRUPTION_IS_IGNORED;
        else if (strcmp(action, "FailJob") == 0)
            job->on_disruption = DISRUPTION_FAILS_JOB;
        else if (strcmp(action, "FailIndex") == 0)
            job->on_disruption = DISRUPTION_FAILS_INDEX;
        return;
    }
}

static bool has_condition(struct field status, const char *type)
{
    const struct value *condition =
        manifest_find_item(value_get(status.value, "conditions"), "type", type);

    return strcasecmp(value_text(value_get(condition, "status"), ""), "True") == 0;
}

static bool read_job_status(struct decoder *decoder, struct field status, struct job_policy *job,
                            struct error *error)
{
    /* SuccessCriteriaMet and FailureTarget settle the outcome while its pods terminate. */
    if (status.mention)
        job->finished = has_condition(status, "Complete") || has_condition(status, "Failed") ||
                        has_condition(status, "SuccessCriteriaMet") ||
                        has_condition(status, "FailureTarget");
    return field_read_int32(field_get(status, "succeeded"), 0, 0, &job->succeeded, error) &&
           field_read_int32(field_get(status, "failed"), 0, 0, &job->failed, error) &&
           field_read_time(decoder, field_get(status, "startTime"), NEVER, &job->start_ns, error);
}

static void read_manager(struct decoder *decoder, struct field manager, struct job_policy *job)
{
    static const char *const own_name = "kubernetes.io/job-controller";

    if (!manager.mention)
        return;
    job->is_managed_elsewhere = strcmp(value_text(manager.value, own_name), own_name) != 0;
    if (job->is_managed_elsewhere && !job->finished)
        manifest_note_not_modelled(decoder, manager.value,
                                   "Jobs that are managedBy another controller get no pods");
}

static bool read_job(struct decoder *decoder, struct field spec, struct job_policy *job,
                     struct error *error)
{
    struct field completions = field_get(spec, "completions");
    bool per_index = value_get(spec.value, "backoffLimitPerIndex");

    if (completions.mention)
        job->runs_a_queue = !completions.value;
    read_manager(decoder, field_get(spec, "managedBy"), job);
    if (!field_read_either(field_get(spec, "podReplacementPolicy"), "TerminatingOrFailed", "Failed",
                           &job->waits_for_failure, error))
        return false;
    read_failure_policy(field_get(spec, "podFailurePolicy"), job);
    return field_read_int32(completions, 0, 0, &job->completions, error) &&
           field_read_int32(field_get(spec, "backoffLimit"), 0,
                            per_index ? INT32_MAX : DEFAULT_BACKOFF_LIMIT, &job->backoff_limit,
                            error) &&
           field_read_int32(field_get(spec, "backoffLimitPerIndex"), 0, -1,
                            &job->backoff_limit_per_index, error) &&
           field_read_int32(field_get(spec, "maxFailedIndexes"), 0, INT32_MAX,
                            &job->max_failed_indexes, error) &&
           manifest_expect_maps(value_at(spec.value, "successPolicy.rules"), error) &&
           field_read_seconds(field_get(spec, "activeDeadlineSeconds"), NEVER, &job->deadline_ns,
                              error) &&
           field_read_either(field_get(spec, "completionMode"), "NonIndexed", "Indexed",
                             &job->indexed, error) &&
           field_read_bool(field_get(spec, "suspend"), &job->suspended, error);
}

static bool read_own_fields(struct decoder *decoder, struct field manifest,
                            struct workload *workload, struct error *error)
{
    struct field spec = field_get(manifest, "spec");

    switch (workload->meta.kind) {
    case KIND_DEPLOYMENT:
    case KIND_DAEMON_SET:
        return read_update_policy(decoder, spec, workload, error);
    case KIND_STATEFUL_SET:
        return read_update_policy(decoder, spec, workload, error) &&
               read_stateful_set(spec, workload, error);
    case KIND_JOB:
        return read_job_status(decoder, field_get(manifest, "status"), &workload->job, error) &&
               read_job(decoder, spec, &workload->job, error);
    default:
        return true;
    }
}

static const char *const *spec_fields_of(enum kind kind)
{
    static const char *const replica_set[] = {"replicas", "selector", "template", "minReadySeconds",
                                              NULL};
    static const char *const deployment[] = {"replicas",
                                             "selector",
                                             "template",
                                             "minReadySeconds",
                                             "strategy",
                                             "paused",
                                             "revisionHistoryLimit",
                                             "progressDeadlineSeconds",
                                             NULL};
    static const char *const stateful_set[] = {"replicas",
                                               "selector",
                                               "template",
                                               "minReadySeconds",
                                               "updateStrategy",
                                               "revisionHistoryLimit",
                                               "serviceName",
                                               "podManagementPolicy",
                                               "ordinals",
                                               "volumeClaimTemplates",
                                               "persistentVolumeClaimRetentionPolicy",
                                               NULL};
    static const char *const daemon_set[] = {
        "selector", "template", "minReadySeconds", "updateStrategy", "revisionHistoryLimit", NULL};
    static const char *const job[] = {"parallelism",
                                      "completions",
                                      "selector",
                                      "template",
                                      "manualSelector",
                                      "activeDeadlineSeconds",
                                      "backoffLimit",
                                      "backoffLimitPerIndex",
                                      "maxFailedIndexes",
                                      "completionMode",
                                      "suspend",
                                      "podFailurePolicy",
                                      "successPolicy",
                                      "podReplacementPolicy",
                                      "ttlSecondsAfterFinished",
                                      "managedBy",
                                      NULL};
    static const char *const *const fields[] = {
        [KIND_DEPLOYMENT] = deployment,
        [KIND_REPLICA_SET] = replica_set,
        [KIND_REPLICATION_CONTROLLER] = replica_set,
        [KIND_STATEFUL_SET] = stateful_set,
        [KIND_DAEMON_SET] = daemon_set,
        [KIND_JOB] = job,
    };

    return fields[kind];
}

/* A Job never runs more pods than it has completions, so any parallelism above that will do. */
static bool check_count(struct field count, struct workload *workload, struct error *error)
{
    if (workload->replicas > MOST_REPLICAS && workload->meta.kind == KIND_JOB &&
        !workload->job.runs_a_queue && workload->job.completions <= MOST_REPLICAS)
        workload->replicas = MOST_REPLICAS;
    return workload->replicas <= MOST_REPLICAS ||
           value_refuse(count.value, error, "at most %d", MOST_REPLICAS);
}

static bool read_workload(struct decoder *decoder, struct field manifest, void *object,
                          struct error *error)
{
    struct workload *workload = as_editable_workload(object);
    struct field spec = field_get(manifest, "spec");
    struct field count =
        field_get(spec, workload->meta.kind == KIND_JOB ? "parallelism" : "replicas");

    return manifest_expect_fields(decoder, manifest.value, OBJECT_FIELDS, error) &&
           manifest_expect_fields(decoder, spec.value, spec_fields_of(workload->meta.kind),
                                  error) &&
           field_read_owner(decoder, field_get(field_get(manifest, "metadata"), "ownerReferences"),
                            &workload->owner, error) &&
           field_read_int32(count, 0, 1, &workload->replicas, error) &&
           field_read_seconds(field_get(spec, "minReadySeconds"), 0, &workload->min_ready_ns,
                              error) &&
           read_template(decoder, field_get(spec, "template"), workload, error) &&
           read_selector(decoder, field_get(spec, "selector"), workload, error) &&
           read_own_fields(decoder, manifest, workload, error) &&
           check_count(count, workload, error);
}

DEFINE_DECODER(workload, workload, read_workload);
