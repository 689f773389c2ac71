/* A Job: pods up to its parallelism until enough succeed, with a backoff after each loss. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "sim/controllers/jobs/job_state.h"
#include "sim/controllers/pod_control.h"

#define SYNC_BATCH_NS SECOND_NS
#define FIRST_BACKOFF_NS (10 * SECOND_NS)
#define LONGEST_BACKOFF_NS (10 * MINUTE_NS)
#define UID_KEY "batch.kubernetes.io/controller-uid"

static int64_t backoff_ns(int64_t failures)
{
    enum { MOST_DOUBLINGS = 16 };

    return failures ? MIN(FIRST_BACKOFF_NS << MIN(failures - 1, MOST_DOUBLINGS), LONGEST_BACKOFF_NS)
                    : 0;
}

static void count_success(struct family *family, int32_t index)
{
    struct job_state *state = family->state;

    state->succeeded++;
    state->failures_in_a_row = 0;
    state->resume_ns = 0;
    family->world->work_done++;
    FOR_EACH (rule, state->success_rules) {
        if (!rule->indexes.count || index_set_contains(&rule->indexes, index))
            state->met_success_policy |= --rule->lacking <= 0;
    }
}

/* A rule on exit codes that comes before any about disruptions could have decided otherwise. */
static void note_exit_code_rule(const struct family *family)
{
    FOR_EACH (rule, value_items(
                        value_at(family->workload->meta.manifest, "spec.podFailurePolicy.rules"))) {
        if (value_get(rule, "onExitCodes"))
            notes_add(family->world->notes, NOTE_NOT_MODELLED, value_origin(rule), 1,
                      "a Job's rules on exit codes: none matches a pod that is stopped");
        else if (family->workload->job.on_disruption != DISRUPTION_COUNTS)
            return;
    }
}

void job_count_failure(struct family *family, int32_t index, const struct pod *pod,
                       int64_t finished_ns)
{
    const struct job_policy *policy = &family->workload->job;
    struct job_state *state = family->state;
    enum disruption_rule rule =
        pod->disruption == DISRUPTION_NONE ? DISRUPTION_COUNTS : policy->on_disruption;

    note_exit_code_rule(family);
    if (rule == DISRUPTION_FAILS_JOB)
        state->failure = "its podFailurePolicy";
    state->failed += rule != DISRUPTION_IS_IGNORED;
    if (index < 0 || policy->backoff_limit_per_index < 0) {
        state->failures_in_a_row++;
        state->resume_ns =
            MAX(state->resume_ns, finished_ns + backoff_ns(state->failures_in_a_row));
        if (index >= 0)
            job_indexes_give_back(&state->indexes, index, 0);
        return;
    }

    int64_t before = job_indexes_add_failures(&state->indexes, index, 0);
    int64_t failures =
        job_indexes_add_failures(&state->indexes, index, rule != DISRUPTION_IS_IGNORED);

    if (rule == DISRUPTION_FAILS_INDEX || failures > policy->backoff_limit_per_index)
        state->failed_indexes++;
    else
        job_indexes_give_back(&state->indexes, index, finished_ns + backoff_ns(before + 1));
}

/* The backoff of a pod that was unready when it was deleted counts from when it turned so. */
static int64_t finished_ns(const struct family *family, const struct pod_entry *entry,
                           const struct pod *old, const struct pod *new)
{
    int64_t now_ns = world_now_ns(family->world);

    if (old->ready || !new || pod_is_terminal(new))
        return now_ns;
    return entry->owned.unready_ns ? entry->owned.unready_ns : MIN(old->start_ns, now_ns);
}

static void track(struct family *family, struct pod_entry *entry, const struct pod *old,
                  const struct pod *new)
{
    struct job_state *state = family->state;

    if (!new) {
        entry->has_job_finalizer = false;
    } else if (pod_is_terminating(new) && !(old && pod_is_terminating(old)) &&
               !entry->owned.dismissed && !state->finished) {
        entry->has_job_finalizer = true;
        vector_push(&state->tracked, object_retain(new));
    } else if (entry->has_job_finalizer && old && !pod_is_terminal(old) && pod_is_terminal(new) &&
               state->resume_ns > world_now_ns(family->world)) {
        /* A failure that is not yet in the status is counted again, from the pod's exit. */
        state->resume_ns = world_now_ns(family->world) + backoff_ns(state->failures_in_a_row);
    }
}

static void on_pod(struct family *family, struct pod_entry *entry, const struct pod *old,
                   const struct pod *new)
{
    const struct job_policy *policy = &family->workload->job;
    struct job_state *state = family->state;
    int32_t index = entry->owned.ordinal;

    track(family, entry, old, new);
    if (!old && new->phase == POD_SUCCEEDED)
        state->succeeded++;
    if (pod_is_active(new) && old && old->ready && !new->ready)
        entry->owned.unready_ns = world_now_ns(family->world);
    if (!holds_a_place(policy, old) || holds_a_place(policy, new))
        return;
    /* The call that takes its finalizer away. */
    client_spend(family);
    if (new != NULL && (new->phase == POD_SUCCEEDED))
        count_success(family, index);
    else if (!entry->owned.dismissed)
        job_count_failure(family, index, latest_version(old, new),
                          finished_ns(family, entry, old, new));
    else if (index >= 0)
        job_indexes_give_back(&state->indexes, index, 0);
}

static const char *limit_passed(const struct job_policy *policy, const struct job_state *state)
{
    if (state->failed > policy->backoff_limit)
        return "its backoffLimit";
    if (state->failed_indexes > policy->max_failed_indexes)
        return "its maxFailedIndexes";
    if (state->failed_indexes && state->failed_indexes + state->succeeded >= policy->completions)
        return "its backoffLimitPerIndex";
    return NULL;
}

static void check_limits(struct family *family)
{
    const struct job_policy *policy = &family->workload->job;
    struct job_state *state = family->state;
    int64_t now_ns = world_now_ns(family->world);

    if (!state->running)
        state->start_ns = now_ns;
    state->running = !policy->suspended;
    if (!state->failure && !state->met_success_policy)
        state->failure = limit_passed(policy, state);
    if (state->failure || !state->running || policy->deadline_ns == NEVER)
        return;
    if (now_ns - state->start_ns >= policy->deadline_ns)
        state->failure = "its activeDeadlineSeconds";
    else
        family_wake_at(family, state->start_ns + policy->deadline_ns);
}

static bool is_complete(const struct family *family)
{
    const struct job_policy *policy = &family->workload->job;
    const struct job_state *state = family->state;

    return family->counts.active == 0 &&
           (state->met_success_policy ||
            state->succeeded >= (policy->runs_a_queue ? 1 : policy->completions));
}

/* Were it not suspended. */
static int64_t pods_to_run(const struct family *family)
{
    const struct workload *job = family->workload;
    const struct job_state *state = family->state;

    if (state->finished || state->failure || state->met_success_policy)
        return 0;
    if (job->job.runs_a_queue)
        return state->succeeded ? family->counts.active : job->replicas;
    return MAX(0,
               MIN(job->replicas, job->job.completions - state->succeeded - state->failed_indexes));
}

static int64_t lacking_pods(const struct family *family)
{
    return pods_to_run(family) - family->counts.active;
}

static bool create_indexed_pod(struct family *family, struct labels labels)
{
    const struct workload *job = family->workload;
    struct catalog *catalog = family->world->catalog;
    struct job_indexes *indexes = &((struct job_state *)family->state)->indexes;
    int64_t resume_ns = NEVER;
    int32_t index =
        job_indexes_take(indexes, job->job.completions, world_now_ns(family->world), &resume_ns);
    struct pod_entry *entry = NULL;
    struct pod_shape draft;
    struct text prefix = {0};

    if (index < 0) {
        if (resume_ns != NEVER)
            family_wake_at(family, resume_ns);
        return false;
    }
    text_printf(&prefix, "%s-%d", job->meta.name, index);
    labels = labels_with(catalog, labels, symbol_intern(catalog, INDEX_KEY),
                         symbol_intern(catalog, prefix.items + strlen(job->meta.name) + 1));
    if (client_may_create(family) && pod_control_draft(family, labels, &draft))
        entry = pod_control_generate(family, text_string(&prefix), &draft);
    if (entry)
        entry->owned.ordinal = index;
    else
        job_indexes_give_back(indexes, index, 0);
    text_free(&prefix);
    return entry;
}

/* As a dump's template has it, or else made up. */
static symbol uid_of(struct catalog *catalog, const struct workload *job)
{
    symbol written = job->template
                         ? labels_get(job->template->labels, symbol_intern(catalog, UID_KEY))
                         : SYMBOL_ABSENT;
    char uid[sizeof "18446744073709551615"];

    snprintf(uid, sizeof uid, "%" PRIu64, job->meta.uid);
    return written != SYMBOL_ABSENT ? written : symbol_intern(catalog, uid);
}

static void create_pods(struct family *family, int64_t count)
{
    struct catalog *catalog = family->world->catalog;
    symbol uid = uid_of(catalog, family->workload);
    struct label names[] = {
        {symbol_intern(catalog, "batch.kubernetes.io/job-name"), family->key.owner.name},
        {symbol_intern(catalog, "job-name"), family->key.owner.name},
        {symbol_intern(catalog, UID_KEY), uid},
        {symbol_intern(catalog, "controller-uid"), uid},
    };
    struct labels labels = labels_intern(catalog, names, COUNT_OF(names));

    if (!family->workload->job.indexed)
        pod_control_scale_up(family, labels, count);
    while (family->workload->job.indexed && count-- && create_indexed_pod(family, labels))
        continue;
}

/* Takes the finalizer from the pods whose end it has counted. */
static void release_pods(struct family *family)
{
    struct job_state *state = family->state;
    struct pod_list tracked = state->tracked;

    state->tracked = (struct pod_list){0};
    FOR_EACH (pod, tracked) {
        struct pod_entry *entry = api_pod_entry(family->world->api, *pod);

        if (entry && !state->finished && holds_a_place(&family->workload->job, entry->pod))
            vector_push(&state->tracked, object_retain(*pod));
        else if (entry)
            api_remove_job_finalizer(family->world->api, entry);
        object_release(*pod);
    }
    vector_free(&tracked);
}

/* Returns whether its backoff keeps it from creating pods. */
static bool manage_pods(struct family *family)
{
    const struct job_policy *policy = &family->workload->job;
    struct job_state *state = family->state;
    int64_t wanted = policy->suspended ? 0 : pods_to_run(family);
    int64_t holding = policy->waits_for_failure ? family->counts.live : family->counts.active;
    bool backs_off = holding < wanted && world_now_ns(family->world) < state->resume_ns;

    if (family->counts.active > wanted)
        scale_down(family, (int32_t)(family->counts.active - wanted));
    else if (backs_off)
        family_wake_at(family, state->resume_ns);
    else if (holding < wanted)
        create_pods(family, wanted - holding);
    return backs_off;
}

static void sync_job(struct family *family)
{
    struct job_state *state = family->state;
    bool backs_off = false;

    if (!state->synced)
        job_take_status(family);
    if (!state->finished && !is_complete(family)) {
        check_limits(family);
        backs_off = manage_pods(family);
    }
    if (!state->finished && state->failure && !family->counts.active) {
        state->finished = true;
        notes_add(family->world->notes, NOTE_WARNING, value_origin(family->workload->meta.manifest),
                  1, "a Job failed by %s", state->failure);
    }
    state->finished |= is_complete(family);
    /*
     * During its backoff the controller of 1.34 reports no active pods. If one is Ready, the API
     * server refuses that status, and the finalizers stay.
     */
    if (!backs_off || !family->counts.ready)
        release_pods(family);
    if (state->finished && !family->workload->job.finished) {
        struct workload *next = object_clone(family->workload);

        next->job.finished = true;
        api_update(family->world->api, next);
    }
}

static void free_state(void *value)
{
    struct job_state *state = value;

    job_indexes_free(&state->indexes);
    FOR_EACH (rule, state->success_rules)
        vector_free(&rule->indexes);
    vector_free(&state->success_rules);
    FOR_EACH (pod, state->tracked)
        object_release(*pod);
    vector_free(&state->tracked);
}

const struct controller job_controller = {
    .state_size = sizeof(struct job_state),
    .batch_ns = SYNC_BATCH_NS,
    .first_retry_ns = SECOND_NS,
    .longest_retry_ns = MINUTE_NS,
    .sync = sync_job,
    .on_pod = on_pod,
    .free_state = free_state,
    .lacking_pods = lacking_pods,
};
