/* The workload controllers, as one part of the cluster. */
#include "sim/controllers/injection.h"

#define WORKLOAD_KINDS                                                     \
    (KIND_BIT(KIND_DEPLOYMENT) | KIND_BIT(KIND_REPLICA_SET) |              \
     KIND_BIT(KIND_REPLICATION_CONTROLLER) | KIND_BIT(KIND_STATEFUL_SET) | \
     KIND_BIT(KIND_DAEMON_SET) | KIND_BIT(KIND_JOB))

static void note_unknown_owner(const struct pod_entry *entry)
{
    const struct family *family = entry->owned.family;

    /* The job of a trace's task is a name to group by, and was never a controller. */
    if (!family || family->workload || !entry->pod->meta.manifest || pod_is_terminal(entry->pod) ||
        family_is_of_kind(family, KIND_NODE))
        return;

    const char *fate = "they are not replaced";

    if (family->controller)
        fate = "they are replaced as a ReplicaSet's would be";
    else if (stand_in_can_replace(family))
        fate = "they are not replaced, unless model.replaceUnknownOwners is set";
    notes_add(family->world->notes, NOTE_NOT_MODELLED, value_origin(entry->pod->meta.manifest), 1,
              "pods whose owner (%s) is not simulated: %s",
              world_text(family->world, family->key.owner.kind), fate);
}

static void on_pod(void *context, const struct change *change)
{
    families_on_pod(context, change);
    if (!change->old_pod && !change->loaded)
        note_unknown_owner(change->entry);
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

/* A pod that admission refused for want of a class may be accepted now. */
static void on_priority_class(void *context, const struct change *change)
{
    struct families *families = context;

    if (change->old_object || change->loaded)
        return;
    LIST_FOR_EACH (link, families->all) {
        struct family *family = family_at(link);

        if (family->workload) {
            family->spec_changed = true;
            family_wake(family);
        }
    }
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.controllers)
        return NULL;

    struct families *families = NEW(struct families);

    families->world = world;
    families->names = random_stream(world->seed, "pod names");
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, families);
    api_subscribe(world->api, KIND_BIT(KIND_NODE), on_node, families);
    api_subscribe(world->api, KIND_BIT(KIND_PRIORITY_CLASS), on_priority_class, families);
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
    LIST_FOR_EACH (link, api_store(families->world->api)->of_kind[KIND_POD])
        note_unknown_owner(pod_entry_at(link));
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
    .finish = finish,
};
