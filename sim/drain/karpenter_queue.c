#include "sim/drain/karpenter_queue.h"

/* How long Karpenter's recorder drops further events about one object. */
#define EVENT_SILENCE_NS (2 * MINUTE_NS)

/* One pod in the queue. */
struct job {
    struct eviction_item item;
    struct karpenter_node *node;
    struct call call;
    struct retry retry;
    int64_t next_event_ns; /* no FailedDraining event names the pod before this */
};

static void job_free(void *item)
{
    struct job *job = CONTAINER_OF(item, struct job, item);

    object_release(job->item.pod);
    free(job);
}

static void complete(struct job *job)
{
    struct karpenter_node *node = job->node;

    call_close(&job->call);
    eviction_queue_release_worker(&node->karpenter->queue);
    eviction_queue_forget(&node->karpenter->queue, &job->item);
    job_free(&job->item);
    /* The pod may have to be queued again, for its deadline. */
    karpenter_pass_by(node, drain_now_ns(node->drain));
}

static void retry_later(struct job *job, bool refused_by_budget)
{
    struct eviction_queue *queue = &job->node->karpenter->queue;

    eviction_queue_release_worker(queue);
    retry_after(&job->node->drain->drains->retries, &job->retry,
                eviction_queue_retry_delay_ns(queue, &job->item, refused_by_budget));
}

static void put_in_line(void *context)
{
    struct job *job = context;

    eviction_queue_put_in_line(&job->node->karpenter->queue, &job->item);
}

/* The single-worker queue put its event on a Node with the pod's name, where nobody looked. */
static void publish_failure(struct job *job, enum http_status status)
{
    struct karpenter_node *node = job->node;
    const struct world *world = node->drain->drains->world;
    const struct pod *pod = job->item.pod;
    bool names_pod = node->karpenter->queue.config.preset == PRESET_SINGLE_WORKER;
    int64_t *next_event_ns = names_pod ? &job->next_event_ns : &node->next_event_ns;

    if (world_now_ns(world) < *next_event_ns)
        return;
    *next_event_ns = world_now_ns(world) + EVENT_SILENCE_NS;

    struct cell cells[] = {
        COLUMN("drain_id", INTEGER_CELL(node->drain->id)),
        COLUMN("at_ns", INTEGER_CELL(world_now_ns(world))),
        COLUMN("object",
               TEXT_CELL(names_pod ? pod->meta.name : world_text(world, node->drain->node))),
        COLUMN("uid", INTEGER_CELL(pod->meta.uid)),
        COLUMN("status", INTEGER_CELL(status)),
    };

    world_emit_row(world, "drain_events", cells, COUNT_OF(cells));
}

static void on_answer(struct call *call, enum http_status status)
{
    struct job *job = CONTAINER_OF(call, struct job, call);
    bool refused = status == HTTP_TOO_MANY_REQUESTS ||
                   (status == HTTP_SERVER_ERROR && karpenter_is_current(job->node->karpenter));

    if (status_ends_removal(status)) {
        complete(job);
        return;
    }
    if (refused)
        publish_failure(job, status);
    retry_later(job, refused);
}

/* Today's workers choose afresh on each attempt, from the pod as it is now. */
static void reconcile(struct job *job, const struct pod *pod)
{
    int64_t now_ns = drain_now_ns(job->node->drain);
    int64_t time_left_ns = karpenter_time_left_ns(job->node);

    if (now_ns >= karpenter_must_delete_from_ns(pod, job->node->deadline_ns))
        call_send(&job->call, VERB_DELETE, MAX(time_left_ns, SECOND_NS));
    else if (pod_is_terminal(pod) || pod_is_terminating(pod))
        complete(job);
    else if (now_ns < karpenter_may_evict_from_ns(pod, true))
        retry_later(job, false);
    else
        call_send(&job->call, VERB_EVICT, OWN_GRACE);
}

static void work(struct eviction_item *item)
{
    struct job *job = CONTAINER_OF(item, struct job, item);
    struct drain *drain = job->node->drain;
    struct api_server *api = drain->drains->world->api;
    const struct eviction_queue_config *config = &job->node->karpenter->queue.config;
    const struct object *queued = &item->pod->meta;
    const struct pod *pod = config->keyed_by_name
                                ? api_get(api, KIND_POD, queued->namespace, queued->name)
                                : api_current(api, queued);

    drain->counts.worker_wait_ns += drain_now_ns(drain) - item->in_line_since_ns;
    /* The single worker calls without looking; later ones first read the pod from their cache. */
    if (!pod && config->preset != PRESET_SINGLE_WORKER)
        complete(job);
    else if (config->preset == PRESET_CURRENT)
        reconcile(job, pod);
    else
        call_send(&job->call, VERB_EVICT, OWN_GRACE);
}

/* A job that an earlier drain of this node left in the queue takes on the new deadline. */
static void adopt(struct karpenter_node *node, struct job *job)
{
    if (job->node == node || job->node->drain->node != node->drain->node)
        return;
    job->node = node;
    job->call.drain = node->drain;
    job->call.blocker = NULL;
}

void karpenter_enqueue(struct karpenter_node *node, const struct pod *pod)
{
    struct karpenter *karpenter = node->karpenter;
    struct eviction_item *queued = eviction_queue_find(&karpenter->queue, pod);

    if (queued) {
        adopt(node, CONTAINER_OF(queued, struct job, item));
        return;
    }

    struct job *job = NEW(struct job);

    job->item.pod = object_retain(pod);
    job->node = node;
    job->call = (struct call){node->drain, &karpenter->client, pod,
                              !karpenter->queue.config.keyed_by_name, on_answer};
    job->retry.timer = (struct timer){.fire = put_in_line, .context = job};
    eviction_queue_add(&karpenter->queue, &job->item);
}

static bool has_settings(const struct karpenter *karpenter, const struct drain_settings *settings)
{
    const struct eviction_queue_config *queue = &karpenter->queue.config;
    const struct client_settings *client = &karpenter->client_settings;

    return queue->preset == settings->queue.preset && queue->workers == settings->queue.workers &&
           queue->keyed_by_name == settings->queue.keyed_by_name &&
           client->qps == settings->client.qps && client->burst == settings->client.burst &&
           client->latency_ns == settings->client.latency_ns;
}

struct karpenter *karpenter_for(struct drains *drains, const struct drain_settings *settings)
{
    FOR_EACH (known, drains->karpenters) {
        if (has_settings(*known, settings))
            return *known;
    }

    struct karpenter *karpenter = NEW(struct karpenter);

    karpenter->client_settings = settings->client;
    karpenter->client = client_make(settings->client);
    eviction_queue_init(&karpenter->queue, settings->queue, drains->world->clock, work);
    vector_push(&drains->karpenters, karpenter);
    return karpenter;
}

void karpenter_destroy(struct karpenter *karpenter)
{
    eviction_queue_free(&karpenter->queue, job_free);
    free(karpenter);
}
