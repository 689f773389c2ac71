/*
 * The PersistentVolume and ephemeral volume controllers: they bind claims, have volumes
 * provisioned, reclaim them, and keep a claim for each ephemeral volume as long as its pod.
 */
#include "core/cache/indexes/volume_index.h"
#include "sim/cluster/volumes/provisioner.h"
#include "sim/cluster/volumes/volume_admission.h"

struct volume_controller {
    struct world *world;
    struct provisioner provisioner;
    struct volume_index volumes;
    struct list jobs;
    struct list unbound;       /* of struct unbound_claim, oldest first */
    struct map unbound_by_uid; /* the same */
    struct timer review;       /* of every unbound claim */
    bool started;
};

struct unbound_claim {
    struct list_link link;
    const struct claim *claim; /* the API server's current version */
    bool provisioning;
};

typedef void job_fn(struct volume_controller *controller, const void *object);

struct job {
    struct list_link link;
    struct timer timer;
    struct volume_controller *controller;
    job_fn *run;
    const void *object; /* retained; it may be out of date by the time the job runs */
};

static void job_destroy(struct job *job)
{
    list_remove(&job->controller->jobs, &job->link);
    object_release(job->object);
    free(job);
}

static void run_job(void *context)
{
    struct job *job = context;

    job->run(job->controller, job->object);
    job_destroy(job);
}

static void run_after(struct volume_controller *controller, int64_t delay_ns, job_fn *run,
                      const void *object)
{
    struct job *job = NEW(struct job);

    *job = (struct job){.timer = {.fire = run_job, .context = job},
                        .controller = controller,
                        .run = run,
                        .object = object_retain(object)};
    list_append(&controller->jobs, &job->link);
    timer_set(controller->world->clock, &job->timer, world_now_ns(controller->world) + delay_ns);
}

static void run_soon(struct volume_controller *controller, job_fn *run, const void *object)
{
    run_after(controller, controller->world->model.controller_ns, run, object);
}

static const struct claim *get_claim(const struct world *world, symbol namespace, symbol name)
{
    return store_get_claim(api_store(world->api), world->catalog, namespace, name);
}

static const struct volume *get_volume(const struct world *world, symbol name)
{
    return store_get_volume(api_store(world->api), world->catalog, name);
}

static const struct storage_class *class_of(const struct world *world, const struct claim *claim)
{
    return store_get_storage_class(api_store(world->api), world->catalog, claim->spec.class);
}

static void bind_claim(struct world *world, const struct claim *claim, const struct volume *volume)
{
    struct claim *next = object_clone(claim);

    claim_set_volume(world->catalog, next, volume);
    next->bind_completed = true;
    if (!volume_is_reserved_for(world->catalog, volume, claim))
        api_update(world->api, volume_reserve_for(world->catalog, volume, claim));
    api_update(world->api, next);
}

/* The existing volume that the controller would bind the claim to, or NULL. */
static const struct volume *volume_for(const struct volume_controller *controller,
                                       const struct claim *claim)
{
    const struct world *world = controller->world;
    const struct storage_class *class = class_of(world, claim);

    if (claim->volume != SYMBOL_EMPTY) {
        const struct volume *named = get_volume(world, claim->volume);

        if (!named || volume_is_withdrawn(named))
            return NULL;
        if (named->claim_name == SYMBOL_EMPTY)
            return volume_satisfies(named, &claim->spec) ? named : NULL;
        return volume_is_reserved_for(world->catalog, named, claim) ? named : NULL;
    }

    const struct volume *reserved =
        volume_index_reserved(&controller->volumes, world->catalog, claim);

    if (reserved || (class && class->waits_for_consumer))
        return reserved;
    return volume_index_smallest(&controller->volumes, world->catalog, claim, NULL,
                                 (struct volume_list){0});
}

/* The class that is to provision the claim's volume now, or NULL. */
static const struct storage_class *provisioning_class(const struct world *world,
                                                      const struct claim *claim)
{
    const struct storage_class *class = class_of(world, claim);

    if (!class || !class->provisions || claim->volume != SYMBOL_EMPTY)
        return NULL;
    return !class->waits_for_consumer || claim->selected_node != SYMBOL_EMPTY ? class : NULL;
}

static struct unbound_claim *find_unbound(const struct volume_controller *controller,
                                          const struct claim *claim)
{
    return map_get(&controller->unbound_by_uid, claim->meta.uid);
}

static void finish_provisioning(struct volume_controller *controller, const void *object)
{
    struct world *world = controller->world;
    struct unbound_claim *unbound = find_unbound(controller, object);

    if (!unbound)
        return;
    unbound->provisioning = false;

    const struct storage_class *class = provisioning_class(world, unbound->claim);

    if (!class)
        return;

    struct volume *volume = provision_volume(&controller->provisioner, unbound->claim, class);

    if (volume) {
        api_create(world->api, volume);
        return;
    }

    /* This is how a provisioner asks the scheduler to choose again. */
    struct claim *next = object_clone(unbound->claim);

    next->selected_node = SYMBOL_EMPTY;
    api_update(world->api, next);
}

static void sync_claim(struct volume_controller *controller, const void *object)
{
    struct world *world = controller->world;
    struct unbound_claim *unbound = find_unbound(controller, object);

    if (!unbound)
        return;
    /* Admission gives an update the default class, which may have come after the claim. */
    if (unbound->claim->spec.class == SYMBOL_ABSENT &&
        default_storage_class(api_store(world->api), world->catalog) != SYMBOL_ABSENT)
        api_update(world->api, object_clone(unbound->claim));

    const struct claim *claim = unbound->claim;
    const struct volume *volume = volume_for(controller, claim);

    if (volume) {
        bind_claim(world, claim, volume);
    } else if (!unbound->provisioning && provisioning_class(world, claim)) {
        unbound->provisioning = true;
        run_after(controller, world->model.provisioning_ns, finish_provisioning, claim);
    }
}

static void review_unbound(void *context)
{
    struct volume_controller *controller = context;

    LIST_FOR_EACH (link, controller->unbound)
        sync_claim(controller, CONTAINER_OF(link, struct unbound_claim, link)->claim);
}

static void review_soon(struct volume_controller *controller)
{
    struct world *world = controller->world;

    if (controller->started && controller->unbound.count)
        timer_set_by(world->clock, &controller->review,
                     world_now_ns(world) + world->model.controller_ns);
}

static void reclaim_volume(struct volume_controller *controller, const void *object)
{
    struct world *world = controller->world;
    const struct volume *volume = api_current(world->api, object);

    if (!volume || volume->claim_name == SYMBOL_EMPTY)
        return;
    if (volume->deleted_with_claim) {
        api_delete(world->api, volume, OWN_GRACE);
        return;
    }

    struct volume *next = object_clone(volume);

    next->released = true;
    api_update(world->api, next);
}

/* At once, so that a new claim of the same name never finds the volume of the old one. */
static void on_claim_deleted(struct volume_controller *controller, const struct claim *claim)
{
    const struct volume *volume =
        volume_index_reserved(&controller->volumes, controller->world->catalog, claim);

    if (claim->volume != SYMBOL_EMPTY)
        volume = get_volume(controller->world, claim->volume);
    if (volume && volume_is_reserved_for(controller->world->catalog, volume, claim))
        run_after(controller, 0, reclaim_volume, volume);
}

static void on_claim(void *context, const struct change *change)
{
    struct volume_controller *controller = context;
    const struct claim *claim = change->new_object;
    struct unbound_claim *unbound = find_unbound(controller, claim ? claim : change->old_object);

    if (!claim)
        on_claim_deleted(controller, change->old_object);
    if (!claim || claim_is_bound(claim)) {
        if (unbound) {
            list_remove(&controller->unbound, &unbound->link);
            free(map_remove(&controller->unbound_by_uid,
                            ((const struct object *)change->old_object)->uid));
        }
        return;
    }
    if (!unbound) {
        unbound = NEW(struct unbound_claim);
        list_append(&controller->unbound, &unbound->link);
        map_put(&controller->unbound_by_uid, claim->meta.uid, unbound);
    }
    unbound->claim = claim;
    if (controller->started)
        run_soon(controller, sync_claim, claim);
}

/* After a change to its volume: a bound claim is lost while that volume does not exist. */
static void check_claim(struct volume_controller *controller, const void *object)
{
    const struct claim *claim = api_current(controller->world->api, object);

    if (!claim || !claim_is_bound(claim)) {
        sync_claim(controller, object);
        return;
    }
    if (claim->lost == !get_volume(controller->world, claim->volume))
        return;

    struct claim *next = object_clone(claim);

    next->lost = !claim->lost;
    api_update(controller->world->api, next);
}

/* Removing the claimRef is how an administrator offers a released volume again. */
static void make_available(struct volume_controller *controller, const void *object)
{
    const struct volume *volume = api_current(controller->world->api, object);

    if (!volume || volume->claim_name != SYMBOL_EMPTY)
        return;

    struct volume *next = object_clone(volume);

    next->released = false;
    api_update(controller->world->api, next);
}

static void on_volume(void *context, const struct change *change)
{
    struct volume_controller *controller = context;
    const struct volume *volume = latest_version(change->old_object, change->new_object);
    const struct claim *claim =
        get_claim(controller->world, volume->claim_namespace, volume->claim_name);

    volume_index_update(&controller->volumes, change->old_object, change->new_object);
    if (claim && controller->started)
        run_soon(controller, check_claim, claim);
    else if (change->new_object && volume->claim_name == SYMBOL_EMPTY)
        review_soon(controller);
    if (volume->released && volume->claim_name == SYMBOL_EMPTY)
        run_soon(controller, make_available, volume);
}

static void on_class(void *context, const struct change *change)
{
    if (change->new_object)
        review_soon(context);
}

static void create_ephemeral_claims(struct volume_controller *controller, const void *object)
{
    struct world *world = controller->world;
    const struct pod *pod = api_current(world->api, object);

    if (!pod || pod_is_terminating(pod))
        return;
    FOR_EACH (volume, pod->shape->volumes) {
        if (volume->source != VOLUME_EPHEMERAL_CLAIM)
            continue;

        struct claim *claim = object_new(KIND_CLAIM, sizeof *claim, pod->meta.namespace,
                                         world_text(world, volume->name));

        claim->spec = *volume->template;
        claim->owner_uid = pod->meta.uid;
        api_create(world->api, claim);
    }
}

static void delete_ephemeral_claims(struct volume_controller *controller, const void *object)
{
    struct world *world = controller->world;
    const struct pod *pod = object;

    FOR_EACH (volume, pod->shape->volumes) {
        const struct claim *claim = get_claim(world, pod->meta.namespace, volume->name);

        if (volume->source == VOLUME_EPHEMERAL_CLAIM && claim &&
            claim_is_owned_by(world->catalog, claim, pod))
            api_delete(world->api, claim, OWN_GRACE);
    }
}

static void on_pod(void *context, const struct change *change)
{
    const struct pod *pod = latest_version(change->old_pod, change->new_pod);

    if (change->old_pod && change->new_pod)
        return;
    FOR_EACH (volume, pod->shape->volumes) {
        if (volume->source == VOLUME_EPHEMERAL_CLAIM) {
            run_soon(context, change->new_pod ? create_ephemeral_claims : delete_ephemeral_claims,
                     pod);
            return;
        }
    }
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct volume_controller *controller = NEW(struct volume_controller);

    controller->world = world;
    controller->review = (struct timer){.fire = review_unbound, .context = controller};
    provisioner_init(&controller->provisioner, world);
    api_subscribe(world->api, KIND_BIT(KIND_CLAIM), on_claim, controller);
    api_subscribe(world->api, KIND_BIT(KIND_VOLUME), on_volume, controller);
    api_subscribe(world->api, KIND_BIT(KIND_STORAGE_CLASS), on_class, controller);
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, controller);
    return controller;
}

static void start(void *state)
{
    struct volume_controller *controller = state;

    controller->started = true;
    review_unbound(controller);
}

/* The usual cause is an input that leaves its storage out. */
static void finish(void *state)
{
    const struct volume_controller *controller = state;
    const struct world *world = controller->world;

    LIST_FOR_EACH (link, controller->unbound) {
        const struct claim *claim = CONTAINER_OF(link, struct unbound_claim, link)->claim;
        struct origin origin = value_origin(claim->meta.manifest);

        if (claim->spec.class == SYMBOL_ABSENT)
            notes_add(world->notes, NOTE_WARNING, origin, 1,
                      "a claim was never bound: no volume suits it, and no StorageClass is the "
                      "default");
        else if (claim->spec.class != SYMBOL_EMPTY && !class_of(world, claim))
            notes_add(
                world->notes, NOTE_WARNING, origin, 1,
                "a claim was never bound: no volume suits it, and there is no StorageClass %s",
                world_text(world, claim->spec.class));
    }
}

static void destroy(void *state)
{
    struct volume_controller *controller = state;

    LIST_FOR_EACH (link, controller->jobs)
        job_destroy(CONTAINER_OF(link, struct job, link));
    map_free_with(&controller->unbound_by_uid, free);
    volume_index_free(&controller->volumes);
    provisioner_free(&controller->provisioner);
    free(controller);
}

const struct world_part volume_controller_part = {
    .create = create, .destroy = destroy, .start = start, .finish = finish};
