/*
 * `model.resubmitOwnerless`: a disrupted pod that no controller brings back is submitted again once
 * it is gone. It keeps its name, so that the input's later events about it find it.
 */
#include <string.h>

#include "sim/controllers/family.h"
#include "sim/manifests/pods/amounts.h"

struct resubmitter {
    struct world *world;
    struct map doomed; /* the UIDs of the terminating pods that are to come back */
    struct pod_list gone;
    struct timer timer;
    int64_t count;
};

static void resubmit(void *context)
{
    struct resubmitter *resubmitter = context;

    FOR_EACH (pod, resubmitter->gone) {
        struct pod *successor = pod_successor(*pod, (*pod)->meta.name, pod_spec(*pod));

        resubmitter->count += api_create(resubmitter->world->api, successor) == HTTP_CREATED;
        object_release(*pod);
    }
    resubmitter->gone.count = 0;
}

static bool has_a_controller(const struct family *family)
{
    return family && (family->controller || family->deleted || !stand_in_can_replace(family));
}

static void on_pod(void *context, const struct change *change)
{
    struct resubmitter *resubmitter = context;
    const struct pod *old = change->old_pod;
    const struct pod *new = change->new_pod;

    if (!old)
        return;
    if (pod_became_disrupted(old, new) && pod_is_active(old) &&
        !has_a_controller(change->entry->owned.family))
        map_put(&resubmitter->doomed, new->meta.uid, resubmitter);
    if (new == NULL && map_remove(&resubmitter->doomed, old->meta.uid) &&
        old->phase != POD_SUCCEEDED) {
        vector_push(&resubmitter->gone, object_retain(old));
        timer_set_by(resubmitter->world->clock, &resubmitter->timer,
                     world_now_ns(resubmitter->world));
    }
}

/* A pod that the input deletes is not wanted back. */
static void withdraw(void *state, const struct operation *operation)
{
    struct resubmitter *resubmitter = state;

    if (operation->type != OPERATION_DELETE || operation->kind != KIND_POD)
        return;

    const struct pod *pod =
        api_get(resubmitter->world->api, KIND_POD, operation->namespace, operation->name);

    if (pod)
        map_remove(&resubmitter->doomed, pod->meta.uid);
    for (size_t i = 0; i < resubmitter->gone.count; i++) {
        const struct object *gone = &resubmitter->gone.items[i]->meta;

        if (gone->namespace == operation->namespace && strcmp(gone->name, operation->name) == 0) {
            object_release(gone);
            vector_remove(&resubmitter->gone, i);
            return;
        }
    }
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.resubmits_ownerless)
        return NULL;

    struct resubmitter *resubmitter = NEW(struct resubmitter);

    resubmitter->world = world;
    resubmitter->timer = (struct timer){.fire = resubmit, .context = resubmitter};
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, resubmitter);
    return resubmitter;
}

static void finish(void *state)
{
    const struct resubmitter *resubmitter = state;

    world_emit_total(resubmitter->world, "pods_resubmitted", (double)resubmitter->count);
}

static void destroy(void *state)
{
    struct resubmitter *resubmitter = state;

    FOR_EACH (pod, resubmitter->gone)
        object_release(*pod);
    vector_free(&resubmitter->gone);
    map_free(&resubmitter->doomed);
    free(resubmitter);
}

const struct world_part resubmission_part = {
    .create = create,
    .destroy = destroy,
    .foresee = withdraw,
    .finish = finish,
};
