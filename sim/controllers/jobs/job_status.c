/* A Job that a dump shows under way. Its status counts pods that are gone. */
#include <string.h>

#include "sim/controllers/jobs/job_state.h"
#include "sim/manifests/finalizers.h"

static int64_t annotated_number(const struct pod *pod, const char *key)
{
    struct error ignored = {0};
    int64_t number = -1;

    value_read_integer(value_get(value_at(pod->meta.manifest, "metadata.annotations"), key), 0,
                       INT32_MAX - 1, &number, &ignored);
    return number;
}

/* Where the input does not tell which indexes are done or running, they are from 0 up. */
static void take_indexes(struct family *family)
{
    const struct value *status = value_get(family->workload->meta.manifest, "status");
    struct job_state *state = family->state;
    struct job_indexes *indexes = &state->indexes;
    int64_t unused_ns = 0;

    index_set_read(&indexes->used, value_text(value_get(status, "failedIndexes"), ""));
    state->failed_indexes = index_set_size(&indexes->used);
    index_set_read(&indexes->used, value_text(value_get(status, "completedIndexes"), ""));
    if (!value_get(status, "completedIndexes"))
        indexes->next = (int32_t)state->succeeded;
    LIST_FOR_EACH (link, family->pods) {
        struct pod_entry *entry = family_pod_at(link);
        int32_t index = (int32_t)annotated_number(entry->pod, INDEX_KEY);
        int64_t failures =
            annotated_number(entry->pod, "batch.kubernetes.io/job-index-failure-count");

        if (index < 0 || !holds_a_place(&family->workload->job, entry->pod))
            continue;
        entry->owned.ordinal = index;
        vector_push(&indexes->used, (struct index_range){index, index});
        if (failures > 0)
            job_indexes_add_failures(indexes, index, failures);
    }
    LIST_FOR_EACH (link, family->pods) {
        struct pod_entry *entry = family_pod_at(link);

        if (entry->owned.ordinal < 0 && holds_a_place(&family->workload->job, entry->pod))
            entry->owned.ordinal = job_indexes_take(indexes, INT32_MAX, 0, &unused_ns);
    }
}

static void take_success_policy(struct family *family)
{
    const struct value *manifest = family->workload->meta.manifest;
    struct job_state *state = family->state;
    struct index_set completed = {0};

    index_set_read(&completed, value_text(value_at(manifest, "status.completedIndexes"), ""));
    FOR_EACH (written, value_items(value_at(manifest, "spec.successPolicy.rules"))) {
        struct success_rule rule = {0};

        index_set_read(&rule.indexes, value_text(value_get(written, "succeededIndexes"), ""));
        rule.lacking = index_set_size(&rule.indexes);
        value_read_integer(value_get(written, "succeededCount"), 1, INT32_MAX, &rule.lacking,
                           family->world->error);
        rule.lacking -=
            rule.indexes.count ? index_sets_overlap(&rule.indexes, &completed) : state->succeeded;
        vector_push(&state->success_rules, rule);
    }
    vector_free(&completed);
}

/* A failed pod that still has the finalizer is not in the status yet. */
static void count_pending_failures(struct family *family)
{
    LIST_FOR_EACH (link, family->pods) {
        const struct pod *pod = family_pod_at(link)->pod;

        if (holds_a_place(&family->workload->job, pod) || pod->phase == POD_SUCCEEDED)
            continue;
        FOR_EACH (finalizer, value_items(value_at(pod->meta.manifest, "metadata.finalizers"))) {
            if (strcmp(value_text(finalizer, ""), JOB_FINALIZER) == 0)
                job_count_failure(family, -1, pod, MIN(pod->deletion_ns - pod->shape->grace_ns, 0));
        }
    }
}

void job_take_status(struct family *family)
{
    const struct job_policy *policy = &family->workload->job;
    struct job_state *state = family->state;

    state->synced = true;
    state->succeeded = MAX(state->succeeded, policy->succeeded);
    state->failed += policy->failed;
    state->failures_in_a_row += state->succeeded ? 0 : policy->failed;
    state->finished = policy->finished;
    count_pending_failures(family);
    state->running = policy->start_ns != NEVER;
    state->start_ns = policy->start_ns;
    if (policy->indexed) {
        take_indexes(family);
        take_success_policy(family);
    }
}
