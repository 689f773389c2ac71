#include "sim/cluster/costs/ledger.h"

#include "sim/cluster/api/api_server.h"
#include "sim/manifests/addons/karpenter_pool.h"

enum { MEASURES = 3 };

static const symbol measures[MEASURES] = {SYMBOL_CPU, SYMBOL_MEMORY, SYMBOL_GPU};

struct bill {
    const struct node *node; /* retained */
    double price;            /* or NO_PRICE */
    enum standing standing;
    double requested[MEASURES];
    int64_t start_ns;
    int64_t counted_ns;
    double idle_cost; /* up to `counted_ns` */
    struct list_link link;
};

struct ledger {
    struct world *world;
    struct catalogue catalogue;
    bool is_open;
    struct map by_node;
    struct list bills; /* of the nodes that are there */
    double cost;       /* of those that are gone */
    double idle_costs[STANDING_COUNT];
};

const char *standing_name(enum standing standing)
{
    static const char *const names[STANDING_COUNT] = {
        "fixed",       "booting", "draining",  "do-not-disrupt", "pod-budget",
        "node-budget", "policy",  "unsettled", "no-price",       "needed",
    };

    return names[standing];
}

static double cost_between(const struct bill *bill, int64_t from_ns, int64_t to_ns)
{
    return MAX(bill->price, 0) * (double)(to_ns - from_ns) / (double)HOUR_NS;
}

static double idle_share(const struct bill *bill)
{
    double used = 0;

    for (size_t i = 0; i < MEASURES; i++) {
        double offered = (double)resources_get(&bill->node->allocatable, measures[i]);

        used = MAX(used, offered > 0 ? bill->requested[i] / offered : 0);
    }
    return MAX(1 - used, 0);
}

static void count_idle_time(struct ledger *ledger, struct bill *bill)
{
    int64_t now_ns = world_now_ns(ledger->world);
    double cost = idle_share(bill) * cost_between(bill, bill->counted_ns, now_ns);

    bill->idle_cost += cost;
    bill->counted_ns = now_ns;
    ledger->idle_costs[bill->standing] += cost;
}

static bool takes_room(const struct pod *pod)
{
    return pod && pod_is_assigned(pod) && !pod_is_terminal(pod);
}

static void count_pod(struct ledger *ledger, const struct pod *pod, int sign)
{
    struct bill *bill = takes_room(pod) ? map_get(&ledger->by_node, pod->node) : NULL;

    if (!bill)
        return;
    count_idle_time(ledger, bill);
    for (size_t i = 0; i < MEASURES; i++)
        bill->requested[i] += sign * (double)resources_get(&pod->shape->requests, measures[i]);
}

static void note_doubts(const struct ledger *ledger, const struct node *node)
{
    const struct world *world = ledger->world;
    const struct catalogue *catalogue = &ledger->catalogue;
    const struct offering *offering = catalogue_offering_of(catalogue, node);
    symbol type = labels_get(node->labels, catalogue->names.instance_type);
    struct origin origin = value_origin(node->meta.manifest);
    bool is_spot = catalogue_is_spot(catalogue, node);

    if (!catalogue->is_written)
        return;
    if (type == SYMBOL_ABSENT)
        notes_add(world->notes, NOTE_WARNING, origin, 1,
                  "nodes are left out of the cost, since they lack the label " INSTANCE_TYPE_LABEL);
    else if (!offering)
        notes_add(world->notes, NOTE_WARNING, origin, 1,
                  "nodes are left out of the cost, since `instanceTypes` lacks %s",
                  world_text(world, type));
    else if (is_spot != (offering->capacity_type == catalogue->names.spot))
        notes_add(
            world->notes, NOTE_WARNING, origin, 1,
            "%s nodes are charged the %s price, since `instanceTypes` has no other for their type",
            is_spot ? "spot" : "on-demand", is_spot ? "full" : "spot");
}

static void open_bill(struct ledger *ledger, const struct node *node, enum standing standing)
{
    struct bill *bill = NEW(struct bill);

    bill->node = object_retain(node);
    bill->price = catalogue_price_of(&ledger->catalogue, node);
    bill->standing = standing;
    bill->start_ns = bill->counted_ns = world_now_ns(ledger->world);
    map_put(&ledger->by_node, node->name, bill);
    list_append(&ledger->bills, &bill->link);
    LIST_FOR_EACH (link, api_pods_on_node(ledger->world->api, node->name))
        count_pod(ledger, pod_on_node_at(link), 1);
    note_doubts(ledger, node);
}

static struct cell label_cell(const struct world *world, const struct node *node, const char *key)
{
    symbol value = labels_get(node->labels, symbol_find(world->catalog, key));

    return value == SYMBOL_ABSENT ? NULL_CELL : TEXT_CELL(world_text(world, value));
}

static void emit_bill(struct ledger *ledger, struct bill *bill, bool is_gone)
{
    const struct world *world = ledger->world;
    const struct node *node = bill->node;
    double cost = cost_between(bill, bill->start_ns, world_now_ns(world));

    count_idle_time(ledger, bill);
    ledger->cost += cost;

    struct cell cells[] = {
        COLUMN("node", TEXT_CELL(node->meta.name)),
        COLUMN("pool", label_cell(world, node, NODE_POOL_LABEL)),
        COLUMN("instance_type", label_cell(world, node, INSTANCE_TYPE_LABEL)),
        COLUMN("zone", label_cell(world, node, world_text(world, SYMBOL_ZONE))),
        COLUMN("spot", INTEGER_CELL(catalogue_is_spot(&ledger->catalogue, node))),
        COLUMN("price", bill->price == NO_PRICE ? NULL_CELL : REAL_CELL(bill->price)),
        COLUMN("start_ns", INTEGER_CELL(bill->start_ns)),
        COLUMN("end_ns", is_gone ? INTEGER_CELL(world_now_ns(world)) : NULL_CELL),
        COLUMN("cost", REAL_CELL(cost)),
        COLUMN("idle_cost", REAL_CELL(bill->idle_cost)),
        COLUMN("idle_ratio", REAL_CELL(idle_share(bill))),
    };

    world_emit_row(world, "node_costs", cells, COUNT_OF(cells));
}

static void bill_free(void *value)
{
    struct bill *bill = value;

    object_release(bill->node);
    free(bill);
}

static void on_node(void *context, const struct change *change)
{
    struct ledger *ledger = context;
    const struct node *node = latest_version(change->old_node, change->new_node);
    struct bill *bill = map_get(&ledger->by_node, node->name);

    if (!change->new_node) {
        emit_bill(ledger, bill, true);
        list_remove(&ledger->bills, &bill->link);
        bill_free(map_remove(&ledger->by_node, node->name));
    } else if (!bill) {
        catalogue_sample(&ledger->catalogue, node);
        open_bill(ledger, node, STANDING_FIXED);
    } else {
        count_idle_time(ledger, bill);
        object_release(bill->node);
        bill->node = object_retain(node);
        if (bill->standing == STANDING_BOOTING && !node->unschedulable)
            bill->standing = STANDING_FIXED;
    }
}

static void on_pod(void *context, const struct change *change)
{
    const struct pod *old = change->old_pod;
    const struct pod *new = change->new_pod;

    if (takes_room(old) && takes_room(new) && old->shape == new->shape && old->node == new->node)
        return;
    count_pod(context, old, -1);
    count_pod(context, new, 1);
}

void ledger_open(struct ledger *ledger)
{
    struct api_server *api = ledger->world->api;

    if (ledger->is_open)
        return;
    ledger->is_open = true;
    LIST_FOR_EACH (link, api_store(api)->of_kind[KIND_NODE]) {
        catalogue_sample(&ledger->catalogue, store_object_at(link));
        open_bill(ledger, store_object_at(link), STANDING_FIXED);
    }
    api_subscribe(api, KIND_BIT(KIND_NODE), on_node, ledger);
    api_subscribe(api, KIND_BIT(KIND_POD), on_pod, ledger);
}

bool ledger_is_open(const struct ledger *ledger)
{
    return ledger->is_open;
}

const struct catalogue *ledger_catalogue(const struct ledger *ledger)
{
    return &ledger->catalogue;
}

void ledger_charge(struct ledger *ledger, const struct node *node)
{
    if (ledger->is_open && !map_get(&ledger->by_node, node->name))
        open_bill(ledger, node, STANDING_BOOTING);
}

void ledger_set_standing(struct ledger *ledger, symbol node, enum standing standing)
{
    struct bill *bill = map_get(&ledger->by_node, node);

    if (bill && bill->standing != standing) {
        count_idle_time(ledger, bill);
        bill->standing = standing;
    }
}

static void destroy(void *state)
{
    struct ledger *ledger = state;

    catalogue_free(&ledger->catalogue);
    map_free_with(&ledger->by_node, bill_free);
    free(ledger);
}

static void *create(struct world *world, struct error *error)
{
    struct ledger *ledger = NEW(struct ledger);

    ledger->world = world;
    if (catalogue_read(&ledger->catalogue, world->decoder,
                       value_get(world->scenario, "instanceTypes"), error))
        return world->ledger = ledger;
    destroy(ledger);
    return NULL;
}

static void start(void *state)
{
    struct ledger *ledger = state;

    if (ledger->catalogue.is_written)
        ledger_open(ledger);
}

static void finish(void *state)
{
    struct ledger *ledger = state;
    const struct world *world = ledger->world;
    double per_hour = 0;
    double idle_cost = 0;

    if (!ledger->is_open || !ledger->catalogue.types.count)
        return;
    LIST_FOR_EACH (link, ledger->bills) {
        struct bill *bill = CONTAINER_OF(link, struct bill, link);

        emit_bill(ledger, bill, false);
        per_hour += MAX(bill->price, 0);
    }
    for (enum standing standing = 0; standing < STANDING_COUNT; standing++) {
        struct cell cells[] = {
            COLUMN("cause", TEXT_CELL(standing_name(standing))),
            COLUMN("cost", REAL_CELL(ledger->idle_costs[standing])),
        };

        if (ledger->idle_costs[standing] > 0)
            world_emit_row(world, "idle_costs", cells, COUNT_OF(cells));
        idle_cost += ledger->idle_costs[standing];
    }
    world_emit_total(world, "node_cost", ledger->cost);
    world_emit_total(world, "node_cost_per_hour", per_hour);
    world_emit_total(world, "idle_node_cost", idle_cost);
    if (!ledger->catalogue.is_written)
        world_emit_total(world, "made_up_prices", (double)ledger->catalogue.types.count);
}

const struct world_part ledger_part = {
    .create = create, .destroy = destroy, .start = start, .finish = finish};
