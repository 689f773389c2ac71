/* A Job: pods up to its parallelism until enough succeed, with a backoff after each loss. */
#include "sim/controllers/pod_control.h"

#define SYNC_BATCH_NS SECOND_NS
#define FIRST_BACKOFF_NS (10 * SECOND_NS)
#define LONGEST_BACKOFF_NS (10 * MINUTE_NS)

struct job_state {
    int64_t succeeded;
    int64_t failed;
    int64_t backoff_ns; /* of the last failure since a success, or 0 */
    int64_t resume_ns;  /* no pod is created before this */
    int64_t start_ns;
    bool synced;
    bool running; /* started, and not suspended */
    bool finished;
    const char *failure; /* why it is to fail, or NULL */
    int32_t next_index;
    VECTOR(int32_t) lost_indexes;
};

static void count_success(struct family *family)
{
    struct job_state *state = family->state;

    state->succeeded++;
    state->backoff_ns = 0;
    state->resume_ns = 0;
    family->world->work_done++;
}

static void count_failure(struct family *family, const struct pod *pod)
{
    const struct job_policy *policy = &family->workload->job;
    struct job_state *state = family->state;
    bool disrupted = pod->disruption != DISRUPTION_NONE;

    if (disrupted && policy->on_disruption == DISRUPTION_FAILS_JOB)
        state->failure = "its podFailurePolicy";
    if (!disrupted || policy->on_disruption != DISRUPTION_IS_IGNORED)
        state->failed++;
    state->backoff_ns = MIN(MAX(2 * state->backoff_ns, FIRST_BACKOFF_NS), LONGEST_BACKOFF_NS);
    state->resume_ns = world_now_ns(family->world) + state->backoff_ns;
}

/* Whether the pod takes up one of the Job's parallel places. */
static bool holds_a_place(const struct job_policy *policy, const struct pod *pod)
{
    return policy->waits_for_failure ? pod && !pod_is_terminal(pod) : pod_is_active(pod);
}

static void on_pod(struct family *family, struct pod_entry *entry, const struct pod *old,
                   const struct pod *new)
{
    const struct job_policy *policy = &family->workload->job;
    struct job_state *state = family->state;

    if (!old && new->phase == POD_SUCCEEDED)
        state->succeeded++;
    if (!holds_a_place(policy, old) || holds_a_place(policy, new))
        return;
    if (new != NULL && (new->phase == POD_SUCCEEDED)) {
        count_success(family);
        return;
    }
    if (entry->owned.ordinal >= 0)
        vector_push(&state->lost_indexes, entry->owned.ordinal);
    if (!entry->owned.dismissed)
        count_failure(family, latest_version(old, new));
}

/* A dump's status counts pods that are gone. Its indexes are taken to be used from 0 up. */
static void take_status(struct family *family)
{
    const struct job_policy *policy = &family->workload->job;
    struct job_state *state = family->state;

    state->synced = true;
    state->succeeded = MAX(state->succeeded, policy->succeeded);
    state->failed += policy->failed;
    state->finished = policy->finished;
    state->running = policy->start_ns != NEVER;
    state->start_ns = policy->start_ns;
    state->next_index = (int32_t)state->succeeded;
    LIST_FOR_EACH (link, family->pods) {
        if (policy->indexed && holds_a_place(policy, family_pod_at(link)->pod))
            family_pod_at(link)->owned.ordinal = state->next_index++;
    }
}

static void check_limits(struct family *family)
{
    const struct job_policy *policy = &family->workload->job;
    struct job_state *state = family->state;
    int64_t now_ns = world_now_ns(family->world);

    if (!state->running)
        state->start_ns = now_ns;
    state->running = !policy->suspended;
    if (!state->failure && state->failed > policy->backoff_limit)
        state->failure = "its backoffLimit";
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
           state->succeeded >= (policy->runs_a_queue ? 1 : policy->completions);
}

static int64_t pods_to_run(const struct family *family)
{
    const struct workload *job = family->workload;
    const struct job_state *state = family->state;

    if (state->failure)
        return 0;
    if (job->job.runs_a_queue)
        return state->succeeded ? family->counts.active : job->replicas;
    return MAX(0, MIN(job->replicas, job->job.completions - state->succeeded));
}

static int64_t wanted_pods(const struct family *family)
{
    return family->workload->job.suspended ? 0 : pods_to_run(family);
}

static int64_t lacking_pods(const struct family *family)
{
    const struct job_state *state = family->state;

    return state->finished ? 0 : pods_to_run(family) - family->counts.active;
}

static bool create_pod(struct family *family, const struct pod_shape *draft)
{
    const struct workload *job = family->workload;
    struct job_state *state = family->state;

    if (!job->job.indexed)
        return pod_control_generate(family, job->meta.name, draft);

    int32_t index =
        state->lost_indexes.count ? vector_pop(&state->lost_indexes) : state->next_index++;
    struct text prefix = {0};

    text_printf(&prefix, "%s-%d", job->meta.name, index);

    struct pod_entry *entry = pod_control_generate(family, text_string(&prefix), draft);

    if (entry)
        entry->owned.ordinal = index;
    else
        vector_push(&state->lost_indexes, index);
    text_free(&prefix);
    return entry;
}

static void create_pods(struct family *family, int64_t count)
{
    struct catalog *catalog = family->world->catalog;
    struct label names[] = {
        {symbol_intern(catalog, "batch.kubernetes.io/job-name"), family->key.owner.name},
        {symbol_intern(catalog, "job-name"), family->key.owner.name},
    };
    struct pod_shape draft;

    if (!pod_control_draft(family, labels_intern(catalog, names, COUNT_OF(names)), &draft))
        return;
    while (count-- && create_pod(family, &draft))
        continue;
}

static void sync_job(struct family *family)
{
    struct job_state *state = family->state;

    if (!state->synced)
        take_status(family);
    state->finished |= is_complete(family);
    if (state->finished)
        return;
    check_limits(family);

    int64_t wanted = wanted_pods(family);
    int64_t holding =
        family->workload->job.waits_for_failure ? family->counts.live : family->counts.active;

    if (family->counts.active > wanted)
        pod_control_delete_excess(family, (int32_t)(family->counts.active - wanted));
    else if (holding < wanted && world_now_ns(family->world) < state->resume_ns)
        family_wake_at(family, state->resume_ns);
    else if (holding < wanted)
        create_pods(family, wanted - holding);
    if (state->failure) {
        state->finished = true;
        notes_add(family->world->notes, NOTE_WARNING, value_origin(family->workload->meta.manifest),
                  1, "a Job failed by %s", state->failure);
    }
}

static void free_state(void *state)
{
    vector_free(&((struct job_state *)state)->lost_indexes);
}

const struct controller job_controller = {
    .state_size = sizeof(struct job_state),
    .batch_ns = SYNC_BATCH_NS,
    .sync = sync_job,
    .on_pod = on_pod,
    .free_state = free_state,
    .lacking_pods = lacking_pods,
};
