/*
 * The kubelets: they start the pods bound to their nodes, report them Ready, and remove them when
 * they succeed or their grace is over. Each pod has one timer, for whichever comes first.
 */
#include "sim/cluster/node_target.h"
#include "sim/cluster/volumes/attach_detach.h"
#include "sim/manifests/pods/health.h"

struct kubelets {
    struct world *world;
    struct attacher attacher;
    struct map failed; /* the symbols of the nodes whose kubelet is down */
};

static bool is_up(const struct kubelets *kubelets, symbol node)
{
    return api_node(kubelets->world->api, node) &&
           !(kubelets->failed.count && map_get(&kubelets->failed, node));
}

static int64_t startup_ns(const struct kubelets *kubelets, const struct pod *pod)
{
    return pod->shape->startup_ns < 0 ? kubelets->world->model.startup_ns : pod->shape->startup_ns;
}

static int64_t shutdown_ns(const struct kubelets *kubelets, const struct pod *pod)
{
    return pod->shutdown_ns ? pod->shutdown_ns : kubelets->world->model.shutdown_ns;
}

static int64_t later_by(int64_t time_ns, int64_t duration_ns)
{
    return time_ns == NEVER || duration_ns == NEVER ? NEVER : time_ns + duration_ns;
}

static int64_t success_ns(const struct pod *pod)
{
    return later_by(pod->start_ns, pod->duration_ns);
}

static int64_t removal_ns(const struct pod_entry *entry)
{
    return MIN(entry->pod->deletion_ns, entry->kubelet.exit_ns);
}

static void start(const struct kubelets *kubelets, struct pod *pod)
{
    pod->phase = POD_RUNNING;
    pod->start_ns = MIN(pod->start_ns, world_now_ns(kubelets->world));
    pod->ready |= startup_ns(kubelets, pod) == 0;
}

static bool has_written_conditions(const struct pod *pod)
{
    return value_at(pod->meta.manifest, "status.conditions") != NULL;
}

static void on_placement(void *context, struct pod *pod, bool loaded)
{
    struct kubelets *kubelets = context;

    if (pod_is_terminal(pod) ||
        !(loaded ? api_node(kubelets->world->api, pod->node) != NULL : is_up(kubelets, pod->node)))
        return;
    if (!loaded) {
        if (attacher_can_serve(&kubelets->attacher, pod))
            start(kubelets, pod);
    } else if (!has_written_conditions(pod)) {
        start(kubelets, pod);
        pod->ready = is_up(kubelets, pod->node);
    } else if (pod->phase == POD_RUNNING && pod->start_ns == NEVER) {
        pod->start_ns = 0;
    }
}

static void plan(struct kubelets *kubelets, struct pod_entry *entry)
{
    const struct pod *pod = entry->pod;
    struct clock *clock = kubelets->world->clock;
    int64_t due_ns = NEVER;

    if (!is_up(kubelets, pod->node))
        due_ns = NEVER;
    else if (pod_is_terminal(pod))
        due_ns = pod_is_terminating(pod) ? clock->now_ns : NEVER;
    else
        due_ns = MIN(MIN(entry->kubelet.ready_ns, success_ns(pod)), removal_ns(entry));

    if (due_ns == NEVER)
        timer_cancel(clock, &entry->kubelet.timer);
    else if (due_ns != timer_due_ns(&entry->kubelet.timer))
        timer_set(clock, &entry->kubelet.timer, due_ns);
}

static void on_due(void *context)
{
    struct pod_entry *entry = context;
    struct kubelets *kubelets = entry->kubelet.kubelets;
    struct world *world = kubelets->world;

    api_prefetch_pod(world->api, entry);
    if (!pod_is_terminal(entry->pod) &&
        success_ns(entry->pod) <= MIN(world_now_ns(world), removal_ns(entry))) {
        api_finish_pod(world->api, entry, POD_SUCCEEDED);
    } else if (pod_is_terminal(entry->pod) || removal_ns(entry) <= world_now_ns(world)) {
        api_remove_pod(world->api, entry);
    } else {
        struct pod *next = object_clone(entry->pod);

        start(kubelets, next);
        next->ready = true;
        api_update_pod(world->api, entry, next);
    }
}

static void expect_ready(struct kubelets *kubelets, struct pod_entry *entry)
{
    entry->kubelet.ready_ns =
        entry->pod->ready || entry->kubelet.awaited_volume
            ? NEVER
            : world_now_ns(kubelets->world) + startup_ns(kubelets, entry->pod);
}

static void on_attached(struct pod_entry *entry)
{
    expect_ready(entry->kubelet.kubelets, entry);
    plan(entry->kubelet.kubelets, entry);
}

static void take_on(struct kubelets *kubelets, struct pod_entry *entry, bool loaded)
{
    entry->kubelet.kubelets = kubelets;
    entry->kubelet.timer = (struct timer){.fire = on_due, .context = entry};
    entry->kubelet.ready_ns = NEVER;
    entry->kubelet.exit_ns = NEVER;
    if (entry->pod->shape->volumes.count && !pod_is_terminal(entry->pod))
        attacher_add_pod(&kubelets->attacher, entry);
    /* A pod that the input shows as running and unready, or as failing to start, stays so. */
    if (!loaded || (entry->pod->phase == POD_PENDING &&
                    !manifest_container_failure(entry->pod->meta.manifest)))
        expect_ready(kubelets, entry);
}

/* Whether the volumes that its pods no longer use may be detached. */
static bool has_let_go(const struct kubelets *kubelets, symbol name)
{
    const struct node *node = api_node(kubelets->world->api, name);

    return is_up(kubelets, name) ||
           (node && node_is_out_of_service(kubelets->world->catalog, node));
}

static void on_pod(void *context, const struct change *change)
{
    struct kubelets *kubelets = context;
    struct pod_entry *entry = change->entry;
    const struct pod *pod = change->new_pod;

    if (kubelets->attacher.by_pod.count && change->old_pod && (!pod || pod_is_terminal(pod)))
        attacher_remove_pod(&kubelets->attacher, change->old_pod,
                            has_let_go(kubelets, change->old_pod->node));
    if (!pod || !pod_is_assigned(pod)) {
        timer_cancel(kubelets->world->clock, &entry->kubelet.timer);
        return;
    }
    if (!change->old_pod || !pod_is_assigned(change->old_pod))
        take_on(kubelets, entry, change->loaded);
    if (pod->ready || pod_is_terminating(pod))
        entry->kubelet.ready_ns = NEVER;
    if (pod_is_terminating(pod) && entry->kubelet.exit_ns == NEVER)
        entry->kubelet.exit_ns =
            later_by(world_now_ns(kubelets->world), shutdown_ns(kubelets, pod));
    plan(kubelets, entry);
}

/* The node's kubelet has come or gone. */
static void replan_node(struct kubelets *kubelets, symbol node)
{
    if (is_up(kubelets, node))
        attacher_free_node(&kubelets->attacher, node);
    LIST_FOR_EACH (link, api_pods_on_node(kubelets->world->api, node)) {
        struct pod_entry *entry = pod_entry_on_node_at(link);

        if (!pod_is_terminating(entry->pod))
            expect_ready(kubelets, entry);
        plan(kubelets, entry);
    }
}

static void set_failed(struct kubelets *kubelets, symbol node, bool failed)
{
    if (failed)
        map_put(&kubelets->failed, node, kubelets);
    else if (!map_remove(&kubelets->failed, node))
        return;
    replan_node(kubelets, node);
}

static void on_node(void *context, const struct change *change)
{
    struct kubelets *kubelets = context;
    const struct node *node = latest_version(change->old_node, change->new_node);

    if (node_is_unreachable(change->old_node) != node_is_unreachable(change->new_node)) {
        set_failed(kubelets, node->name, node_is_unreachable(change->new_node));
    } else if (!change->old_node || !change->new_node) {
        map_remove(&kubelets->failed, node->name);
        replan_node(kubelets, node->name);
    }
    if (kubelets->attacher.mounted.count && has_let_go(kubelets, node->name))
        attacher_free_node(&kubelets->attacher, node->name);
}

static bool operate(void *state, const struct operation *operation, struct error *error)
{
    struct kubelets *kubelets = state;
    struct node_names nodes = {0};

    (void)error;
    node_target_find(kubelets->world, operation, &nodes);
    FOR_EACH (node, nodes)
        set_failed(kubelets, *node, operation->type == OPERATION_FAIL_NODE);
    vector_free(&nodes);
    return true;
}

static void *create(struct world *world, struct error *error)
{
    (void)error;
    if (!world->model.kubelet)
        return NULL;

    struct kubelets *kubelets = NEW(struct kubelets);

    kubelets->world = world;
    kubelets->attacher = (struct attacher){.world = world, .attached = on_attached};
    api_on_placement(world->api, on_placement, kubelets);
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, kubelets);
    api_subscribe(world->api, KIND_BIT(KIND_NODE), on_node, kubelets);
    return kubelets;
}

/* Tells of the pods that are stuck in ways that the scheduler does not see. */
static void finish(void *state)
{
    const struct world *world = ((const struct kubelets *)state)->world;

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_POD]) {
        const struct pod_entry *entry = pod_entry_at(link);
        struct origin origin = value_origin(entry->pod->meta.manifest);

        if (entry->kubelet.awaited_volume && !pod_is_terminating(entry->pod))
            notes_add(world->notes, NOTE_WARNING, origin, 1,
                      "pods cannot start, since PersistentVolume %s is attached to another node",
                      world_text(world, entry->kubelet.awaited_volume));
        if (entry->removal_is_due && entry->pod->shape->flags & SHAPE_HAS_FINALIZER)
            notes_add(world->notes, NOTE_WARNING, origin, 1,
                      "deleted pods stay in the API, since nothing here removes their finalizers");
    }
}

static void destroy(void *state)
{
    struct kubelets *kubelets = state;

    attacher_free(&kubelets->attacher);
    map_free(&kubelets->failed);
    free(kubelets);
}

const struct world_part kubelets_part = {
    .create = create,
    .destroy = destroy,
    .operations = 1U << OPERATION_FAIL_NODE | 1U << OPERATION_RECOVER_NODE,
    .operate = operate,
    .finish = finish,
};
