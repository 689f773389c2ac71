#include "sim/controllers/karpenter/provisioning.h"

#include "sim/controllers/karpenter/candidates.h"
#include "sim/controllers/karpenter/disruption.h"
#include "sim/controllers/karpenter/packing.h"
#include "sim/controllers/karpenter/refusals.h"

#define BATCH_IDLE_NS SECOND_NS
#define LONGEST_BATCH_NS (10 * SECOND_NS)
#define NOMINATION_NS (20 * SECOND_NS)

/* The scheduler may refuse what the plan allows. Karpenter would launch nodes without end. */
enum { MOST_FUTILE_LAUNCHES = 3 };

/* A pod that is pending, or is on a node that is leaving. */
struct client_pod {
    const struct pod *pod; /* retained */
    symbol seat;           /* its node in the plan, or SYMBOL_EMPTY */
    symbol launched;       /* the last node that was launched for it, or SYMBOL_EMPTY */
    int futile_launches;
    struct list_link link;
};

struct provisioning {
    struct fleet *fleet;
    struct map by_uid;
    struct list pods;
    struct destinations destinations;
    int64_t opened_ns; /* of the batch, or NEVER */
    int64_t last_run_ns;
    struct timer batch;
    struct timer retry;
};

static struct client_pod *client_at(struct list_link *link)
{
    return CONTAINER_OF(link, struct client_pod, link);
}

static struct client_pod *add_client(struct provisioning *provisioning, const struct pod *pod)
{
    struct client_pod *client = NEW(struct client_pod);

    client->pod = object_retain(pod);
    map_put(&provisioning->by_uid, pod->meta.uid, client);
    list_append(&provisioning->pods, &client->link);
    return client;
}

static void unseat(struct fleet *fleet, struct client_pod *client)
{
    struct fleet_node *node = fleet_node_named(fleet, client->seat);

    if (client->seat != SYMBOL_EMPTY)
        snapshot_forget_placed(fleet->snapshot, client->pod);
    if (node && node->nominees) {
        node->nominees--;
        node->nominated_until_ns = fleet_now_ns(fleet) + NOMINATION_NS;
    }
    client->seat = SYMBOL_EMPTY;
}

static void client_free(void *value)
{
    struct client_pod *client = value;

    object_release(client->pod);
    free(client);
}

static void drop_client(struct provisioning *provisioning, struct client_pod *client)
{
    unseat(provisioning->fleet, client);
    list_remove(&provisioning->pods, &client->link);
    client_free(map_remove(&provisioning->by_uid, client->pod->meta.uid));
}

/* A nominated pod is about to get room, and a DaemonSet's pod wants one node only. */
static bool needs_a_node(const struct fleet *fleet, const struct pod *pod)
{
    return pod_is_active(pod) && pod->failure && !pod_holds_a_node(pod) &&
           pod->shape->gate_count == 0 && !fleet_is_daemon(fleet, pod);
}

void provisioning_trigger(struct provisioning *provisioning)
{
    struct fleet *fleet = provisioning->fleet;
    int64_t now_ns = fleet_now_ns(fleet);

    provisioning->opened_ns = MIN(provisioning->opened_ns, now_ns);
    timer_set(fleet->world->clock, &provisioning->batch,
              MIN(now_ns + BATCH_IDLE_NS, provisioning->opened_ns + LONGEST_BATCH_NS));
}

void provisioning_reconsider(struct provisioning *provisioning)
{
    struct fleet *fleet = provisioning->fleet;

    if (provisioning->pods.count && !timer_is_set(&provisioning->retry))
        timer_set(fleet->world->clock, &provisioning->retry,
                  next_tick_ns(provisioning->last_run_ns + POLL_NS, POLL_NS, fleet_now_ns(fleet)));
}

int64_t provisioning_due_ns(const struct provisioning *provisioning)
{
    return timer_due_ns(&provisioning->batch);
}

void provisioning_follow_pod(struct provisioning *provisioning, const struct pod *old,
                             const struct pod *new)
{
    struct fleet *fleet = provisioning->fleet;
    const struct pod *pod = latest_version(old, new);
    struct client_pod *client = map_get(&provisioning->by_uid, pod->meta.uid);

    if (client) {
        bool stays = pod_is_assigned(client->pod) ? new &&fleet_would_move(fleet, new)
                                                  : needs_a_node(fleet, new);

        if (stays && client->pod->shape == pod->shape)
            return;
        drop_client(provisioning, client);
    }
    if (needs_a_node(fleet, new)) {
        add_client(provisioning, new);
        provisioning_trigger(provisioning);
    }
}

static void seat_on(struct client_pod *client, struct fleet_node *node)
{
    client->seat = node->name;
    node->nominees++;
    snapshot_imagine_placed(node->fleet->snapshot, client->pod, client->seat);
}

void provisioning_seat(struct provisioning *provisioning, const struct pod *pod,
                       struct fleet_node *node)
{
    seat_on(add_client(provisioning, pod), node);
}

static bool still_fits(struct fleet *fleet, const struct client_pod *client)
{
    const struct kin *kin = kin_of(fleet, client->pod);
    bool fits = false;

    snapshot_forget_placed(fleet->snapshot, client->pod);
    for (size_t i = 0; i < kin->probes.count && !fits; i++)
        fits = snapshot_fits(fleet->snapshot, kin->probes.items[i].pod, client->seat);
    if (fits)
        snapshot_imagine_placed(fleet->snapshot, client->pod, client->seat);
    return fits;
}

/* Drops a placed pod that is to stay after all. */
static void review_departure(struct provisioning *provisioning, struct client_pod *client)
{
    struct fleet *fleet = provisioning->fleet;
    const struct fleet_node *home = fleet_node_named(fleet, client->pod->node);
    const struct pod *pod = api_current(fleet->world->api, client->pod);

    if (home && home->stage == NODE_LEAVING)
        return;
    drop_client(provisioning, client);
    if (home)
        snapshot_observe(fleet->snapshot, NULL, pod);
}

/* The pods that have no seat, or have lost theirs to other pods. */
static struct pod_list gather(struct provisioning *provisioning)
{
    struct fleet *fleet = provisioning->fleet;
    struct pod_list pods = {0};

    LIST_FOR_EACH (link, provisioning->pods) {
        if (pod_is_assigned(client_at(link)->pod))
            review_departure(provisioning, client_at(link));
    }
    FOR_EACH (node, fleet->nodes) {
        if ((*node)->stage != NODE_LEAVING)
            continue;
        LIST_FOR_EACH (link, api_pods_on_node(fleet->world->api, (*node)->name)) {
            const struct pod *pod = pod_on_node_at(link);

            if (!map_get(&provisioning->by_uid, pod->meta.uid) && pod_may_leave(fleet, pod))
                add_client(provisioning, pod);
        }
    }
    LIST_FOR_EACH (link, provisioning->pods) {
        struct client_pod *client = client_at(link);

        if (client->seat != SYMBOL_EMPTY && !still_fits(fleet, client))
            unseat(fleet, client);
        if (client->seat == SYMBOL_EMPTY && client->futile_launches < MOST_FUTILE_LAUNCHES)
            vector_push(&pods, client->pod);
    }
    return pods;
}

static void take_seat(struct provisioning *provisioning, const struct seat *seat)
{
    struct fleet *fleet = provisioning->fleet;
    struct client_pod *client = map_get(&provisioning->by_uid, seat->pod->meta.uid);

    seat_on(client, seat->node ? seat->node : seat->claim->launched);
    if (seat->node)
        return;

    const struct fleet_node *earlier = fleet_node_named(fleet, client->launched);

    client->futile_launches +=
        client->launched != SYMBOL_EMPTY &&
        (!earlier || (earlier->stage != NODE_BOOTING && !earlier->took_pods));
    client->launched = client->seat;
}

void provisioning_run(struct provisioning *provisioning)
{
    struct fleet *fleet = provisioning->fleet;
    struct packing packing = {fleet, &provisioning->destinations};

    timer_cancel(fleet->world->clock, &provisioning->batch);
    timer_cancel(fleet->world->clock, &provisioning->retry);
    provisioning->opened_ns = NEVER;
    provisioning->last_run_ns = fleet_now_ns(fleet);
    if (fleet->world->model.launches_no_nodes)
        return;
    kins_trim(fleet);
    options_refresh(fleet);

    struct pod_list pods = gather(provisioning);

    if (pods.count)
        destinations_list(fleet, false, &provisioning->destinations);
    packing_run(&packing, &pods);
    FOR_EACH (claim, packing.claims)
        (*claim)->launched = fleet_launch(fleet, (*claim)->pool, (*claim)->options.items[0]);
    FOR_EACH (seat, packing.seats)
        take_seat(provisioning, seat);
    /* The claims may have counted for more against the limits than their nodes do. */
    if (packing.claims.count && packing.seats.count < pods.count)
        provisioning_reconsider(provisioning);
    packing_free(&packing);
    vector_free(&pods);
    disruption_wake(fleet->disruption);
}

struct fleet_node *provisioning_seat_of(const struct provisioning *provisioning,
                                        const struct pod *pod)
{
    const struct client_pod *client = map_get(&provisioning->by_uid, pod->meta.uid);

    return client ? fleet_node_named(provisioning->fleet, client->seat) : NULL;
}

static void on_timer(void *context)
{
    provisioning_run(context);
}

struct provisioning *provisioning_create(struct fleet *fleet)
{
    struct provisioning *provisioning = NEW(struct provisioning);

    provisioning->fleet = fleet;
    provisioning->opened_ns = NEVER;
    provisioning->batch = provisioning->retry = (struct timer){on_timer, provisioning};
    return provisioning;
}

void provisioning_destroy(struct provisioning *provisioning)
{
    map_free_with(&provisioning->by_uid, client_free);
    vector_free(&provisioning->destinations);
    free(provisioning);
}

bool provisioning_tell_refusal(struct provisioning *provisioning, const struct pod *pod,
                               struct text *text)
{
    struct fleet *fleet = provisioning->fleet;
    const struct client_pod *client = map_get(&provisioning->by_uid, pod->meta.uid);

    if (!client || pod_is_assigned(pod) || client->seat != SYMBOL_EMPTY ||
        timer_is_set(&provisioning->batch) || fleet->world->model.launches_no_nodes)
        return false;

    const struct fleet_pool *pool = pool_at_limit_for(fleet, pod);

    if (client->futile_launches >= MOST_FUTILE_LAUNCHES)
        text_append(text, "the scheduler did not use the nodes that Karpenter launched");
    else if (pool)
        text_printf(text, "NodePool %s is at its limits", pool->spec->meta.name);
    else
        tell_why_no_pool_suits(fleet, pod, text);
    return true;
}

void provisioning_finish(struct provisioning *provisioning)
{
    struct text cause = {0};

    LIST_FOR_EACH (link, provisioning->pods) {
        text_clear(&cause);
        if (provisioning_tell_refusal(provisioning, client_at(link)->pod, &cause))
            notes_add(provisioning->fleet->world->notes, NOTE_WARNING, (struct origin){0}, 1,
                      "pods left pending, since %s", cause.items);
    }
    text_free(&cause);
}
