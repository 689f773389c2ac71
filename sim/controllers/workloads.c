/* The workload controllers, as one part of the cluster. */
#include "sim/controllers/workloads.h"

#include "sim/cluster/admission/holds.h"
#include "sim/controllers/injection.h"
#include "sim/manifests/pods/health.h"

static void note_unknown_owner(const struct family *family, const struct pod *pod)
{
    /* The job of a trace's task is a name to group by, and was never a controller. */
    if (!family || family->workload || family->deleted || !pod->meta.manifest ||
        pod_is_terminal(pod) || family_is_of_kind(family, KIND_NODE))
        return;

    const char *fate = "they are not replaced";

    if (family->controller)
        fate = "they are replaced as a ReplicaSet's would be";
    else if (stand_in_can_replace(family))
        fate = "they are not replaced, unless model.replaceUnknownOwners is set";
    notes_add(family->world->notes, NOTE_NOT_MODELLED, value_origin(pod->meta.manifest), 1,
              "pods whose owner (%s) is not simulated: %s",
              world_text(family->world, family->key.owner.kind), fate);
}

static void note_cured_pod(const struct family *family, const struct pod *pod)
{
    if (family && family->workload && !family->workload->is_recorded && !pod->ready &&
        manifest_container_failure(pod->meta.manifest))
        notes_add(family->world->notes, NOTE_NOT_MODELLED, value_origin(pod->meta.manifest), 1,
                  "containers that fail: a pod that the dump shows failing is replaced by one that "
                  "turns Ready");
}

static void on_pod(void *context, const struct change *change)
{
    const struct families *families = context;
    const struct pod *new = change->new_pod;
    bool is_lost = pod_is_active(change->old_pod) && !pod_is_active(new) &&
                   !(new != NULL &&new->phase == POD_SUCCEEDED);

    /* An unknown owner changes nothing until it has a pod to replace. */
    if (is_lost && !families->world->notes_ahead)
        note_unknown_owner(change->entry->owned.family, change->old_pod);
    if (is_lost)
        note_cured_pod(change->entry->owned.family, change->old_pod);
    families_on_pod(context, change);
}

static void on_node(void *context, const struct change *change)
{
    struct families *families = context;
    const struct node *old = change->old_node;
    const struct node *new = change->new_node;
    const struct node *node = latest_version(old, new);

    if (old && new != NULL && SLICES_EQUAL(old->labels, new->labels) &&
        SLICES_EQUAL(old->taints, new->taints))
        return;
    FOR_EACH (family, families->daemon_sets)
        daemon_set_on_node(*family, node->name);
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct families *families = NEW(struct families);

    families->world = world;
    world->families = families;
    families->names = random_stream(world->seed, "pod names");
    families->lots = random_stream(world->seed, "controllers' ties");
    for (size_t kind = 0; kind < COUNT_OF(families->clients); kind++)
        families->clients[kind].limiter = world->model.controller_limiter;
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, families);
    api_subscribe(world->api, KIND_BIT(KIND_NODE), on_node, families);
    api_subscribe(world->api, WORKLOAD_KINDS, families_on_workload, families);
    return families;
}

/* So that a dump of pods alone still reports on its workloads. A trace's jobs are none. */
static void presume_workload(struct family *family)
{
    if (family->workload || !family->pods.count || !stand_in_can_replace(family) ||
        family_is_of_kind(family, KIND_JOB) ||
        !family_pod_at(family->pods.first)->pod->meta.manifest)
        return;
    family->presumed = true;
    family_set_desired(family, family->counts.active);
}

static void start(void *state)
{
    struct families *families = state;

    if (!families->all.count)
        return;
    families_adopt(families);
    families_learn_injections(families);
    if (families->world->notes_ahead) {
        LIST_FOR_EACH (link, api_store(families->world->api)->of_kind[KIND_POD])
            note_unknown_owner(pod_entry_at(link)->owned.family, pod_entry_at(link)->pod);
    }
    LIST_FOR_EACH (link, families->all) {
        if (family_at(link)->workload)
            family_sync(family_at(link));
    }
    LIST_FOR_EACH (link, families->all) {
        struct family *family = family_at(link);

        presume_workload(family);
        if (family->counts.ready && family->desired)
            availability_begin(&family->availability);
    }
}

static int32_t desired_pods(const struct family *family)
{
    if (!family->workload || !family->controller->lacking_pods)
        return family->desired;
    if (family->workload->job.suspended)
        return 0;
    return (int32_t)(family->counts.active + family->controller->lacking_pods(family));
}

/* A retry that would be refused again does not keep a run going. */
static bool is_settled(void *state)
{
    const struct families *families = state;

    LIST_FOR_EACH (link, families->refused) {
        const struct family *family = CONTAINER_OF(link, struct family, client.refused_link);

        if (family->hold && hold_would_lift(api_holds(families->world->api), family->hold))
            return false;
    }
    return true;
}

static struct workload_status status_of(const struct family *family)
{
    return (struct workload_status){
        .namespace = family->key.namespace,
        .name = family->key.owner,
        .object = family->workload,
        .desired = desired_pods(family),
        .active = family->counts.active,
        .ready = family->counts.ready,
        .fewest_ready = family->availability.fewest_ready,
    };
}

void workloads_list(const struct world *world, struct workload_statuses *statuses)
{
    if (!world->families)
        return;
    LIST_FOR_EACH (link, world->families->all) {
        if (family_is_reported(family_at(link)))
            vector_push(statuses, status_of(family_at(link)));
    }
}

bool workload_of_pod(const struct pod_entry *entry, struct workload_status *status)
{
    struct family *family = entry->owned.family ? family_head(entry->owned.family) : NULL;

    if (!family || !family_is_reported(family))
        return false;
    *status = status_of(family);
    return true;
}

void workloads_begin_watch(const struct world *world)
{
    if (!world->families)
        return;
    LIST_FOR_EACH (link, world->families->all)
        family_at(link)->availability.fewest_ready = family_at(link)->counts.ready;
}

static void finish(void *state)
{
    struct families *families = state;

    LIST_FOR_EACH (link, families->all)
        family_emit_row(family_at(link));
}

static void destroy(void *state)
{
    families_free(state);
    free(state);
}

const struct world_part workloads_part = {
    .create = create,
    .destroy = destroy,
    .start = start,
    .is_settled = is_settled,
    .finish = finish,
};
