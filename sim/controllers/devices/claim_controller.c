/*
 * The ResourceClaim controller: makes each pod's claims from their templates, and frees a claim's
 * devices when its last pod is done. It also collects the claims of pods, and the slices of nodes,
 * that are gone. What was loaded stays as written until it, or one of its pods, changes.
 */
#include "core/api/devices/claim.h"
#include "core/api/devices/slice.h"
#include "sim/cluster/api/api_server.h"

struct object_list {
    VECTOR_OF(const void *);
};

struct job {
    struct list_link link;
    int64_t due_ns;
    const struct object *object; /* retained; it may be out of date by the time the job runs */
};

struct claim_controller {
    struct world *world;
    struct token_bucket limiter;
    int64_t throttled_until_ns;
    struct list jobs;
    struct timer timer;
    struct map claims_by_pod;  /* `key_of` a pod to the current claims that name it */
    struct map slices_by_node; /* a node's name to the current slices that it owns */
    struct map stalled;        /* by UID: pods that lack a template, retained */
};

static struct job *first_job(const struct claim_controller *controller)
{
    return CONTAINER_OF(controller->jobs.first, struct job, link);
}

static void plan_first_job(struct claim_controller *controller)
{
    if (controller->jobs.count)
        timer_set(controller->world->clock, &controller->timer,
                  MAX(first_job(controller)->due_ns, controller->throttled_until_ns));
}

static void add_job(struct claim_controller *controller, const void *object)
{
    struct job *job = NEW(struct job);

    job->due_ns = world_now_ns(controller->world) + controller->world->model.controller_ns;
    job->object = object_retain(object);
    list_append(&controller->jobs, &job->link);
    if (controller->jobs.count == 1)
        plan_first_job(controller);
}

static void drop_job(struct claim_controller *controller, struct job *job)
{
    list_remove(&controller->jobs, &job->link);
    object_release(job->object);
    free(job);
}

/* The calls take effect at once, and hold up the jobs after them. */
static void spend_calls(struct claim_controller *controller, int calls)
{
    while (calls--)
        controller->throttled_until_ns =
            token_bucket_take(&controller->limiter, world_now_ns(controller->world));
}

static const struct resource_claim *claim_named(const struct world *world, const struct pod *pod,
                                                symbol name)
{
    return name == SYMBOL_ABSENT
               ? NULL
               : as_resource_claim(api_get(world->api, KIND_RESOURCE_CLAIM, pod->meta.namespace,
                                           world_text(world, name)));
}

static const struct resource_claim_template *
template_of(const struct world *world, const struct pod *pod, const struct pod_claim *entry)
{
    return as_resource_claim_template(api_get(world->api, KIND_RESOURCE_CLAIM_TEMPLATE,
                                              pod->meta.namespace,
                                              world_text(world, entry->template)));
}

static bool lacks_claim(const struct world *world, const struct pod *pod,
                        const struct pod_claim *entry)
{
    symbol name = pod_claim_name(pod, entry);
    const struct resource_claim *claim = claim_named(world, pod, name);

    return entry->template && name != SYMBOL_EMPTY &&
           !(claim && consumer_is_pod(world->catalog, claim->owner, pod));
}

static void generate_claims(struct claim_controller *controller, const struct pod *pod)
{
    struct world *world = controller->world;
    struct pod *next = NULL;

    FOR_EACH (entry, pod->shape->resource_claims) {
        if (!lacks_claim(world, pod, entry))
            continue;

        const struct resource_claim_template *template = template_of(world, pod, entry);

        if (!template) {
            object_release(
                map_put(&controller->stalled, pod->meta.uid, (void *)object_retain(pod)));
            continue;
        }

        struct resource_claim *claim =
            resource_claim_for(world->catalog, pod, world_text(world, entry->name), template->spec);

        next = next ? next : object_clone(pod);
        pod_note_generated_claim(next, entry->name, claim->meta.name);
        api_create(world->api, claim);
        spend_calls(controller, 1);
    }
    if (next) {
        api_update(world->api, next);
        spend_calls(controller, 1);
    }
}

/* For a pod that was given its node without the scheduler. */
static void reserve_claims(struct claim_controller *controller, const struct pod *pod)
{
    FOR_EACH (entry, pod->shape->resource_claims) {
        const struct resource_claim *claim =
            claim_named(controller->world, pod, pod_claim_name(pod, entry));

        if (!claim || !claim->allocated || claim->reserved_for.count == MOST_CONSUMERS ||
            resource_claim_is_reserved_for(claim, pod))
            continue;

        struct resource_claim *next = object_clone(claim);

        resource_claim_reserve_for(next, pod);
        api_update(controller->world->api, next);
        spend_calls(controller, 1);
    }
}

static void sync_pod(struct claim_controller *controller, const struct pod *pod)
{
    if (pod_is_terminating(pod) || pod_is_terminal(pod))
        return;
    if (pod_is_assigned(pod))
        reserve_claims(controller, pod);
    generate_claims(controller, pod);
}

static bool is_done(const struct pod *pod)
{
    return !pod || pod_is_terminal(pod) || (pod_is_terminating(pod) && !pod_is_assigned(pod));
}

/* NULL if it is gone. */
static const struct pod *pod_of(const struct world *world, const struct resource_claim *claim,
                                struct claim_consumer consumer)
{
    const struct pod *pod = as_pod(
        api_get(world->api, KIND_POD, claim->meta.namespace, world_text(world, consumer.name)));

    return pod && consumer_is_pod(world->catalog, consumer, pod) ? pod : NULL;
}

static bool has_left(const struct world *world, const struct resource_claim *claim,
                     struct claim_consumer consumer)
{
    return consumer.name && is_done(pod_of(world, claim, consumer));
}

static size_t list_users(const struct world *world, const struct resource_claim *claim,
                         struct claim_consumer users[MOST_CONSUMERS])
{
    size_t count = 0;

    FOR_EACH (consumer, claim->reserved_for) {
        if (!has_left(world, claim, *consumer))
            users[count++] = *consumer;
    }
    return count;
}

static bool is_to_go(const struct world *world, const struct resource_claim *claim)
{
    return claim->terminating || has_left(world, claim, claim->owner);
}

static bool needs_sync(const struct world *world, const struct resource_claim *claim)
{
    struct claim_consumer users[MOST_CONSUMERS];
    size_t count = list_users(world, claim, users);

    return count < claim->reserved_for.count || (!count && is_to_go(world, claim));
}

static void sync_claim(struct claim_controller *controller, const struct resource_claim *claim)
{
    struct world *world = controller->world;
    struct claim_consumer users[MOST_CONSUMERS];
    size_t count = list_users(world, claim, users);
    bool goes = !count && is_to_go(world, claim);

    if (count == claim->reserved_for.count && !goes)
        return;

    struct resource_claim *next = object_clone(claim);

    spend_calls(controller, 1 + (!count && claim->has_finalizer));
    resource_claim_set_consumers(next, users, count);
    if (!count && next->has_finalizer) {
        resource_claim_deallocate(next);
        next->has_finalizer = false;
    }
    object_retain(next);
    api_update(world->api, next);
    /* The garbage collector has a client of its own, but only takes claims whose pods are gone. */
    if (goes && next->owner.name && pod_of(world, next, next->owner))
        spend_calls(controller, 1);
    if (goes)
        api_delete(world->api, next, OWN_GRACE);
    object_release(next);
}

static void run_job(void *context)
{
    struct claim_controller *controller = context;
    struct job *job = first_job(controller);
    const void *current = api_current(controller->world->api, job->object);

    if (current && job->object->kind == KIND_POD)
        sync_pod(controller, as_pod(current));
    else if (current && job->object->kind == KIND_RESOURCE_CLAIM)
        sync_claim(controller, as_resource_claim(current));
    else if (current)
        api_delete(controller->world->api, current, OWN_GRACE);
    drop_job(controller, job);
    controller->throttled_until_ns =
        MAX(controller->throttled_until_ns, world_now_ns(controller->world));
    plan_first_job(controller);
}

static void free_object_list(void *list)
{
    vector_free((struct object_list *)list);
    free(list);
}

/* Files the object under the key (`delta` 1), or withdraws it (-1). */
static void file_under(struct map *index, uint64_t key, const void *object, int delta)
{
    struct object_list *list = map_get(index, key);
    size_t position = 0;

    if (!list)
        map_put(index, key, list = NEW(struct object_list));
    if (delta > 0) {
        vector_push(list, object);
        return;
    }
    while (list->items[position] != object)
        position++;
    vector_remove(list, position);
    if (!list->count)
        free_object_list(map_remove(index, key));
}

static void add_jobs_under(struct claim_controller *controller, const struct map *index,
                           uint64_t key)
{
    const struct object_list *list = map_get(index, key);

    for (size_t i = 0; list && i < list->count; i++)
        add_job(controller, list->items[i]);
}

static uint64_t key_of(symbol namespace, symbol pod)
{
    return (uint64_t) namespace << 32 | pod;
}

static void file_claim(struct claim_controller *controller, const struct resource_claim *claim,
                       int delta)
{
    if (!claim)
        return;

    struct map *index = &controller->claims_by_pod;

    if (claim->owner.name)
        file_under(index, key_of(claim->meta.namespace, claim->owner.name), claim, delta);
    FOR_EACH (consumer, claim->reserved_for) {
        if (consumer->name && consumer->name != claim->owner.name)
            file_under(index, key_of(claim->meta.namespace, consumer->name), claim, delta);
    }
}

static void on_claim(void *context, const struct change *change)
{
    struct claim_controller *controller = context;
    const struct resource_claim *old = as_resource_claim(change->old_object);
    const struct resource_claim *new = as_resource_claim(change->new_object);
    const struct pod *owner =
        !new && old->owner.name ? pod_of(controller->world, old, old->owner) : NULL;

    file_claim(controller, new, 1);
    file_claim(controller, old, -1);
    if (new && !change->loaded && needs_sync(controller->world, new))
        add_job(controller, new);
    if (!is_done(owner))
        add_job(controller, owner);
}

static void on_pod(void *context, const struct change *change)
{
    struct claim_controller *controller = context;
    const struct pod *pod = as_pod(latest_version(change->old_pod, change->new_pod));

    if (!change->old_pod && pod->shape->resource_claims.count &&
        !(change->loaded && pod_is_assigned(pod) && pod->generated_claims))
        add_job(controller, pod);
    if (!is_done(change->new_pod) || (change->old_pod && is_done(change->old_pod)))
        return;
    if (controller->stalled.count)
        object_release(map_remove(&controller->stalled, pod->meta.uid));
    if (controller->claims_by_pod.count)
        add_jobs_under(
            controller, &controller->claims_by_pod,
            key_of(pod->meta.namespace, symbol_find(controller->world->catalog, pod->meta.name)));
}

static int by_uid(const void *a, const void *b)
{
    return COMPARE((*(const struct pod *const *)a)->meta.uid,
                   (*(const struct pod *const *)b)->meta.uid);
}

/* Empties `stalled` into the list, oldest first. The caller releases the pods. */
static struct pod_list take_stalled(struct claim_controller *controller)
{
    struct pod_list pods = {0};
    const struct pod *pod;

    MAP_FOR_EACH (pod, &controller->stalled)
        vector_push(&pods, pod);
    map_free(&controller->stalled);
    vector_sort(&pods, by_uid);
    return pods;
}

static void on_template(void *context, const struct change *change)
{
    if (change->old_object)
        return;

    struct pod_list pods = take_stalled(context);

    FOR_EACH (pod, pods) {
        add_job(context, *pod);
        object_release(*pod);
    }
    vector_free(&pods);
}

static void on_slice(void *context, const struct change *change)
{
    struct claim_controller *controller = context;
    const struct resource_slice *old = as_resource_slice(change->old_object);
    const struct resource_slice *new = as_resource_slice(change->new_object);

    if (new &&new->goes_with_node)
        file_under(&controller->slices_by_node, new->reach.node, new, 1);
    if (old && old->goes_with_node)
        file_under(&controller->slices_by_node, old->reach.node, old, -1);
}

static void on_node(void *context, const struct change *change)
{
    struct claim_controller *controller = context;

    if (!change->new_node)
        add_jobs_under(controller, &controller->slices_by_node, change->old_node->name);
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct claim_controller *controller = NEW(struct claim_controller);

    controller->world = world;
    controller->limiter = world->model.controller_limiter;
    controller->timer = (struct timer){.fire = run_job, .context = controller};
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, controller);
    api_subscribe(world->api, KIND_BIT(KIND_NODE), on_node, controller);
    api_subscribe(world->api, KIND_BIT(KIND_RESOURCE_CLAIM), on_claim, controller);
    api_subscribe(world->api, KIND_BIT(KIND_RESOURCE_CLAIM_TEMPLATE), on_template, controller);
    api_subscribe(world->api, KIND_BIT(KIND_RESOURCE_SLICE), on_slice, controller);
    return controller;
}

/* Such a pod is never tried, so no attempt says why it waits. */
static void finish(void *state)
{
    struct claim_controller *controller = state;
    const struct world *world = controller->world;
    struct pod_list pods = take_stalled(controller);

    FOR_EACH (pod, pods) {
        FOR_EACH (entry, (*pod)->shape->resource_claims) {
            if (entry->template && !template_of(world, *pod, entry) && !pod_is_assigned(*pod))
                notes_add(world->notes, NOTE_WARNING, value_origin((*pod)->meta.manifest), 1,
                          "pods were never tried, since there is no ResourceClaimTemplate %s/%s",
                          world_text(world, (*pod)->meta.namespace),
                          world_text(world, entry->template));
        }
        object_release(*pod);
    }
    vector_free(&pods);
}

static void release_pod(void *pod)
{
    object_release(pod);
}

static void destroy(void *state)
{
    struct claim_controller *controller = state;

    while (controller->jobs.count)
        drop_job(controller, first_job(controller));
    map_free_with(&controller->claims_by_pod, free_object_list);
    map_free_with(&controller->slices_by_node, free_object_list);
    map_free_with(&controller->stalled, release_pod);
    free(controller);
}

const struct world_part claim_controller_part = {
    .create = create, .destroy = destroy, .finish = finish};
