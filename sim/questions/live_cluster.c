#include "sim/questions/live_cluster.h"

#include <inttypes.h>

#include "core/loop/scheduler.h"
#include "core/queue/events.h"
#include "sim/controllers/workloads.h"
#include "sim/run/fork.h"
#include "sim/values/building.h"

/* How long a change is given to settle. A restless cluster would use all of it, so it gets less. */
#define LONGEST_SETTLING_NS (7 * DAY_NS)
#define RESTLESS_SETTLING_NS (30 * MINUTE_NS)
/* Where the events that a question makes up count as written. */
#define OWN_EVENTS "a what-if"

static void note_victim(struct live_cluster *cluster, const struct pod *victim)
{
    const struct pod_entry *entry = api_pod_entry(cluster->world->api, victim);
    struct workload_status workload = {.name = victim->shape->owner};

    if (entry)
        workload_of_pod(entry, &workload);
    vector_push(&cluster->displaced, (struct displacement){object_retain(victim),
                                                           victim->meta.namespace, workload.name});
}

static void on_record(void *context, const struct record *record)
{
    struct live_cluster *cluster = context;

    if (record->type == RECORD_PREEMPTION)
        note_victim(cluster, record->preemption.victim);
    if (record->type == RECORD_ATTEMPT && record->attempt.result == RESULT_UNSCHEDULABLE &&
        cluster->failures_left &&
        record->attempt.pod->meta.created_ns >= cluster->watched_from_ns &&
        !--cluster->failures_left) {
        cluster->last_refused = object_retain(record->attempt.pod);
        cluster->world->stopped = true;
    }
}

static bool serves(const struct pod *pod)
{
    return pod && pod->ready && !pod_is_terminating(pod) && !pod_is_terminal(pod);
}

static bool is_odd(const struct pod *pod)
{
    return pod && (pod_is_terminating(pod) ||
                   !(pod_is_terminal(pod) || (pod->ready && pod->shape->owner.kind)));
}

static void record_ready_pods(struct live_cluster *cluster)
{
    vector_push(&cluster->ready_history,
                (struct step){world_now_ns(cluster->world), (double)cluster->ready_pods});
}

static void on_change(void *context, const struct change *change)
{
    struct live_cluster *cluster = context;

    if (!change_is_only_status_of_waiter(change->old_object, change->new_object))
        cluster->changed_ns = world_now_ns(cluster->world);
    if (change->kind != KIND_POD)
        return;

    const struct pod *old = change->old_pod;
    const struct pod *new = change->new_pod;

    cluster->pods_bound += old && new != NULL && !pod_is_assigned(old) && pod_is_assigned(new);
    if (is_odd(old) && !is_odd(new))
        map_remove(&cluster->odd_pods, old->meta.uid);
    else if (is_odd(new) && !is_odd(old))
        map_put(&cluster->odd_pods, new->meta.uid, change->entry);
    cluster->ready_pods += serves(new) - serves(old);
    if (serves(new) != serves(old) && cluster->ready_history.count)
        record_ready_pods(cluster);
}

/* Only the queue's flush is left, and it may or may not place somebody. */
static bool look_ahead(void *context, size_t index, struct reply *reply, struct error *error)
{
    struct live_cluster *cluster = context;

    (void)index;
    if (!live_cluster_settle(cluster, error))
        return false;
    reply_write_number(reply, cluster->changed_ns);
    return true;
}

static void take_last_change(void *context, size_t index, struct reply *reply)
{
    (void)index;
    ((struct live_cluster *)context)->changed_ns = reply_read_number(reply);
}

/* Stops at the last change, and not minutes of idle retries later: fixes are dated from there. */
static bool play_to_last_change(struct live_cluster *cluster, int64_t until_ns, struct error *error)
{
    struct simulation *simulation = cluster->simulation;

    cluster->restless = !simulation_play(simulation, UNTIL_QUIET, until_ns, error);
    simulation_end_input(simulation);
    if (!error_is_set(error) && !cluster->restless && !simulation_is_settled(simulation))
        fork_what_ifs(&(struct what_ifs){1, look_ahead, take_last_change, cluster}, error);
    if (error_is_set(error))
        return false;

    int64_t last_ns = MAX(MIN(cluster->changed_ns, until_ns), world_now_ns(cluster->world));

    cluster->restless |= cluster->changed_ns > until_ns;
    cluster->settled_ns = next_tick_ns(0, SECOND_NS, last_ns + 1);
    simulation_play(simulation, UNTIL_THEN, cluster->settled_ns, error);
    return !error_is_set(error);
}

bool live_cluster_open(struct live_cluster *cluster, struct run_request request,
                       struct live_options options, struct error *error)
{
    const struct scenario *scenario = request.scenario;

    *cluster = (struct live_cluster){.recorder = {on_record, cluster}};
    catalog_init(&cluster->catalog);
    request.catalog = &cluster->catalog;
    request.notes = &cluster->notes;
    request.recorder = &cluster->recorder;
    request.outlasts_until = true;
    cluster->simulation = simulation_create(&request, error);
    if (!cluster->simulation)
        return false;

    struct world *world = cluster->world = simulation_world(cluster->simulation);

    if (!value_at(scenario->root, "model.replaceUnknownOwners"))
        world->model.replaces_unknown_owners = options.replaces_unknown_owners;
    world->notes_ahead = options.replaces_unknown_owners;
    world->model.launches_no_nodes = options.launches_no_nodes;
    world->model.keeps_nodes = true;
    cluster->placement = scheduler_placement(world->scheduler);
    api_subscribe(world->api, ALL_KINDS, on_change, cluster);
    if (!simulation_start(cluster->simulation, error) ||
        !play_to_last_change(
            cluster, scenario->until_ns == NEVER ? LONGEST_SETTLING_NS : scenario->until_ns, error))
        return false;
    if (!api_store(world->api)->of_kind[KIND_NODE].count)
        notes_add(world->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "the input has no nodes; add the output of `kubectl get nodes -o json`");
    if (cluster->restless)
        notes_add(world->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "the cluster had not settled after %" PRId64 " s, and is taken as it was then",
                  world_now_ns(world) / SECOND_NS);
    return true;
}

static void forget_displaced(struct live_cluster *cluster)
{
    FOR_EACH (displacement, cluster->displaced)
        object_release(displacement->pod);
    cluster->displaced.count = 0;
}

void live_cluster_free(struct live_cluster *cluster)
{
    forget_displaced(cluster);
    object_release(cluster->last_refused);
    vector_free(&cluster->displaced);
    map_free(&cluster->odd_pods);
    vector_free(&cluster->ready_history);
    placement_free(&cluster->placement);
    simulation_destroy(cluster->simulation);
    arena_free(&cluster->arena);
    notes_free(&cluster->notes);
    catalog_free(&cluster->catalog);
}

void live_cluster_begin_watch(struct live_cluster *cluster)
{
    forget_displaced(cluster);
    cluster->pods_bound = 0;
    cluster->watched_from_ns = world_now_ns(cluster->world);
    cluster->ready_history.count = 0;
    record_ready_pods(cluster);
    workloads_begin_watch(cluster->world);
}

static bool play_on(struct live_cluster *cluster, enum play_goal goal, struct error *error)
{
    int64_t patience_ns = cluster->restless ? RESTLESS_SETTLING_NS : LONGEST_SETTLING_NS;

    cluster->unsettled = !simulation_play(cluster->simulation, goal,
                                          world_now_ns(cluster->world) + patience_ns, error) &&
                         !cluster->restless;
    return !error_is_set(error);
}

bool live_cluster_settle(struct live_cluster *cluster, struct error *error)
{
    return play_on(cluster, UNTIL_SETTLED, error);
}

bool live_cluster_play(struct live_cluster *cluster, const struct value *events,
                       struct error *error)
{
    return simulation_play_events(cluster->simulation, events, OWN_EVENTS, error) &&
           live_cluster_settle(cluster, error);
}

bool live_cluster_play_one(struct live_cluster *cluster, const struct value *event,
                           struct error *error)
{
    return live_cluster_play(cluster, value_appended(&cluster->arena, NULL, event), error);
}

bool live_cluster_play_until_quiet(struct live_cluster *cluster, const struct value *event,
                                   struct error *error)
{
    return simulation_play_events(cluster->simulation, value_appended(&cluster->arena, NULL, event),
                                  OWN_EVENTS, error) &&
           play_on(cluster, UNTIL_QUIET, error);
}

void live_cluster_warm_up(struct live_cluster *cluster)
{
    struct placement *placement = &cluster->placement;
    struct refusal_list refusals = {0};
    struct map owners = {0};
    bool knows_volumes = false;

    LIST_FOR_EACH (link, api_store(cluster->world->api)->of_kind[KIND_POD]) {
        const struct pod_entry *entry = pod_entry_at(link);

        if (!entry->owned.family || map_put(&owners, (uintptr_t)entry->owned.family, &owners))
            continue;

        struct pod *waiting = pod_new(entry->pod->meta.name, shape_retain(entry->pod->shape));

        if (placement_begin(placement, waiting) && waiting->shape->volumes.count &&
            !knows_volumes) {
            FOR_EACH (slot, *placement_nodes(placement))
                placement_refusals(placement, *slot, &refusals, NULL);
            knows_volumes = true;
        }
        object_release(waiting);
    }
    vector_free(&refusals);
    map_free(&owners);
}

void live_cluster_lose(struct live_cluster *cluster, const symbol *nodes, size_t count)
{
    struct api_server *api = cluster->world->api;

    for (size_t i = 0; i < count; i++)
        api_delete(api, api_node(api, nodes[i]), 0);
    for (size_t i = 0; i < count; i++) {
        LIST_FOR_EACH (link, api_pods_on_node(api, nodes[i])) {
            const struct pod *pod = pod_on_node_at(link);

            api_disrupt(api, pod, pod_is_terminal(pod) ? DISRUPTION_NONE : DISRUPTION_NODE_GONE, 0);
        }
    }
}

const char *live_cluster_keep(struct live_cluster *cluster, struct text *text)
{
    const char *copy = arena_copy_string(&cluster->arena, text_string(text), text->count);

    text_free(text);
    return copy;
}

const struct value *live_cluster_event(struct live_cluster *cluster, int64_t later_s,
                                       const char *verb, const struct value *object)
{
    struct arena *arena = &cluster->arena;
    struct text at = {0};

    text_printf(&at, "%" PRId64 "s",
                next_tick_ns(0, SECOND_NS, world_now_ns(cluster->world)) / SECOND_NS + later_s);

    const struct value *event = value_with_text(arena, NULL, "at", text_string(&at));

    text_free(&at);
    return value_with(arena, event, verb, object);
}

const struct value *live_cluster_target(struct live_cluster *cluster, const void *object)
{
    struct arena *arena = &cluster->arena;
    const struct object *meta = object;
    const struct value *target = value_with_text(arena, NULL, "kind", kind_name(meta->kind));

    if (meta->namespace != SYMBOL_EMPTY)
        target = value_with_text(arena, target, "namespace",
                                 world_text(cluster->world, meta->namespace));
    return value_with_text(arena, target, "name", meta->name);
}

const struct value *live_cluster_patch(struct live_cluster *cluster, const void *object,
                                       const char *const *path, const struct value *value)
{
    const struct value *event =
        live_cluster_event(cluster, 0, "patch", live_cluster_target(cluster, object));

    return value_with(&cluster->arena, event, "with",
                      value_with_path(&cluster->arena, NULL, path, value));
}
